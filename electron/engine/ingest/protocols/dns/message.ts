import { uint16 } from '../kit/bytes';
import type { TextBuffer } from '../kit/text-buffer';

// RFC 1035, section 4.
export const HEADER_BYTES = 12;
export const [BROKEN, CUT] = [-1, -2];
export const PORT = { dns: 53, mdns: 5353, llmnr: 5355, nbns: 137 };
export const TYPE = { a: 1, ptr: 12, aaaa: 28 };
const MAX_NAME_STEPS = 140;
const MAX_QUESTIONS = 255;
const DOT = 0x2e;

export const isResponse = (bytes: Buffer, start: number): boolean => bytes[start + 2] >= 0x80;
export const responseCode = (bytes: Buffer, start: number): number => bytes[start + 3] & 15;
export const questionCount = (bytes: Buffer, start: number): number => uint16(bytes, start + 4);
export const answerCount = (bytes: Buffer, start: number): number => uint16(bytes, start + 6);

/** Collects the name at `at` in `text`, if given, and returns the offset after it, or BROKEN or CUT. */
export function readName(
  bytes: Buffer,
  start: number,
  at: number,
  end: number,
  text: TextBuffer | null,
): number {
  let after = 0;
  if (text) text.length = 0;
  for (let step = 0; step < MAX_NAME_STEPS; step++) {
    if (at >= end) return CUT;
    const length = bytes[at];
    if (length === 0) {
      if (text?.length === 0) text.push(DOT);
      return after || at + 1;
    }
    if (length >= 0xc0) {
      if (at + 2 > end) return CUT;
      after ||= at + 2;
      if (!text) return after;
      at = start + (uint16(bytes, at) & 0x3fff);
    } else if (length > 63) return BROKEN;
    else if (at + 1 + length > end) return CUT;
    else {
      if (text && text.length > 0) text.push(DOT);
      text?.pushLowerCase(bytes, at + 1, at + 1 + length);
      at += 1 + length;
    }
  }
  return BROKEN;
}

/**
 * Checks the header and reads the first question's name, if there is one, as `readName` does. Unless DNS is
 * `expected` on this port, a message that does not look entirely ordinary is BROKEN.
 */
export function readOpening(
  bytes: Buffer,
  start: number,
  end: number,
  expected: boolean,
  text: TextBuffer,
): number {
  if (start + HEADER_BYTES > end) return BROKEN;
  const questions = questionCount(bytes, start);
  const opcode = (bytes[start + 2] >> 3) & 15;
  if (questions > MAX_QUESTIONS || (bytes[start + 8] | bytes[start + 10]) !== 0) return BROKEN;
  if (expected ? opcode > 6 : opcode !== 0 || questions !== 1 || bytes[start + 6] !== 0) return BROKEN;
  if (questions === 0) return start + HEADER_BYTES;
  const at = readName(bytes, start, start + HEADER_BYTES, end, text);
  return expected || (at > 0 && at + 4 <= end && text.length >= 3 && uint16(bytes, at + 2) === 1)
    ? at
    : BROKEN;
}

/** A resource record. One instance serves all. */
export class ResourceRecord {
  type = 0;
  /** Where its data starts, and how long that is. */
  data = 0;
  length = 0;

  /** Takes the record at `at`, and returns the offset after it, or BROKEN or CUT. */
  read(bytes: Buffer, start: number, at: number, end: number): number {
    const fields = readName(bytes, start, at, end, null);
    if (fields < 0) return fields;
    this.type = uint16(bytes, fields);
    this.length = uint16(bytes, fields + 8);
    this.data = fields + 10;
    return this.data + this.length > end ? CUT : this.data + this.length;
  }

  get isAddress(): boolean {
    return (this.type === TYPE.a && this.length === 4) || (this.type === TYPE.aaaa && this.length === 16);
  }
}
