export const MAX_TEXT_BYTES = 2048;
const HEX_DIGITS = Buffer.from('0123456789ABCDEF');
const LOWER_CASE = new Uint8Array(256).map((_, byte) => (byte >= 0x41 && byte <= 0x5a ? byte | 0x20 : byte));

export const isPlain = (byte: number): boolean => byte >= 0x20 && byte !== 0x7f;

/** Gathers a name or a URL from packets, with control characters as %XX. Set `length` to 0 to begin anew. */
export class TextBuffer {
  protected readonly bytes = Buffer.alloc(MAX_TEXT_BYTES + 3);
  length = 0;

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

  /** Begins anew with a host in lower case, without blanks around it, its port, or the brackets of an IPv6 address. */
  setHost(from: Uint8Array, start: number, end: number): this {
    while (start < end && from[start] <= 0x20) start++;
    const closing = from[start] === 0x5b ? 0x5d : 0x3a;
    if (closing === 0x5d) start++;
    let stop = start;
    while (stop < end && from[stop] !== closing) stop++;
    while (stop > start && from[stop - 1] <= 0x20) stop--;
    this.length = 0;
    this.pushLowerCase(from, start, stop);
    return this;
  }

  toString(encoding: BufferEncoding = 'utf8'): string {
    return this.bytes.toString(encoding, 0, this.length);
  }
}
