import {
  closeSync,
  createReadStream,
  mkdirSync,
  mkdtempSync,
  openSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { createGunzip } from 'node:zlib';
import { UserError } from '@shared/base/errors';
import { fileFault } from './files';
import type { InputFile } from './source';

/** Even floods and logs of repeated rows shrink less than this; deflate's own bound is 1,032 to 1. */
const MAX_RATIO = 250;
/** Up to this size, any ratio is harmless. */
const HARMLESS_BYTES = 128 << 20;
const CHUNK_BYTES = 1 << 18;

/** Hands on the unpacked chunks of a file, and says what was wrong with its data, if anything. */
function inflate(path: string, take: (chunk: Buffer, packedBytes: number) => void): Promise<string> {
  const packed = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  const unpacker = createGunzip({ chunkSize: CHUNK_BYTES });
  return new Promise<string>((resolve, reject) => {
    packed.on('error', reject).pipe(unpacker);
    unpacker.on('end', () => resolve(''));
    unpacker.on('error', ({ code }: NodeJS.ErrnoException) =>
      resolve(code === 'Z_BUF_ERROR' ? 'cut short' : 'damaged'),
    );
    // Iterating would lose the chunks that are still buffered when an error comes.
    unpacker.on('data', (chunk: Buffer) => {
      try {
        if (!unpacker.destroyed) take(chunk, unpacker.bytesWritten);
      } catch (error) {
        unpacker.destroy();
        reject(error);
      }
    });
  }).finally(() => packed.destroy());
}

/** Unpacks a file into a private copy. Of a cut or damaged one it keeps what came before, with a warning. */
export async function gunzip(
  { path, name }: InputFile,
  scratchFolder: string,
  onBytes: (packedBytes: number) => void,
): Promise<{ plainPath: string; warning?: string }> {
  let plainPath = '';
  try {
    mkdirSync(scratchFolder, { recursive: true, mode: 0o700 });
    plainPath = join(mkdtempSync(join(scratchFolder, 'unpacked-')), 'plain');
    const copy = openSync(plainPath, 'wx', 0o600);
    let written = 0;
    const fault = await inflate(path, (chunk, packedBytes) => {
      written += chunk.length;
      if (written > HARMLESS_BYTES && written > MAX_RATIO * packedBytes) {
        throw new UserError(
          `${name}: it unpacks to over ${MAX_RATIO} times its size, unlike real traffic; if you trust it, unpack it yourself`,
        );
      }
      writeFileSync(copy, chunk);
      onBytes(packedBytes);
    }).finally(() => closeSync(copy));
    if (fault && written === 0) throw new UserError(`${name}: the gzip data is ${fault}`);
    return {
      plainPath,
      warning: fault ? `${name}: the gzip data is ${fault}; what came before was read` : undefined,
    };
  } catch (error) {
    if (plainPath) rmSync(plainPath, { force: true });
    throw fileFault(name, error);
  }
}
