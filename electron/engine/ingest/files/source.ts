import type { TimeRange } from '@shared/base/time';
import type { Glimpse } from '@shared/traffic/capture';
import type { TableMapping } from '@shared/traffic/table-mapping';
import type { Runner } from '../../base/pool/runner';
import type { Traffic } from '../../traffic/traffic';
import type { Growth } from './growing-copy';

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
  /** Spares decoding what happens inside the connections of captures. */
  withoutEvents?: boolean;
  /** Read captures as the flows that their NetFlow and IPFIX datagrams report. */
  netflow?: boolean;
  /** The files were chosen together, as a folder's are, so one that is of no use is skipped. */
  asFolder?: boolean;
}

export interface InputFile {
  /** Without its folder, unless another file has the same name. */
  name: string;
  /** The user's file, which may be the archive that holds this one. */
  path: string;
  bytes: number;
  /** Where its plain bytes are: the file itself, or a private copy if it is packed. */
  plainPath: string;
  /** It was found in a folder or an archive, not named by the user, so if it is of no use it is skipped with a warning. */
  inFolder?: boolean;
  /** The private copy is being written while it is read. Only captures are read so. */
  growing?: { head: Uint8Array; growth: Growth };
}

export interface ReadProgress {
  /** From 0 to 1. */
  done: number;
  glimpse?: Glimpse;
}

export interface ReadWork {
  runner: Runner;
  onProgress?: (progress: ReadProgress) => void;
  /** Gets the traffic before its events are decoded, where its flows are final by then. */
  onFlows?: (traffic: Traffic) => void;
}

/** A kind of place that traffic comes from. */
export interface Source {
  /** Judges by the first plain bytes of a file, never by its name. */
  recognises(head: Uint8Array): boolean;
  /** Reads all its files as one, doing the heavy work through the runner. Flows are ordered by start. */
  read(files: InputFile[], options: ReadOptions, work: ReadWork): Promise<Traffic>;
}
