/** Hands on the plain bytes as they come, which are `write`'s only until it returns. Throws where the data breaks off. */
export type Decompress = (packed: Iterable<Buffer>, write: (plain: Uint8Array) => void) => Promise<void>;

/** Thrown by a codec that can say more than "damaged". The message follows "the data is". */
export class DataFault extends Error {}

export class CutShort extends DataFault {
  override message = 'cut short';
}

interface Codec {
  name: string;
  /** Of the first bytes, in hex. */
  magic: RegExp;
  load: () => Promise<{ decompress: Decompress }>;
}

const CODECS: Codec[] = [
  { name: 'gzip', magic: /^1f8b/, load: () => import('./gzip') },
  // Parallel compressors begin with a skippable frame.
  { name: 'Zstandard', magic: /^(28b52ffd|502a4d1804000000.{8}28b52ffd)/, load: () => import('./zstd') },
  { name: 'LZ4', magic: /^04224d18/, load: () => import('./lz4') },
  { name: 'xz', magic: /^fd377a585a00/, load: () => import('./xz') },
  { name: 'bzip2', magic: /^425a683[1-9](3141|1772)/, load: () => import('./bzip2') },
];

export function codecFor(head: Buffer): Codec | undefined {
  const start = head.toString('hex', 0, 16);
  return CODECS.find(({ magic }) => magic.test(start));
}
