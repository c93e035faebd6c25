import { mix32 } from '@shared/base/random';

/** A Bloom filter's bits. Its length is a power of two. */
export type BloomFilter = Uint8Array;

export const GRAM_LENGTH = 5;
const PROBES = 3;

/** The hash of every run of `length` bytes, in order. Stored filters depend on it. */
export function gramHashes(bytes: Uint8Array, length = GRAM_LENGTH): Int32Array {
  const hashes = new Int32Array(Math.max(0, bytes.length - length + 1));
  for (let at = 0; at < hashes.length; at++) {
    let hash = 0x811c9dc5;
    for (let byte = at; byte < at + length; byte++) hash = Math.imul(hash ^ bytes[byte], 0x01000193);
    hashes[at] = mix32(hash);
  }
  return hashes;
}

/** An empty filter of two bytes or more per gram, within the given sizes. */
export function filterFor(grams: number, leastBytes: number, mostBytes: number): BloomFilter {
  return new Uint8Array(Math.min(mostBytes, Math.max(leastBytes, 2 ** Math.ceil(Math.log2(2 * grams + 1)))));
}

const strideOf = (hash: number): number => (hash >>> 15) | (hash << 17) | 1;

export function addGram(filter: BloomFilter, hash: number): void {
  const mask = 8 * filter.length - 1;
  for (let probe = 0; probe < PROBES; probe++) {
    const bit = (hash + Math.imul(probe, strideOf(hash))) & mask;
    filter[bit >>> 3] |= 1 << (bit & 7);
  }
}

export function hasGram(filter: BloomFilter, hash: number): boolean {
  const mask = 8 * filter.length - 1;
  for (let probe = 0; probe < PROBES; probe++) {
    const bit = (hash + Math.imul(probe, strideOf(hash))) & mask;
    if ((filter[bit >>> 3] & (1 << (bit & 7))) === 0) return false;
  }
  return true;
}

/** The chance that the filter claims a gram that it was never given. */
export function collisionRate(filter: BloomFilter): number {
  let set = 0;
  for (let byte of filter) for (; byte !== 0; byte &= byte - 1) set++;
  return (set / (8 * filter.length)) ** PROBES;
}

/** The longest stretches of positions that pass a test, as [first, one past the last]. */
export function runsWhere(count: number, test: (at: number) => boolean): [number, number][] {
  const runs: [number, number][] = [];
  for (let at = 0; at < count; at++) {
    const start = at;
    while (at < count && test(at)) at++;
    if (at > start) runs.push([start, at]);
  }
  return runs;
}
