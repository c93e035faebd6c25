import { CR, hasWord, lineEnd } from '../kit/bytes';

// RFC 9112, sections 3 and 4.
const SPACE = 0x20;
/** As in M-SEARCH, and in Windows' BITS_POST and RPC_IN_DATA. */
const [HYPHEN, UNDERSCORE] = [0x2d, 0x5f];
const MAX_METHOD_BYTES = 20;
const VERSION_BYTES = ' HTTP/1.1'.length;
export const STATUS_LINE_BYTES = 'HTTP/1.1 200'.length;

const isOfMethod = (byte: number): boolean =>
  (byte >= 0x41 && byte <= 0x5a) || byte === HYPHEN || byte === UNDERSCORE;

/** Where what could be a method ends. */
export function methodEnd(bytes: Uint8Array, start: number, end: number): number {
  let at = start;
  end = Math.min(end, start + MAX_METHOD_BYTES);
  while (at < end && isOfMethod(bytes[at])) at++;
  return at;
}

/** Where the parts of a request's first line lie. One instance serves all. */
export class RequestLine {
  target = 0;
  targetEnd = 0;
  /** Its line feed, or the end of the bytes if it is cut. */
  feed = 0;
  hasVersion = false;

  /** False if no request starts here. */
  read(bytes: Uint8Array, start: number, end: number): boolean {
    const space = methodEnd(bytes, start, end);
    if (space === end || bytes[space] !== SPACE || space - start < 3) return false;
    const target = (this.target = space + 1);
    const feed = (this.feed = lineEnd(bytes, target, end));
    const last = bytes[feed - 1] === CR ? feed - 1 : feed;
    this.hasVersion = last - VERSION_BYTES >= space && hasWord(bytes, last - VERSION_BYTES, end, ' HTTP/');
    this.targetEnd = this.hasVersion ? last - VERSION_BYTES : last;
    if (this.hasVersion) return true;
    // A line that is still incomplete has no version yet, and HTTP/0.9 has none at all.
    if (!hasWord(bytes, target, end, '/') && !hasWord(bytes, target, end, 'http://')) return false;
    if (feed < end) return hasWord(bytes, start, end, 'GET ');
    // A cut line may end within its version.
    for (this.targetEnd = target; this.targetEnd < last && bytes[this.targetEnd] !== SPACE;) this.targetEnd++;
    return true;
  }
}

export const startsResponse = (bytes: Uint8Array, start: number, end: number): boolean =>
  hasWord(bytes, start, end, 'HTTP/1.');

/** The status in a response's first line, or 0 if it has none. */
export function statusAt(bytes: Uint8Array, start: number): number {
  let status = 0;
  for (let at = start + STATUS_LINE_BYTES - 3; at < start + STATUS_LINE_BYTES; at++) {
    if (!(bytes[at] >= 0x30 && bytes[at] <= 0x39)) return 0;
    status = 10 * status + bytes[at] - 0x30;
  }
  return status;
}

/** "100 Continue" and its like are not the answer yet. */
export const isFinal = (status: number): boolean => status >= 200 || status === 101;
