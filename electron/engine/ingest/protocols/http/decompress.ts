import { brotliDecompressSync, constants, gunzipSync, inflateRawSync, inflateSync } from 'node:zlib';

export const MAX_PACKED_BYTES = 16 << 20;
const MAX_PLAIN_BYTES = 64 << 20;
const MAX_RATIO = 250;
const FREE_BYTES = 1 << 16;
/** Deflate cannot pack tighter. */
const DEFLATE_RATIO = 1032;

/** Each gives what it can of input that ends early, and throws on damage or past the limit. */
export type Unpacker = (packed: Buffer, maxOutputLength: number) => Buffer;

const finishFlush = constants.Z_SYNC_FLUSH;
const gzip: Unpacker = (packed, maxOutputLength) => gunzipSync(packed, { finishFlush, maxOutputLength });

export const UNPACKERS = new Map<string, Unpacker>([
  ['gzip', gzip],
  ['x-gzip', gzip],
  // Some servers leave out the zlib wrapper (RFC 9110, 8.4.1.2).
  [
    'deflate',
    (packed, maxOutputLength) =>
      ((packed[0] & 15) === 8 ? inflateSync : inflateRawSync)(packed, { finishFlush, maxOutputLength }),
  ],
  [
    'br',
    (packed, maxOutputLength) =>
      brotliDecompressSync(packed, { finishFlush: constants.BROTLI_OPERATION_FLUSH, maxOutputLength }),
  ],
]);

/** The plain bytes; of a bomb, only their start. Damaged input is given back as it is. */
export function unpack(unpacker: Unpacker, packed: Buffer): { bytes: Buffer; isBomb: boolean } {
  const limit = Math.min(MAX_PLAIN_BYTES, FREE_BYTES + MAX_RATIO * packed.length);
  let isBomb = false;
  for (const part of [packed, packed.subarray(0, Math.floor(limit / DEFLATE_RATIO))]) {
    try {
      return { bytes: unpacker(part, limit), isBomb };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE') break;
      isBomb = true;
    }
  }
  return { bytes: packed, isBomb };
}
