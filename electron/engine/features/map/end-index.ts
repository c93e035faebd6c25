import { sharedColumn } from '@shared/base/memory';
import type { AddressBook } from '../../traffic/address-book';
import { FAILED } from '../../traffic/behaviours/attempts';
import type { FlowTable } from '../../traffic/flow-table';

/** The low bits of an end. The rest is its flow. */
export const IS_DESTINATION = 1;
export const HAS_FAILED = 2;
/** Both ends of the flow are on the same side. */
export const STAYS_IN_REALM = 4;
export const FLAG_BITS = 3;

/** Both ends of every flow in the order of their addresses, so that any block is one stretch to sum. */
export interface EndIndex {
  /** The ends at the address of place `p` run from `offsets[p]` up to `offsets[p + 1]`. */
  offsets: Uint32Array;
  ends: Uint32Array;
  /** Per end, its flow's bytes. Reading them in order is far quicker than looking them up. */
  bytes: Float64Array;
  /** Per place, the last 32 bits of its address, and its SIDE. */
  lastWords: Uint32Array;
  sides: Uint8Array;
}

interface IndexJob {
  flows: FlowTable;
  /** Per flow, how the attempt ended. */
  results: Uint8Array;
  addresses: AddressBook;
  /** Per address code. */
  places: Uint32Array;
  sides: Uint8Array;
}

export function indexEnds({ flows, results, addresses, places, sides }: IndexJob): EndIndex {
  const { count, src, dst, srcBytes, dstBytes } = flows;
  const index = {
    offsets: sharedColumn(Uint32Array, addresses.count + 1),
    ends: sharedColumn(Uint32Array, 2 * count),
    bytes: sharedColumn(Float64Array, 2 * count),
    lastWords: sharedColumn(Uint32Array, addresses.count),
    sides: sharedColumn(Uint8Array, addresses.count),
  };
  const { offsets, ends, bytes } = index;
  for (let code = 0; code < addresses.count; code++) {
    index.lastWords[places[code]] = addresses.words[4 * code + 3];
    index.sides[places[code]] = sides[code];
  }
  for (let flow = 0; flow < count; flow++) {
    offsets[places[src[flow]] + 1]++;
    offsets[places[dst[flow]] + 1]++;
  }
  for (let place = 0; place < addresses.count; place++) offsets[place + 1] += offsets[place];
  const next = offsets.slice();
  for (let flow = 0; flow < count; flow++) {
    const from = next[places[src[flow]]]++;
    const to = next[places[dst[flow]]]++;
    const stays = sides[src[flow]] === sides[dst[flow]];
    ends[from] =
      (flow << FLAG_BITS) | (results[flow] === FAILED ? HAS_FAILED : 0) | (stays ? STAYS_IN_REALM : 0);
    ends[to] = ends[from] | IS_DESTINATION;
    bytes[from] = bytes[to] = srcBytes[flow] + dstBytes[flow];
  }
  return index;
}
