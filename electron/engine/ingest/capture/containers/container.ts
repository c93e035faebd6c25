import type { CaptureLayout } from '../../../traffic/capture-layout';

/** No link carries packets this large, so a longer record is damage and is never allocated. */
export const MAX_RECORD_BYTES = 1 << 24;

/** The packet that a container found last. */
export class CaptureRecord {
  /** False after a header, or a block of another kind. */
  isPacket = false;
  /** NaN if the record has none. */
  time = NaN;
  /** The captured bytes lie from `start` to `end` in the buffer. */
  start = 0;
  end = 0;
  wireBytes = 0;
  linkType = 0;
}

/** The file's structure breaks off here. Its message names what was found instead. */
export class Damage extends Error {}

export interface Container {
  readonly layout: CaptureLayout;
  /**
   * Reads the header, block or record at `at`, and gives its size. A size that passes `limit` is how much it
   * needs at least, and then nothing was read. `base` is the file offset of the view's first byte.
   */
  read(view: DataView, at: number, limit: number, base: number, record: CaptureRecord): number;
  /** The time of the packet at `at`, which has one, to the nanosecond. A number holds only microseconds. */
  nanoseconds(view: DataView, at: number, base: number): bigint;
}
