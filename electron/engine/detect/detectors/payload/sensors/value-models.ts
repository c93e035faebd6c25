/** Kruegel and Vigna's models of one attribute's values. */

import { totalOf } from '@shared/base/statistics';

/** The last rank in each bin of the character distribution. */
const BIN_ENDS = [0, 3, 6, 11, 15, 255];
export const CHARACTER_BINS = BIN_ENDS.length;
const LEAST_VARIANCE = 1;
const LEAST_EXPECTED = 1;

/** Chebyshev's bound on the chance of a value this long. */
export function lengthNormality(length: number, mean: number, variance: number): number {
  return length <= mean ? 1 : Math.min(1, Math.max(variance, LEAST_VARIANCE) / (length - mean) ** 2);
}

const RANKED = BIN_ENDS[CHARACTER_BINS - 2] + 1;
const [counts, present, commonest] = [256, 256, RANKED + 1].map((length) => new Uint32Array(length));

/** How many of a value's characters are its commonest one, its next three, and so on. */
export function characterBins(value: string): number[] {
  let distinct = 0;
  for (let at = 0; at < value.length; at++)
    if (counts[value.charCodeAt(at)]++ === 0) present[distinct++] = value.charCodeAt(at);
  // Only the commonest need their order, since all the others share the last bin.
  commonest.fill(0);
  for (let at = 0; at < distinct; at++) {
    const count = counts[present[at]];
    counts[present[at]] = 0;
    let rank = Math.min(at, RANKED);
    for (; rank > 0 && commonest[rank - 1] < count; rank--) commonest[rank] = commonest[rank - 1];
    commonest[rank] = count;
  }
  const bins = BIN_ENDS.map(() => 0);
  for (let rank = 0, bin = 0; rank < RANKED; rank++) {
    if (rank > BIN_ENDS[bin]) bin++;
    bins[bin] += commonest[rank];
  }
  bins[CHARACTER_BINS - 1] = value.length - totalOf(bins);
  return bins;
}

/** The upper tail of χ² with five degrees of freedom (Abramowitz and Stegun 26.4.4, with 26.2.16 for the normal tail). */
export function chiSquareTail(chiSquare: number): number {
  const chi = Math.sqrt(chiSquare);
  const t = 1 / (1 + 0.33267 * chi);
  const normalTail = t * (0.4361836 + t * (-0.1201676 + t * 0.937298));
  return Math.min(1, Math.sqrt(2 / Math.PI) * Math.exp(-chiSquare / 2) * (normalTail + chi + chi ** 3 / 3));
}

/** The chance of bins this far from the training values' mean shares. */
export function characterNormality(
  bins: number[],
  length: number,
  meanShare: (bin: number) => number,
): number {
  let chiSquare = 0;
  for (let bin = 0; bin < CHARACTER_BINS; bin++) {
    const expected = meanShare(bin) * length;
    chiSquare += (bins[bin] - expected) ** 2 / Math.max(expected, LEAST_EXPECTED);
  }
  return chiSquareTail(chiSquare);
}

/** Letters, digits, control and non-ASCII characters each form a class; every other character is its own. */
function characterClass(code: number): number {
  if (code >= 0x80) return 0x80;
  if (code < 0x20 || code === 0x7f) return 0;
  if (code >= 0x30 && code <= 0x39) return 0x30;
  if (code >= 0x41 && code <= 0x5a) return 0x41;
  return code >= 0x61 && code <= 0x7a ? 0x61 : code;
}

const CLASS_NAMES: Readonly<Record<number, string>> = {
  0: 'a control character',
  0x20: 'a space',
  0x30: 'a digit',
  0x41: 'a capital letter',
  0x61: 'a small letter',
  0x80: 'a non-ASCII character',
};

export const className = (code: number): string => CLASS_NAMES[code] ?? `“${String.fromCharCode(code)}”`;

export function classesOf(value: string): number[] {
  const classes: number[] = [];
  for (let at = 0; at < value.length; at++) {
    const own = characterClass(value.charCodeAt(at));
    if (counts[own]++ === 0) classes.push(own);
  }
  for (const own of classes) counts[own] = 0;
  return classes;
}

/** The value with each run of words as "a" and each run of digits as "0": "ab cd-12" becomes "a-0". */
export function shapeOf(value: string): string {
  return value.replace(/[a-z\x80-\xff][a-z\x80-\xff ]*/gi, 'a').replace(/\d+/g, '0');
}
