import { mix32 } from '@shared/base/random';

function hashOf(a: number, b: number, c: number, d: number): number {
  let hash = Math.imul(a, 0x9e3779b1);
  hash = Math.imul((hash >>> 15) ^ hash ^ b, 0x85ebca77);
  hash = Math.imul((hash >>> 15) ^ hash ^ c, 0xc2b2ae3d);
  return mix32(hash ^ d) | 0;
}

/** Numbers distinct keys of four 32-bit words from 0, in order of appearance, with no object per key. */
export class KeyIndex {
  size = 0;
  /** The four words of each key, by its number. Replaced as the index grows. */
  words: Int32Array;
  /**
   * 0 for a free slot. The low bits hold 1 + the key's number and the rest those of its hash, so that passing over
   * other keys seldom has to fetch them.
   */
  private slots: Int32Array;

  /** Room for the `expected` number of keys spares the work of growing. */
  constructor(expected = 0) {
    const capacity = 2 ** Math.ceil(Math.log2(Math.max(256, expected)));
    this.words = new Int32Array(4 * capacity);
    this.slots = new Int32Array(2 * capacity);
  }

  /** The key's number, or -1. */
  find(a: number, b = 0, c = 0, d = 0): number {
    const { slots } = this;
    return (slots[this.slotOf(hashOf(a, b, c, d), a | 0, b | 0, c | 0, d | 0)] & (slots.length - 1)) - 1;
  }

  /** The key's number, which is the former `size` if the key is new. */
  add(a: number, b = 0, c = 0, d = 0): number {
    const { slots, words } = this;
    const mask = slots.length - 1;
    const hash = hashOf(a, b, c, d);
    const slot = this.slotOf(hash, a | 0, b | 0, c | 0, d | 0);
    if (slots[slot] !== 0) return (slots[slot] & mask) - 1;
    const at = 4 * this.size;
    words[at] = a;
    words[at + 1] = b;
    words[at + 2] = c;
    words[at + 3] = d;
    slots[slot] = (hash & ~mask) | ++this.size;
    if (at + 4 === words.length) this.grow();
    return this.size - 1;
  }

  private slotOf(hash: number, a: number, b: number, c: number, d: number): number {
    const { slots, words } = this;
    const mask = slots.length - 1;
    let slot = hash & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      if ((slots[slot] ^ hash) & ~mask) continue;
      const at = 4 * ((slots[slot] & mask) - 1);
      if (words[at] === a && words[at + 1] === b && words[at + 2] === c && words[at + 3] === d) break;
    }
    return slot;
  }

  private grow(): void {
    const words = new Int32Array(2 * this.words.length);
    const slots = new Int32Array(2 * this.slots.length);
    const mask = slots.length - 1;
    words.set(this.words);
    for (let at = 0; at < 4 * this.size; at += 4) {
      const hash = hashOf(words[at], words[at + 1], words[at + 2], words[at + 3]);
      let slot = hash & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = (hash & ~mask) | ((at >> 2) + 1);
    }
    this.words = words;
    this.slots = slots;
  }
}
