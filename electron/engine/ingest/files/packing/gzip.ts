import { on } from 'node:events';
import { Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { CutShort, type Decompress } from './codecs';

export const decompress: Decompress = async (packed, write) => {
  const gunzip = createGunzip({ chunkSize: 1 << 19 });
  const source = Readable.from(packed, { highWaterMark: 2 }).on('error', (error) => gunzip.destroy(error));
  try {
    // Unlike the stream's own iterator, this one hands on what came before an error.
    // zlib's thread inflates the next chunk while this one is written.
    for await (const [chunk] of on(source.pipe(gunzip), 'data', { close: ['end'], highWaterMark: 8 }))
      write(chunk as Buffer);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'Z_BUF_ERROR' ? new CutShort() : error;
  } finally {
    source.destroy();
    gunzip.on('error', () => {}).destroy();
  }
};
