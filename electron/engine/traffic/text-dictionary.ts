import { resized, sharedColumn } from '@shared/base/memory';
import { mix32 } from '@shared/base/random';
import { withTwiceTheSlots } from './tuple-table';

/** Distinct texts as UTF-8, end to end. Code 0 is the empty text. */
export interface TextDictionary {
  count: number;
  /** Text `code` lies from `offsets[code]` to `offsets[code + 1]`. */
  offsets: Uint32Array;
  bytes: Uint8Array;
}

function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = end - start;
  let at = start;
  for (; at + 4 <= end; at += 4) {
    const word = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
    hash = Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1);
  }
  for (; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return mix32(hash) | 0;
}

export class TextDictionaryBuilder {
  count = 1;
  private offsets = new Uint32Array(1024);
  private bytes = Buffer.alloc(16384);
  /** A hash table of pairs: a text's hash, and its code or 0 for a free slot. */
  private slots: Int32Array = new Int32Array(2 * 2048);

  /** Bytes of all texts so far. */
  get size(): number {
    return this.offsets[this.count];
  }

  add(text: string): number {
    const start = this.reserve(3 * text.length);
    const { bytes } = this;
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      if (unit > 0x7f) return this.addBytes(bytes, start, start + bytes.write(text, start));
      bytes[start + at] = unit;
    }
    return this.addBytes(bytes, start, start + text.length);
  }

  /** Adds UTF-8 text without making a string of it. */
  addBytes(from: Uint8Array, start: number, end: number): number {
    if (end <= start) return 0;
    const { bytes, offsets, slots } = this;
    const hash = hashOf(from, start, end);
    const mask = slots.length - 2;
    let slot = hash & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      const code = slots[slot + 1];
      if (slots[slot] !== hash || offsets[code + 1] - offsets[code] !== end - start) continue;
      const shift = offsets[code] - start;
      let at = start;
      while (at < end && from[at] === bytes[at + shift]) at++;
      if (at === end) return code;
    }
    slots[slot] = hash;
    slots[slot + 1] = this.count;
    return this.append(from, start, end);
  }

  textOf(code: number): string {
    return this.bytes.toString('utf8', this.offsets[code], this.offsets[code + 1]);
  }

  finish(): TextDictionary {
    const { count } = this;
    const bytes = sharedColumn(Uint8Array, this.offsets[count]);
    bytes.set(this.bytes.subarray(0, bytes.length));
    return { count, offsets: resized(this.offsets, count + 1), bytes };
  }

  /** Makes room after the last text, and says where that is. */
  private reserve(length: number): number {
    const start = this.offsets[this.count];
    if (start + length > this.bytes.length) {
      const larger = Buffer.alloc(2 * start + length);
      this.bytes.copy(larger, 0, 0, start);
      this.bytes = larger;
    }
    return start;
  }

  private append(from: Uint8Array, start: number, end: number): number {
    const shift = this.reserve(end - start) - start;
    const { bytes } = this;
    for (let at = start; at < end; at++) bytes[at + shift] = from[at];
    this.offsets[++this.count] = end + shift;
    if (this.count + 1 === this.offsets.length) this.grow();
    return this.count - 1;
  }

  private grow(): void {
    const offsets = new Uint32Array(2 * this.offsets.length);
    offsets.set(this.offsets);
    this.offsets = offsets;
    this.slots = withTwiceTheSlots(this.slots);
  }
}

export function textAt({ offsets, bytes }: TextDictionary, code: number): string {
  return Buffer.from(
    bytes.buffer,
    bytes.byteOffset + offsets[code],
    offsets[code + 1] - offsets[code],
  ).toString();
}

/** The code of a text, or -1. It scans the dictionary, so it is for single look-ups. */
export function findText({ count, offsets, bytes }: TextDictionary, text: string): number {
  const wanted = Buffer.from(text);
  for (let code = 0; code < count; code++) {
    const [start, end] = [offsets[code], offsets[code + 1]];
    if (end - start === wanted.length && wanted.compare(bytes, start, end) === 0) return code;
  }
  return -1;
}
