import { KeyIndex } from '../../../base/columns/key-index';
import type { JsonObject } from './json';

export const SPACE = 0x20;
const DASH = 0x2d;
const LONGEST_WORD = 16;

/** The cells of one record, as ranges of bytes: numbers and addresses are read with no string in between. */
export class Cells {
  bytes: Buffer = Buffer.alloc(0);
  count = 0;
  /** The whole record, if it is JSON. */
  object: JsonObject | null = null;
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  private scratch = Buffer.alloc(1024);
  private readonly wordIndex = new KeyIndex();
  private readonly words: string[] = [];
  private readonly packed = new Int32Array(LONGEST_WORD / 4);

  /** Cells past `room` are not looked at. */
  constructor(readonly room: number) {
    this.starts = new Int32Array(room);
    this.ends = new Int32Array(room);
  }

  /** Cuts a line that has no quotes. A run of spaces is one separator. */
  cut(bytes: Buffer, start: number, end: number, separator: number): void {
    this.bytes = bytes;
    this.count = 0;
    for (let at = start; at <= end && this.count < this.room; at++) {
      const from = at;
      while (at < end && bytes[at] !== separator) at++;
      if (at > from || separator !== SPACE) this.push(from, at);
    }
  }

  /** Cuts the last cell again, wherever three spaces stand. */
  cutLastAtGaps(): void {
    const { bytes } = this;
    const end = this.ends[--this.count];
    let from = this.starts[this.count];
    for (let at = from; at + 2 < end && this.count + 1 < this.room; at++) {
      if (bytes[at] !== SPACE || bytes[at + 1] !== SPACE || bytes[at + 2] !== SPACE) continue;
      this.push(from, at);
      while (bytes[at] === SPACE) at++;
      from = at;
    }
    this.push(from, end);
  }

  /** Takes cells that were parsed elsewhere. */
  fill(texts: readonly string[]): void {
    const joined = texts.join('');
    if (this.scratch.length < 3 * joined.length) this.scratch = Buffer.alloc(6 * joined.length);
    this.bytes = this.scratch;
    const ascii = this.scratch.write(joined) === joined.length;
    this.count = 0;
    for (let at = 0; this.count < texts.length && this.count < this.room;) {
      const text = texts[this.count];
      this.push(at, (at += ascii ? text.length : Buffer.byteLength(text)));
    }
  }

  /** The first of the columns that holds a value, or -1. A lone dash is no value. */
  firstFilled(columns: readonly number[]): number {
    for (let at = 0; at < columns.length; at++) {
      const column = columns[at];
      if (column >= this.count) continue;
      const length = this.ends[column] - this.starts[column];
      if (length > 1 || (length === 1 && this.bytes[this.starts[column]] !== DASH)) return column;
    }
    return -1;
  }

  text(column: number): string {
    return column < 0 || column >= this.count
      ? ''
      : this.bytes.toString('utf8', this.starts[column], this.ends[column]);
  }

  /** The text in its plain Unicode form. Short texts are made once, so this suits columns of keywords. */
  word(column: number): string {
    if (column < 0 || column >= this.count) return '';
    const { bytes, packed } = this;
    const start = this.starts[column];
    const length = this.ends[column] - start;
    if (length > LONGEST_WORD) return plain(this.text(column));
    packed[0] = packed[1] = packed[2] = packed[3] = 0;
    for (let at = 0; at < length; at++) packed[at >> 2] |= bytes[start + at] << (8 * (at & 3));
    return (this.words[this.wordIndex.add(packed[0], packed[1], packed[2], packed[3])] ??= plain(
      this.text(column),
    ));
  }

  all(): string[] {
    return Array.from({ length: this.count }, (_, column) => plain(this.text(column)));
  }

  private push(start: number, end: number): void {
    const { bytes } = this;
    while (start < end && bytes[start] <= SPACE) start++;
    while (end > start && bytes[end - 1] <= SPACE) end--;
    this.starts[this.count] = start;
    this.ends[this.count++] = end;
  }
}

function plain(text: string): string {
  return text.normalize('NFKC').trim();
}

const NO_VALUE = /^(|-+|\?|n\/?a|nan|null|none|[+-]?inf(inity)?|\(empty\))$/i;

/** Whether a text is one of the usual ways of writing that there is no value. */
export function isBlank(text: string): boolean {
  return NO_VALUE.test(text);
}

/** The form in which column names are compared. */
export function nameKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}
