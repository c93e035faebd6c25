import { closeSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';
import { UserError } from '@shared/base/errors';
import { DataFault, type Decompress } from './packing/codecs';

/** Even floods and logs of repeated rows shrink less than this; deflate's own bound is 1,032 to 1. */
const MAX_RATIO = 250;
/** Up to this size, any ratio is harmless. */
const HARMLESS_BYTES = 128 << 20;
const CHUNK_BYTES = 1 << 18;

export function checkExpansion(name: string, plainBytes: number, packedBytes: number): void {
  if (plainBytes > HARMLESS_BYTES && plainBytes > MAX_RATIO * packedBytes) {
    throw new UserError(
      `${name}: it unpacks to over ${MAX_RATIO} times its size, unlike real traffic; if you trust it, unpack it yourself`,
    );
  }
}

/** A file in the scratch folder that only this user can read. */
export class PrivateCopy {
  bytes = 0;
  private readonly descriptor: number;

  constructor(readonly path: string) {
    this.descriptor = openSync(path, 'a', 0o600);
  }

  write(chunk: Uint8Array): void {
    for (let at = 0; at < chunk.length;) at += writeSync(this.descriptor, chunk, at);
    this.bytes += chunk.length;
  }

  empty(): void {
    ftruncateSync(this.descriptor);
    this.bytes = 0;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

/** A limit or the disk, as opposed to what a library says of the data. */
export function isOwnFault(error: unknown): boolean {
  return error instanceof UserError || !!(error as NodeJS.ErrnoException).syscall;
}

/** Decompresses a file, and says what was wrong with its data, if anything. `write` learns how much of it was read. */
export async function decompressFile(
  path: string,
  decompress: Decompress,
  write: (plain: Uint8Array, packedBytes: number) => void,
): Promise<string> {
  const descriptor = openSync(path, 'r');
  let [position, isOpen] = [0, true];
  function* chunks(): Generator<Buffer> {
    while (isOpen) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(descriptor, chunk, 0, CHUNK_BYTES, position);
      if (length === 0) return;
      position += length;
      yield chunk.subarray(0, length);
    }
  }
  try {
    await decompress(chunks(), (plain) => write(plain, position));
    return '';
  } catch (error) {
    if (isOwnFault(error)) throw error;
    return error instanceof DataFault ? error.message : 'damaged';
  } finally {
    isOpen = false;
    closeSync(descriptor);
  }
}

/** Ends the warning about a cut or damaged file. */
export const KEPT = '; what came before was read';
