import { closeSync, openSync, readSync } from 'node:fs';
import { viewOf } from './open-container';

export interface Chunk {
  bytes: Buffer;
  view: DataView;
  /** The unread bytes lie from `at` to `limit`. The visitor moves `at` past what it has used. */
  at: number;
  limit: number;
  /** The file offset of `bytes[0]`. */
  base: number;
}

/**
 * Streams files through one buffer that fits the processor's cache. Reading ahead on other threads is slower:
 * every byte would have to pass from one core to another.
 */
export class ChunkReader {
  private bytes: Buffer;

  constructor(private readonly chunkBytes = 1 << 18) {
    this.bytes = Buffer.allocUnsafeSlow(2 * chunkBytes);
  }

  /** Visits a file as far as `sizeAt` says that it reaches, and gives how many bytes the visitor left unused. */
  read(path: string, sizeAt: (position: number) => number, visit: (chunk: Chunk) => void): number {
    const descriptor = openSync(path, 'r');
    const chunk = { bytes: this.bytes, view: viewOf(this.bytes), at: 0, limit: 0, base: 0 };
    try {
      for (;;) {
        this.keepUnread(chunk);
        const position = chunk.base + chunk.limit;
        const wanted = Math.min(this.chunkBytes, sizeAt(position) - position);
        const length = readSync(descriptor, chunk.bytes, chunk.limit, wanted, position);
        if (length === 0) return chunk.limit;
        chunk.limit += length;
        visit(chunk);
      }
    } finally {
      closeSync(descriptor);
    }
  }

  /** Moves an unfinished record to the front, with room for a chunk after it. */
  private keepUnread(chunk: Chunk): void {
    const { bytes, at, limit } = chunk;
    if (limit - at + this.chunkBytes > bytes.length) {
      chunk.bytes = this.bytes = Buffer.allocUnsafeSlow(2 * bytes.length);
      chunk.view = viewOf(this.bytes);
    }
    if (at > 0 || chunk.bytes !== bytes) bytes.copy(chunk.bytes, 0, at, limit);
    chunk.base += at;
    chunk.limit -= at;
    chunk.at = 0;
  }
}
