/** Puts pieces of a byte stream in order. Where they overlap, the bytes that came first stay. */
export class StreamBuffer {
  /** Replaced as the stream grows. */
  bytes = Buffer.alloc(0);
  /** How many bytes from the start have no gap. */
  length = 0;
  /** Pieces beyond the first gap, by ascending offset. */
  private readonly waiting: { offset: number; bytes: Buffer }[] = [];

  /** Bytes at `limit` and beyond are dropped. */
  constructor(readonly limit: number) {}

  get isFull(): boolean {
    return this.length >= this.limit;
  }

  /** Takes `from` between `start` and `end` as the bytes at `offset`, which may lie before the stream's start. */
  place(offset: number, from: Buffer, start: number, end: number): void {
    const MAX_WAITING = 1024;
    end = Math.min(end, start + this.limit - offset);
    if (end <= start) return;
    const { waiting } = this;
    if (offset > this.length) {
      if (waiting.length === MAX_WAITING) return;
      const after = waiting.findLastIndex((piece) => piece.offset <= offset);
      waiting.splice(after + 1, 0, { offset, bytes: Buffer.from(from.subarray(start, end)) });
      return;
    }
    this.append(from, start + this.length - offset, end);
    for (; waiting.length > 0 && waiting[0].offset <= this.length; waiting.shift()) {
      this.append(waiting[0].bytes, this.length - waiting[0].offset, waiting[0].bytes.length);
    }
  }

  private append(from: Buffer, start: number, end: number): void {
    if (end <= start) return;
    const length = this.length + end - start;
    if (length > this.bytes.length) {
      const larger = Buffer.allocUnsafe(Math.min(this.limit, 2 * length));
      this.bytes.copy(larger, 0, 0, this.length);
      this.bytes = larger;
    }
    from.copy(this.bytes, this.length, start, end);
    this.length = length;
  }
}
