import { mix32 } from '@shared/base/random';

/** Numbers distinct keys of four 32-bit words from 0, in order of appearance, with no object per key. */
export class KeyIndex {
  size = 0;
  /** The four words of each key, by its number. Replaced as the index grows. */
  words: Int32Array;
  /** 1 + the key's number, or 0 for a free slot. */
  private slots: Int32Array;

  /** Room for the `expected` number of keys spares the work of growing. */
  constructor(expected = 0) {
    const capacity = 2 ** Math.ceil(Math.log2(Math.max(256, expected)));
    this.words = new Int32Array(4 * capacity);
    this.slots = new Int32Array(2 * capacity);
  }

  /** The key's number, or -1. */
  find(a: number, b = 0, c = 0, d = 0): number {
    return this.slots[this.slotOf(a | 0, b | 0, c | 0, d | 0)] - 1;
  }

  /** The key's number, which is the former `size` if the key is new. */
  add(a: number, b = 0, c = 0, d = 0): number {
    const slot = this.slotOf(a | 0, b | 0, c | 0, d | 0);
    if (this.slots[slot] !== 0) return this.slots[slot] - 1;
    const at = 4 * this.size;
    this.words[at] = a;
    this.words[at + 1] = b;
    this.words[at + 2] = c;
    this.words[at + 3] = d;
    this.slots[slot] = ++this.size;
    if (at + 4 === this.words.length) this.grow();
    return this.size - 1;
  }

  private slotOf(a: number, b: number, c: number, d: number): number {
    const { slots, words } = this;
    const mask = slots.length - 1;
    let hash = Math.imul(a, 0x9e3779b1);
    hash = Math.imul((hash >>> 15) ^ hash ^ b, 0x85ebca77);
    hash = Math.imul((hash >>> 15) ^ hash ^ c, 0xc2b2ae3d);
    for (let slot = mix32(hash ^ d) & mask; ; slot = (slot + 1) & mask) {
      const at = 4 * (slots[slot] - 1);
      if (at < 0 || (words[at + 3] === d && words[at] === a && words[at + 1] === b && words[at + 2] === c))
        return slot;
    }
  }

  private grow(): void {
    const words = new Int32Array(2 * this.words.length);
    words.set(this.words);
    this.words = words;
    this.slots = new Int32Array(2 * this.slots.length);
    for (let at = 0; at < 4 * this.size; at += 4) {
      this.slots[this.slotOf(words[at], words[at + 1], words[at + 2], words[at + 3])] = at / 4 + 1;
    }
  }
}
