import type { Writable } from 'node:stream';
import type { Download, FileHandle } from '@shared/base/handles';
import type { Settings } from '@shared/case/casework';
import type { Analysis } from './analysis';

/** What a feature's handlers are given. One that needs more names that in its own parameters. */
export interface Desk {
  /** The open case as it is now. Refuses if there is none, or if its flows are not read yet. */
  analysis(): Analysis;
  isRead(): boolean;
  readonly dataFolder: string;
  readonly files: { issue(path: string): FileHandle; pathOf(file: Pick<FileHandle, 'handle'>): string };
  /** Makes a file for the user to save. `content` is all of it, or a function that writes it and leaves the stream open. */
  offer(name: string, content: string | Uint8Array | ((out: Writable) => unknown)): Promise<Download>;
}

/** The open case's settings as last asked for, which the analysis may not have caught up with. */
export interface CaseSettings {
  get(): Settings;
  set(settings: Settings): void;
}
