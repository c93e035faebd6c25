import { parseAddress } from '@shared/network/addresses';
import type { HostNamer } from './host-namer';
import {
  COMPLETE,
  FOREIGN,
  PARTIAL,
  uint16,
  type Message,
  type TextCollector,
  type Verdict,
} from './message';

// RFC 1035, section 4.
const HEADER_BYTES = 12;
const TYPE = { a: 1, ptr: 12, aaaa: 28 };
const MAX_NAME_STEPS = 140;
const MAX_RECORDS = 255;
const DOT = 0x2e;
const [BROKEN, CUT] = [-1, -2];

/** Collects the name at `at` in `text`, if given, and returns the offset after it, or BROKEN or CUT. */
function readName(bytes: Buffer, start: number, at: number, end: number, text: TextCollector | null): number {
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
 * Reads the question and the response code, and tells `namer` of the addresses in an answer. Unless DNS is
 * `expected` on this port, the message must look entirely ordinary.
 */
export function readDns(
  bytes: Buffer,
  start: number,
  end: number,
  expected: boolean,
  message: Message,
  namer: HostNamer,
): Verdict {
  if (start + HEADER_BYTES > end) return FOREIGN;
  const flags = uint16(bytes, start + 2);
  const questions = uint16(bytes, start + 4);
  const opcode = (flags >> 11) & 15;
  if (questions > MAX_RECORDS || (bytes[start + 8] | bytes[start + 10]) !== 0) return FOREIGN;
  if (expected ? opcode > 6 : opcode !== 0 || questions !== 1 || bytes[start + 6] !== 0) return FOREIGN;

  const { text } = message;
  let at = start + HEADER_BYTES;
  if (questions > 0) at = readName(bytes, start, at, end, text);
  if (at === BROKEN) return FOREIGN;
  if (!expected && (at === CUT || at + 4 > end || text.length < 3 || uint16(bytes, at + 2) !== 1))
    return FOREIGN;
  message.reset((flags & 0x8000) === 0);
  if (!message.isRequest) message.reply = 1 + (flags & 15);
  if (at === CUT) return PARTIAL;
  if (questions > 0) message.name = text.code();
  const answers = uint16(bytes, start + 6);
  if (message.isRequest || answers === 0 || questions > 1) return COMPLETE;
  return readAnswers(bytes, start, at + 4 * questions, end, answers, message, namer);
}

function readAnswers(
  bytes: Buffer,
  start: number,
  at: number,
  end: number,
  count: number,
  { name: asked, text }: Message,
  namer: HostNamer,
): Verdict {
  for (let answer = 0; answer < count; answer++) {
    const fields = readName(bytes, start, at, end, null);
    if (fields === BROKEN) break;
    const data = fields + 10;
    if (fields === CUT || data > end || data + uint16(bytes, fields + 8) > end) return PARTIAL;
    const type = uint16(bytes, fields);
    const length = uint16(bytes, fields + 8);
    if ((type === TYPE.a && length === 4) || (type === TYPE.aaaa && length === 16)) {
      // The name that was asked for says more than the alias that it led to.
      const name = asked || (readName(bytes, start, at, end, text) > 0 ? text.code() : 0);
      namer.nameBytes(bytes, data, length, name);
    } else if (type === TYPE.ptr && readName(bytes, start, at, end, text) > 0) {
      const address = parseAddress(reversedAddress(text.toString()));
      if (address && readName(bytes, start, data, end, text) > 0) namer.name(...address, text.code());
    }
    at = data + length;
  }
  return COMPLETE;
}

/** The address that a reverse look-up asks about, or the empty text. */
function reversedAddress(name: string): string {
  const parts = name.split('.').slice(0, -2).reverse();
  if (name.endsWith('.in-addr.arpa')) return parts.join('.');
  return name.endsWith('.ip6.arpa') ? parts.join('').replace(/.{4}(?!$)/g, '$&:') : '';
}
