import { sharedColumn } from '@shared/base/memory';
import { createPacketIndex } from '../../traffic/packet-index';
import type { PacketIndex } from '../../traffic/traffic';
import { MAX_PACKETS } from '../files/limits';

/**
 * One of the passes that read the same captures side by side. Each finds every packet, which is the lesser part of
 * the work, and assembles those of its own strands. So no packet has to pass from one core to another.
 */
export interface Lane {
  id: number;
  count: number;
  /** Shared by all lanes, so with several it cannot grow. Its flows are `count` times a lane's own number, plus `id`. */
  packets: PacketIndex;
  /** Set to 1 by a lane that meets what only a single one can settle, such as the limits of a case or a capture appended to itself. */
  givenUp: Uint8Array;
}

/** The index is reserved for files this dense. Pages never written cost no memory. */
const BYTES_PER_PACKET = 64;

export function createLanes(count: number, bytes: number, leavesPacketsOut: boolean): Lane[] {
  const expected = Math.min(MAX_PACKETS * 1.01, 1 + bytes / BYTES_PER_PACKET);
  const packets = createPacketIndex('capture', expected, leavesPacketsOut);
  const givenUp = sharedColumn(Uint8Array, 1);
  return Array.from({ length: count }, (_, id) => ({ id, count, packets, givenUp }));
}

/** What a lane numbers in order of appearance. */
export type Numbered = 'flows' | 'addresses' | 'texts' | 'namings';

/** The step of the pass at which each of a growing list's entries appeared. All lanes count the same steps. */
export class Births {
  private readonly steps: number[] = [];

  note(count: number, step: number): void {
    while (this.steps.length < count) this.steps.push(step);
  }

  finish(): Uint32Array {
    return Uint32Array.from(this.steps);
  }
}
