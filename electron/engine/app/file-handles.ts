import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { UserError } from '@shared/base/errors';
import type { FileHandle } from '@shared/base/handles';

/** Stands between the window and the file system: only a path that was issued a handle can be named. */
export class FileHandles {
  private readonly paths = new Map<string, string>();
  /** An export that the data folder had no room for. */
  private held?: { handle: string; bytes: Uint8Array };

  constructor(private readonly onUse: (path: string) => void = () => {}) {}

  issue(path: string): FileHandle {
    const handle = randomUUID();
    this.paths.set(handle, path);
    return { handle, name: basename(path) };
  }

  hold(name: string, bytes: Uint8Array): FileHandle {
    this.held = { handle: randomUUID(), bytes };
    return { handle: this.held.handle, name };
  }

  pathOf({ handle }: Pick<FileHandle, 'handle'>): string {
    const path = this.paths.get(handle);
    if (path === undefined) throw new UserError('That file is no longer open. Choose it again.');
    this.onUse(path);
    return path;
  }

  /** The path of an export, or its bytes. */
  sourceOf(handle: string): string | Uint8Array {
    return this.held?.handle === handle ? this.held.bytes : this.pathOf({ handle });
  }
}
