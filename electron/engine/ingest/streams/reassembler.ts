import { firstPassing } from '../../base/columns/order';

/** Takes a stream in order. `tag` is what came with the piece, such as its packet. */
export interface StreamSink {
  data(bytes: Buffer, tag: number): void;
  /** Without this, a hole is never passed, and what cannot wait is dropped. */
  gap?(missing: number): void;
}

interface Piece {
  offset: number;
  bytes: Buffer;
  lost: number;
  tag: number;
}

const MAX_WAITING_PIECES = 4096;
const MAX_WAITING_BYTES = 4 << 20;

/** Puts pieces of a byte stream in order. Bytes that were passed on stay, whatever overlaps them later. */
export class Reassembler {
  /** The offset of the next byte to pass on. */
  position = 0;
  waitingBytes = 0;
  /** Pieces beyond the first hole, by ascending offset. */
  private readonly waiting: Piece[] = [];

  constructor(private readonly sink: StreamSink) {}

  get isWaiting(): boolean {
    return this.waiting.length > 0;
  }

  /** `offset` may lie before the stream's start. `lost` bytes follow these and were not captured. */
  place(offset: number, bytes: Buffer, lost = 0, tag = 0): void {
    const { waiting } = this;
    if (offset <= this.position) {
      this.pass(offset, bytes, lost, tag);
      if (waiting.length > 0) this.drain();
      return;
    }
    const isFull = waiting.length >= MAX_WAITING_PIECES || this.waitingBytes > MAX_WAITING_BYTES;
    if (isFull && !this.sink.gap) return;
    const at = firstPassing(0, waiting.length, (index) => waiting[index].offset > offset);
    waiting.splice(at, 0, { offset, bytes: Buffer.from(bytes), lost, tag });
    this.waitingBytes += bytes.length;
    if (isFull) this.giveUpBefore(waiting[0].offset);
  }

  /** Stops waiting for the holes that end by `offset`. */
  giveUpBefore(offset: number): void {
    const { waiting } = this;
    while (waiting.length > 0 && waiting[0].offset <= offset) {
      this.skipTo(waiting[0].offset);
      this.drain();
    }
  }

  private skipTo(offset: number): void {
    const missing = offset - this.position;
    if (missing <= 0) return;
    this.position = offset;
    this.sink.gap?.(missing);
  }

  private pass(offset: number, bytes: Buffer, lost: number, tag: number): void {
    const known = this.position - offset;
    if (known < bytes.length) {
      this.position = offset + bytes.length;
      this.sink.data(known === 0 ? bytes : bytes.subarray(known), tag);
    }
    if (lost > 0) this.skipTo(offset + bytes.length + lost);
  }

  private drain(): void {
    const { waiting } = this;
    let passed = 0;
    for (; passed < waiting.length && waiting[passed].offset <= this.position; passed++) {
      const { offset, bytes, lost, tag } = waiting[passed];
      this.waitingBytes -= bytes.length;
      this.pass(offset, bytes, lost, tag);
    }
    if (passed > 0) waiting.splice(0, passed);
  }
}
