import { seededRandom } from '@shared/base/random';

const SEED = 2003;

/** `size` of the numbers below `rows`, ascending: one from each of equal stretches, so every period is covered. */
export function sampleRows(rows: number, size: number): Uint32Array {
  const random = seededRandom(SEED);
  const picked = new Uint32Array(Math.min(rows, size));
  for (let at = 0; at < picked.length; at++) {
    const from = Math.floor((at * rows) / picked.length);
    picked[at] = from + Math.floor(random() * (Math.floor(((at + 1) * rows) / picked.length) - from));
  }
  return picked;
}

/** At most `size` of the rows, spread evenly over them. */
export function thinned(rows: Uint32Array, size: number): Uint32Array {
  return sampleRows(rows.length, size).map((at) => rows[at]);
}
