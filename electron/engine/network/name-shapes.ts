import { wellKnownDomains } from './well-known';

const LETTERS = 'abcdefghijklmnopqrstuvwxyz0123456789-';
const SIZE = LETTERS.length + 1;
/** Shorter labels say too little, since people abbreviate. */
const SHORTEST_RANDOM = 7;
/** Random text is at least 2 to the power of this times as likely to give the label as language is. */
const RANDOM_BITS = 5;

const placesOf = (label: string): number[] => [...label].map((letter) => LETTERS.indexOf(letter) + 1);

let costs: Float32Array | undefined;

/** The bits of each letter after each other, counted on the names of well-known domains. */
function pairCosts(): Float32Array {
  const counts = new Float32Array(SIZE * SIZE).fill(0.5);
  for (const domain of wellKnownDomains()) {
    placesOf(domain.split('.')[0]).forEach(
      (place, at, places) => counts[SIZE * (places[at - 1] ?? 0) + place]++,
    );
  }
  const totals = Array.from({ length: SIZE }, (_, row) =>
    counts.subarray(SIZE * row, SIZE * (row + 1)).reduce((a, b) => a + b),
  );
  return counts.map((count, at) => Math.log2(totals[Math.floor(at / SIZE)] / count));
}

/** Whether a label looks made by a machine: encoded data, a hash or a generated name. */
export function looksRandom(label: string): boolean {
  if (label.length < SHORTEST_RANDOM) return false;
  const table = (costs ??= pairCosts());
  const asLanguage = placesOf(label).reduce(
    (bits, place, at, places) => bits + table[SIZE * (places[at - 1] ?? 0) + place],
    0,
  );
  return asLanguage - label.length * Math.log2(/\d/.test(label) ? 36 : 26) >= RANDOM_BITS;
}

/** An address turned round in front of a list's domain (RFC 5782), or a service or mail policy record (RFC 8552). */
export const isDirectoryLookUp = (name: string): boolean =>
  /^(\d{1,3}\.){4}|^([\da-f]\.){16}|(^|\.)_[a-z]/.test(name);

/** Browsers ask for three such names at each start, to learn whether the resolver invents answers. */
export const isBrowserProbe = (prefix: string): boolean =>
  /^[a-z]{7,15}$/.test(prefix.split('.')[0]) && !/\d/.test(prefix);
