import type { PacketIndex } from '../../traffic/traffic';

const WINDOW_BYTES = 1 << 18;
/** Reading past this many unwanted bytes costs as much as another call. */
const WORTHWHILE_SKIP_BYTES = 1 << 13;

/** For a pass over some of the packets, in order: reads those that lie close together in one call. */
export class ReadAhead {
  /** The row after the last that has been read ahead for. */
  private windowEnd = 0;

  constructor(
    private readonly packets: PacketIndex,
    private readonly wants: (row: number) => boolean,
  ) {}

  /** How many bytes to read from this packet on. */
  bytesFrom(row: number): number {
    if (row < this.windowEnd) return 0;
    const { offset, count } = this.packets;
    let wanted = 0;
    this.windowEnd = row + 1;
    for (let next = row + 1; next + 1 < count; next++) {
      const end = (offset[next + 1] - offset[row]) >>> 0;
      if (end > WINDOW_BYTES || end - wanted > WORTHWHILE_SKIP_BYTES) break;
      if (!this.wants(next)) continue;
      wanted = end;
      this.windowEnd = next + 1;
    }
    return wanted;
  }
}
