import type { PacketIndex } from '../../traffic/traffic';
import { MIRROR_SECONDS } from './copies';
import type { Packet } from './layers/packet';

/** Finds a capture that was appended to itself: the clock jumps back to its first packet, and times and lengths repeat. */
export class Appended {
  /** Of the record before the one that is asked about. */
  timeBefore = NaN;
  private readonly first = { time: NaN, fingerprint: 0, row: -1 };
  /** How far back the originals lie, or -1. */
  private rowsBack = -1;

  beginFile(): void {
    this.first.row = this.rowsBack = -1;
  }

  /** Of a decoded IP packet, which is the last in `index`. */
  isCopy({ time, wireBytes, fingerprint }: Packet, index: PacketIndex): boolean {
    const { first } = this;
    const row = index.count - 1;
    if (first.row < 0) Object.assign(first, { time, fingerprint, row });
    else if (
      time === first.time &&
      fingerprint === first.fingerprint &&
      this.timeBefore > time + MIRROR_SECONDS
    ) {
      this.rowsBack = row - first.row;
      return true;
    }
    if (this.rowsBack < 0) return false;
    const original = row - this.rowsBack;
    if (index.time[original] === time && index.length[original] === wireBytes) return true;
    this.rowsBack = -1;
    return false;
  }
}
