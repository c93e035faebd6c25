import type { Download, FileHandle } from '../base/handles';
import type { TimeRange } from '../base/time';
import type { Casework, Settings } from '../case/casework';
import type { FindingSet, Suppressed } from '../findings/finding';
import type { CaptureSummary, Glimpse } from '../traffic/capture';

export type Stage = 'checking' | 'reading' | 'baseline' | 'scoring' | 'clustering' | 'ready' | 'stopped';

/** Why a case stopped, and what the user can do about it. */
export type Problem = { message: string } & (
  | { kind: 'failed' | 'cancelled' }
  | { kind: 'mapping'; file: FileHandle }
  | { kind: 'range'; fits: TimeRange }
  | { kind: 'password'; name: string; tried: boolean }
  | { kind: 'moved' | 'changed'; name: string }
);

export interface CaseStatus {
  id: string;
  /** Of its files. */
  name: string;
  /** As they were chosen: an archive is one. */
  files: { name: string; bytes: number }[];
  stage: Stage;
  /** How much of the stage is done, from 0 to 1. */
  progress: number;
  glimpse: Glimpse | null;
  /** Null until the files are read. */
  summary: CaptureSummary | null;
  /** Those in use, given or inferred. */
  homeNetworks: string[];
  settings: Settings;
  /** Names of the baseline's files. */
  baselines: string[];
  /** Labels kept apart from the traffic. */
  truth: FileHandle | null;
  /** Ids of the detectors that have yet to end. */
  pending: string[];
  problem: Problem | null;
  /** Whether `cancel` would return to the files and settings from before the problem. */
  canRevert: boolean;
  /** Set while the latest changes could not be saved. */
  saveError: string | null;
  /** Grows whenever flows, scores, findings or suppressions change. */
  revision: number;
}

export interface RecentCase {
  id: string;
  name: string;
  savedAt: number;
  bytes: number;
  notes: number;
  /** The name of the case file that it came from. */
  origin?: string;
  /** Why it cannot be opened. */
  damage?: string;
}

export interface Results {
  set: FindingSet;
  suppressed: Suppressed;
}

/** Calls that start an analysis return at once; `statusChanged` tells how it goes. */
export interface CasesApi {
  status(): CaseStatus | null;
  recentCases(): RecentCase[];
  /** Files that already have a case open that case. So does a case file. */
  openFiles(files: FileHandle[]): void;
  openSample(): void;
  openCase(id: string): void;
  /** Refuses while there is a `saveError`, unless the unsaved changes are given up. */
  closeCase(giveUpUnsaved?: boolean): void;
  deleteCase(id: string): void;
  exportCase(): Download;
  addFiles(files: FileHandle[]): void;
  /** By its place in `CaseStatus.files`. The file itself stays, and so do the notes. */
  removeFile(place: number): void;
  /** Refuses a file that does not fit the traffic. */
  setTruth(file: FileHandle | null): void;
  /** Answers a `moved` or `changed` problem. */
  locateFile(file: FileHandle): void;
  acceptChangedFile(): void;
  /** Reruns only the stages that depend on what changed. */
  changeSettings(change: Partial<Settings>): void;
  /** Merges into a detector's parameters and reruns that detector alone. */
  changeParameters(detector: string, change: object): void;
  setBaselines(files: FileHandle[]): void;
  cancel(): void;
  /** Goes on with the first stage that a cancelled or failed analysis did not finish. */
  resume(): void;
  /** Goes on with a password for archives, which is never saved. */
  unlock(password: string): void;
  /** Null until the first findings are in. */
  results(): Results | null;
  casework(): Casework;
  /** `before` holds the same fields as the window had them, so that what others changed meanwhile is kept. */
  changeCasework(change: Partial<Casework>, before?: Partial<Casework>): void;
}

export interface EngineEvents {
  statusChanged(status: CaseStatus | null): void;
  /** By another window, another Oddflow on the same data folder, or the engine itself. */
  caseworkChanged(): void;
  /** Something worth knowing about what was just done. */
  noted(message: string): void;
  /** Something that the host asked for could not be done. */
  failed(message: string): void;
}
