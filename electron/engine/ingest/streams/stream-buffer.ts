import { NO_BYTES } from './byte-queue';
import { Reassembler, type StreamSink } from './reassembler';

/** Keeps the start of a byte stream that comes in pieces, up to its first hole. */
export class StreamBuffer implements StreamSink {
  /** Replaced as the stream grows. */
  bytes = NO_BYTES;
  /** How many bytes from the start have no gap. */
  length = 0;
  private readonly pieces = new Reassembler(this);

  /** Bytes at `limit` and beyond are dropped. */
  constructor(readonly limit: number) {}

  get isFull(): boolean {
    return this.length >= this.limit;
  }

  /** Takes `from` between `start` and `end` as the bytes at `offset`, which may lie before the stream's start. */
  place(offset: number, from: Buffer, start: number, end: number): void {
    end = Math.min(end, start + this.limit - offset);
    if (end > start) this.pieces.place(offset, from.subarray(start, end));
  }

  /** Appends bytes that are in order already. */
  data(bytes: Buffer): void {
    const length = Math.min(this.limit, this.length + bytes.length);
    if (length > this.bytes.length) {
      const larger = Buffer.allocUnsafe(Math.min(this.limit, 2 * length));
      this.bytes.copy(larger, 0, 0, this.length);
      this.bytes = larger;
    }
    bytes.copy(this.bytes, this.length, 0, length - this.length);
    this.length = length;
  }
}
