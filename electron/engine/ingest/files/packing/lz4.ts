import { decompressBlock } from 'lz4js';
import { CutShort, type Decompress } from './codecs';

// https://github.com/lz4/lz4/blob/dev/doc/lz4_Frame_format.md; the library reads frames only whole.
const FRAME = 0x184d2204;
const SKIPPABLE_FRAME = 0x184d2a50;
const HAS = { dictionary: 1, contentChecksum: 4, contentSize: 8, blockChecksums: 16 };
/** A block may refer this far back, into the blocks before it. */
const WINDOW_BYTES = 1 << 16;
const MAX_BLOCK_BYTES = 1 << 22;

class Input {
  private rest: Buffer = Buffer.alloc(0);

  constructor(private readonly chunks: Iterator<Buffer>) {}

  has(count: number): boolean {
    const parts = [this.rest];
    let { length } = this.rest;
    while (length < count) {
      const next = this.chunks.next();
      if (next.done) break;
      parts.push(next.value);
      length += next.value.length;
    }
    if (parts.length > 1) this.rest = Buffer.concat(parts);
    return length >= count;
  }

  take(count: number): Buffer {
    if (count > MAX_BLOCK_BYTES) throw new Error('a block of impossible length');
    if (!this.has(count)) throw new CutShort();
    const taken = this.rest.subarray(0, count);
    this.rest = this.rest.subarray(count);
    return taken;
  }

  word(): number {
    return this.take(4).readUInt32LE();
  }
}

function readFrame(input: Input, plain: Uint8Array, write: (plain: Uint8Array) => void): void {
  const [flags] = input.take(2);
  if (flags >> 6 !== 1 || flags & HAS.dictionary) throw new Error('an unknown kind of frame');
  input.take(flags & HAS.contentSize ? 9 : 1);
  for (let header = input.word(); header !== 0; header = input.word()) {
    const block = input.take(header & 0x7fffffff);
    let end = WINDOW_BYTES + block.length;
    if (header >>> 31) plain.set(block, WINDOW_BYTES);
    else end = decompressBlock(block, plain, 0, block.length, WINDOW_BYTES);
    if (!(end <= plain.length)) throw new Error('a block of impossible length');
    write(plain.subarray(WINDOW_BYTES, end));
    plain.copyWithin(0, end - WINDOW_BYTES, end);
    if (flags & HAS.blockChecksums) input.word();
  }
  if (flags & HAS.contentChecksum) input.word();
}

export const decompress: Decompress = (packed, write) => {
  const input = new Input(packed[Symbol.iterator]());
  const plain = new Uint8Array(WINDOW_BYTES + MAX_BLOCK_BYTES);
  while (input.has(1)) {
    const magic = input.word();
    if (magic === FRAME) readFrame(input, plain, write);
    else if ((magic & ~15) === SKIPPABLE_FRAME) input.take(input.word());
    else throw new Error('no frame');
  }
  return Promise.resolve();
};
