import type { TimeRange } from '@shared/base/time';
import type { Glimpse } from '@shared/traffic/capture';
import type { TableMapping } from '@shared/traffic/table-mapping';
import type { Runner } from '../../base/pool/runner';
import type { Traffic } from '../../traffic/traffic';

export interface ReadOptions {
  /** For times that name no zone. */
  timeZone: string;
  /** A private folder for unpacked copies. Its owner removes it when the case closes. */
  scratchFolder: string;
  /** Keep only the traffic of this time. */
  range?: TimeRange;
  /** Each applies to tables with its header. */
  mappings?: TableMapping[];
  /** The class column, where its name is not a usual one. */
  labelColumn?: string;
}

export interface InputFile {
  /** Without its folder, unless another file has the same name. */
  name: string;
  path: string;
  bytes: number;
  /** Where its plain bytes are: the file itself, or a private copy if it is compressed. */
  plainPath: string;
  /** It was found in a folder, not named by the user, so if it is of no use it is skipped with a warning. */
  inFolder?: boolean;
}

export interface ReadProgress {
  /** From 0 to 1. */
  done: number;
  glimpse?: Glimpse;
}

export interface ReadWork {
  runner: Runner;
  onProgress?: (progress: ReadProgress) => void;
}

/** A kind of place that traffic comes from. */
export interface Source {
  /** Judges by the first plain bytes of a file, never by its name. */
  recognises(head: Uint8Array): boolean;
  /** Reads all its files as one, doing the heavy work through the runner. Flows are ordered by start. */
  read(files: InputFile[], options: ReadOptions, work: ReadWork): Promise<Traffic>;
}
