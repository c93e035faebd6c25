import { CR, LF, lineEnd } from '../kit/bytes';
import type { Content } from './content';

export const CHUNKED = -1;
export const UNTIL_CLOSE = Infinity;
const MAX_LINE_BYTES = 4096;

/** Finds where a body ends, and takes its chunks apart (RFC 9112, sections 6 and 7). */
export class Body<Sink extends Pick<Content, 'add' | 'gap'> = Content> {
  state: 'open' | 'whole' | 'broken' = 'open';
  /** Of the body, or of the present chunk. */
  private left: number;
  private isInTrailer = false;

  /** `length` is a number of bytes, CHUNKED or UNTIL_CLOSE. */
  constructor(
    readonly length: number,
    readonly content: Sink,
  ) {
    this.left = Math.max(0, length);
  }

  /** The last chunk has come, whether or not the lines after it have. */
  get isAllThere(): boolean {
    return this.state === 'whole' || this.isInTrailer;
  }

  /** Gives the number of bytes used. */
  read(bytes: Buffer): number {
    if (this.left === 0) return this.readLine(bytes);
    const used = Math.min(this.left, bytes.length);
    this.content.add(used === bytes.length ? bytes : bytes.subarray(0, used));
    this.advance(used);
    return used;
  }

  /** Whether the place of the next byte is still known. */
  gap(missing: number): boolean {
    const isWithin = missing <= this.left && missing < Infinity;
    if (!this.isInTrailer) this.content.gap(missing < Infinity ? Math.min(missing, this.left) : 0);
    if (isWithin) this.advance(missing);
    else this.state = 'broken';
    return isWithin;
  }

  private advance(bytes: number): void {
    this.left -= bytes;
    if (this.left === 0 && this.length !== CHUNKED) this.state = 'whole';
  }

  private readLine(bytes: Buffer): number {
    const feed = lineEnd(bytes, 0, Math.min(bytes.length, MAX_LINE_BYTES));
    if (feed === bytes.length) return 0;
    if (feed === 0 || (feed === 1 && bytes[0] === CR)) {
      if (this.isInTrailer) this.state = 'whole';
    } else if (bytes[feed] !== LF) this.state = 'broken';
    else if (!this.isInTrailer) {
      const size = parseInt(bytes.toString('latin1', 0, feed), 16);
      if (!(size >= 0 && Number.isSafeInteger(size))) this.state = 'broken';
      else if (size === 0) this.isInTrailer = true;
      else this.left = size;
    }
    return feed + 1;
  }
}
