export const NO_BYTES: Buffer = Buffer.alloc(0);

/** Up to this size, buffers come from Node's pool, and cost far less to make and to collect. */
const POOLED_BYTES = Buffer.poolSize / 2 - 1;

/** Copies of bytes, added at the back and dropped at the front. */
export class ByteQueue {
  private store = NO_BYTES;
  private start = 0;
  length = 0;

  /** Valid until the next `push`. */
  get bytes(): Buffer {
    return this.store.subarray(this.start, this.start + this.length);
  }

  push(bytes: Buffer): void {
    const length = this.length + bytes.length;
    if (this.start + length > this.store.length) {
      const larger = Buffer.allocUnsafe(
        length < POOLED_BYTES ? Math.min(POOLED_BYTES, 2 * length) : 2 * length,
      );
      if (this.length > 0) larger.set(this.bytes);
      this.store = larger;
      this.start = 0;
    }
    this.store.set(bytes, this.start + this.length);
    this.length = length;
  }

  drop(count = this.length): void {
    this.start += count;
    this.length -= count;
    if (this.length > 0) return;
    this.store = NO_BYTES;
    this.start = 0;
  }
}
