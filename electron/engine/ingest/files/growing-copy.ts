/** How far the unpacking of a file has come, in memory that its reader shares. */
export type Growth = BigInt64Array;

const [PLAIN_BYTES, PACKED_BYTES, IS_OVER] = [0, 1, 2];
/** A wake-up can slip between the look and the wait. */
const LOOK_AGAIN_MS = 50;

export const newGrowth = (): Growth => new BigInt64Array(new SharedArrayBuffer(24));

export function noteGrowth(growth: Growth, plainBytes: number, packedBytes: number): void {
  Atomics.store(growth, PACKED_BYTES, BigInt(packedBytes));
  Atomics.store(growth, PLAIN_BYTES, BigInt(plainBytes));
  Atomics.notify(growth, PLAIN_BYTES);
}

/** Either side may end it. */
export function endGrowth(growth: Growth): void {
  Atomics.store(growth, IS_OVER, 1n);
  Atomics.notify(growth, PLAIN_BYTES);
}

export const isOver = (growth: Growth): boolean => Atomics.load(growth, IS_OVER) === 1n;

/** Blocks until the copy reaches past `position` or is whole, and gives its size. */
export function sizeBeyond(growth: Growth, position: number): number {
  for (;;) {
    const wasOver = isOver(growth);
    const size = Atomics.load(growth, PLAIN_BYTES);
    if (wasOver || size > position) return Number(size);
    Atomics.wait(growth, PLAIN_BYTES, size, LOOK_AGAIN_MS);
  }
}

/** The size that the copy will have, if the rest of the file shrank as its start did. */
export function expectedSize(growth: Growth, packedBytes: number): number {
  return (Number(growth[PLAIN_BYTES]) * packedBytes) / (Number(growth[PACKED_BYTES]) || 1);
}
