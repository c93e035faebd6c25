import { resized } from '@shared/base/memory';

/**
 * Finds the latest flow of a tuple of four words. It is consulted for every packet, so unlike KeyIndex it keeps
 * hashes in its slots: neither a collision nor growth has to fetch another flow's key.
 */
export class TupleTable {
  /** Pairs of a hash and 1 + a flow, or 0 for a free slot. */
  private slots: Int32Array;
  /** The tuple of each flow. */
  private keys: Int32Array;
  private used = 0;
  /** Where `find` ended. */
  private slot = 0;

  constructor(expectedFlows: number) {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(Math.max(1024, expectedFlows))));
    this.keys = new Int32Array(4 * expectedFlows);
  }

  /** The tuple's latest flow, or -1. */
  find(a: number, b: number, c: number, d: number): number {
    const { slots, keys } = this;
    const mask = slots.length - 2;
    const hash = hashOf(a, b, c, d);
    let slot = hash & mask;
    let flow = slots[slot + 1] - 1;
    for (; flow >= 0; slot = (slot + 2) & mask, flow = slots[slot + 1] - 1) {
      if (slots[slot] !== hash) continue;
      const at = 4 * flow;
      if (((keys[at] ^ a) | (keys[at + 1] ^ b) | (keys[at + 2] ^ c) | (keys[at + 3] ^ d)) === 0) break;
    }
    this.slot = slot;
    return flow;
  }

  /** Makes `flow` the latest of the tuple that was just looked for. */
  replace(flow: number, a: number, b: number, c: number, d: number): void {
    const at = 4 * flow;
    if (at >= this.keys.length) this.keys = resized(this.keys, 2 * at + 4);
    const { slots, keys, slot } = this;
    keys[at] = a;
    keys[at + 1] = b;
    keys[at + 2] = c;
    keys[at + 3] = d;
    if (slots[slot + 1] === 0) this.used++;
    slots[slot] = hashOf(a, b, c, d);
    slots[slot + 1] = flow + 1;
    if (4 * this.used > slots.length) this.slots = withTwiceTheSlots(slots);
  }
}

/** No result depends on it. It keeps a capture from being crafted so that all its tuples collide. */
const SALT = (Math.random() * 2 ** 30) | 0;

function hashOf(a: number, b: number, c: number, d: number): number {
  let hash = Math.imul(a ^ (d << 20) ^ SALT, 0x9e3779b1);
  hash = Math.imul((hash >>> 15) ^ hash ^ b, 0x85ebca77);
  hash = Math.imul((hash >>> 15) ^ hash ^ c, 0xc2b2ae3d);
  hash = Math.imul((hash >>> 16) ^ hash, 0x7feb352d);
  return (hash >>> 15) ^ hash;
}

/** For an open-addressed table of pairs: a hash, and a value that is 0 in a free slot. */
export function withTwiceTheSlots(former: Int32Array): Int32Array {
  const slots = new Int32Array(2 * former.length);
  const mask = slots.length - 2;
  for (let from = 0; from < former.length; from += 2) {
    if (former[from + 1] === 0) continue;
    let slot = former[from] & mask;
    while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
    slots[slot] = former[from];
    slots[slot + 1] = former[from + 1];
  }
  return slots;
}
