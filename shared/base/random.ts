/** Uniform numbers in [0, 1). */
export type Random = () => number;

/** Scrambles 32 bits; the finaliser of MurmurHash3. */
export function mix32(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** Everything random in Oddflow is seeded, so that the same input gives the same result. */
export function seededRandom(seed: number): Random {
  let counter = mix32(seed);
  return () => mix32((counter = (counter + 0x9e3779b9) | 0)) / 2 ** 32;
}
