import type { TextDictionaryBuilder } from '../../../traffic/text-dictionary';

/** The bytes are not of this protocol. */
export const FOREIGN = 0;
/** They are, and more of the stream may tell more. */
export const PARTIAL = 1;
export const COMPLETE = 2;
export type Verdict = typeof FOREIGN | typeof PARTIAL | typeof COMPLETE;

const MAX_TEXT_BYTES = 2048;
const HEX_DIGITS = Buffer.from('0123456789ABCDEF');
const LOWER_CASE = new Uint8Array(256).map((_, byte) => (byte >= 0x41 && byte <= 0x5a ? byte | 0x20 : byte));

const isPlain = (byte: number): boolean => byte >= 0x20 && byte !== 0x7f;

/** Gathers a name or a URL from packets, with control characters as %XX, and codes it without making a string. */
export class TextCollector {
  private readonly bytes = new Uint8Array(MAX_TEXT_BYTES + 3);
  length = 0;

  constructor(private readonly texts: TextDictionaryBuilder) {}

  push(byte: number): void {
    if (this.length >= MAX_TEXT_BYTES) return;
    if (isPlain(byte)) this.bytes[this.length++] = byte;
    else {
      this.bytes[this.length++] = 0x25;
      this.bytes[this.length++] = HEX_DIGITS[byte >> 4];
      this.bytes[this.length++] = HEX_DIGITS[byte & 15];
    }
  }

  pushLowerCase(from: Uint8Array, start: number, end: number): void {
    const { bytes } = this;
    let { length } = this;
    let at = start;
    // Names are nearly always plain, and this loop is where reading them takes its time.
    for (const stop = Math.min(end, start + MAX_TEXT_BYTES - length); at < stop && isPlain(from[at]); at++)
      bytes[length++] = LOWER_CASE[from[at]];
    this.length = length;
    for (; at < end; at++) this.push(LOWER_CASE[from[at]]);
  }

  /** The code of what was pushed since `length` was last set to 0. */
  code(): number {
    return this.texts.addBytes(this.bytes, 0, this.length);
  }

  toString(): string {
    return Buffer.from(this.bytes.buffer, 0, this.length).toString();
  }

  /** A host in lower case, without blanks around it, its port, or the brackets of an IPv6 address. */
  codeOfHost(from: Uint8Array, start: number, end: number): number {
    while (start < end && from[start] <= 0x20) start++;
    const closing = from[start] === 0x5b ? 0x5d : 0x3a;
    if (closing === 0x5d) start++;
    let stop = start;
    while (stop < end && from[stop] !== closing) stop++;
    while (stop > start && from[stop - 1] <= 0x20) stop--;
    this.length = 0;
    this.pushLowerCase(from, start, stop);
    return this.code();
  }

  codeOfText(from: Uint8Array, start: number, end: number): number {
    let plainEnd = start;
    while (plainEnd < end && isPlain(from[plainEnd])) plainEnd++;
    if (plainEnd === end) return this.texts.addBytes(from, start, Math.min(end, start + MAX_TEXT_BYTES));
    this.length = 0;
    for (let at = start; at < end; at++) this.push(from[at]);
    return this.code();
  }
}

/** What a parser found in one message. Texts are codes, and 0 means not found. */
export class Message {
  isRequest = false;
  name = 0;
  url = 0;
  reply = 0;
  hasPassword = false;

  constructor(readonly text: TextCollector) {}

  reset(isRequest: boolean): void {
    this.isRequest = isRequest;
    this.name = this.url = this.reply = 0;
    this.hasPassword = false;
  }
}

export function uint16(bytes: Uint8Array, at: number): number {
  return (bytes[at] << 8) | bytes[at + 1];
}

/** Whether `word` stands at `at`. With `fold` 0x20, a word in lower case matches in any case. */
export function hasWord(bytes: Uint8Array, at: number, end: number, word: string, fold = 0): boolean {
  if (at + word.length > end) return false;
  for (let index = 0; index < word.length; index++) {
    if ((bytes[at + index] | fold) !== word.charCodeAt(index)) return false;
  }
  return true;
}
