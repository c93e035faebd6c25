import { totalOf } from '@shared/base/statistics';
import { xLogX } from './measures';

/** A yes-or-no question about a row. A missing number and an unknown category both answer no. */
export type Test = { column: number; above: number } | { column: number; among: number[] };

export interface Split {
  test: Test;
  /** The class weights of the rows that answer yes. */
  yes: number[];
  /** Bits needed to single this test out among the column's others: what it would gain by luck. */
  cost: number;
}

/** The training rows that reached a node. */
export interface Pile {
  /** Per training row. */
  classes: Int32Array;
  weights: Float32Array;
  /** Per class. */
  totals: number[];
  /** The least weight of a branch. */
  least: number;
}

/** More than this cannot be read at a glance. A further split can add to them. */
const MAX_CATEGORIES = 12;

/** The bits that it still takes to tell the classes after a split; infinite if a branch is too light. */
function bitsLeft(yes: Float64Array, { totals, least }: Pile, present: number[]): number {
  let [yesWeight, noWeight, bits] = [0, 0, 0];
  for (const label of present) {
    const rest = totals[label] - yes[label];
    yesWeight += yes[label];
    noWeight += rest;
    bits -= xLogX(yes[label]) + xLogX(rest);
  }
  return Math.min(yesWeight, noWeight) < least ? Infinity : bits + xLogX(yesWeight) + xLogX(noWeight);
}

const classesIn = ({ totals }: Pile): number[] => [...totals.keys()].filter((label) => totals[label] > 0);

/** A short number from `low` up to but not including `high`, near their middle, so that rules read well. */
export function roundBetween(low: number, high: number): number {
  if (low === -Infinity) return Math.min(Math.ceil(high) - 1, high - Math.abs(high));
  if (high - low === 1 && Number.isInteger(low)) return low;
  // Sizes and times spread over orders of magnitude.
  const middle = low >= 1 ? Math.sqrt(low * high) : (low + high) / 2;
  for (let digits = 1; digits <= 9; digits++) {
    const short = Number(middle.toPrecision(digits));
    if (Math.fround(short) > low && Math.fround(short) < high) return short;
  }
  return low;
}

/** `rows` are in order of falling value, and a missing value is minus infinity. */
export function bestThreshold(
  column: number,
  values: Float32Array,
  rows: Uint32Array,
  pile: Pile,
): Split | undefined {
  const last = rows.length - 1;
  if (values[rows[0]] === values[rows[last]]) return undefined;
  const { classes, weights } = pile;
  const present = classesIn(pile);
  const [yes, bestYes] = [new Float64Array(pile.totals.length), new Float64Array(pile.totals.length)];
  let [best, bestAt, cuts, lastCut] = [Infinity, -1, 0, -1];
  for (let at = 0; at < last; at++) {
    const row = rows[at];
    const next = rows[at + 1];
    yes[classes[row]] += weights[row];
    if (values[row] === values[next]) continue;
    // The best cut never lies inside a run of one class (Fayyad and Irani).
    const inRun =
      classes[row] === classes[next] &&
      lastCut === at - 1 &&
      (at + 1 === last || values[next] !== values[rows[at + 2]]);
    cuts++;
    lastCut = at;
    const bits = inRun ? Infinity : bitsLeft(yes, pile, present);
    if (bits >= best) continue;
    [best, bestAt] = [bits, at];
    bestYes.set(yes);
  }
  if (bestAt < 0) return undefined;
  const above = roundBetween(values[rows[bestAt + 1]], values[rows[bestAt]]);
  return { test: { column, above }, yes: [...bestYes], cost: Math.log2(cuts) };
}

/** For each class in turn, tries the one, two, three… categories that are most typical of it. */
export function bestCategories(
  column: number,
  codes: Uint32Array,
  rows: Uint32Array,
  pile: Pile,
): Split | undefined {
  const { classes, weights, totals } = pile;
  const byCode = new Map<number, number[]>();
  for (const row of rows) {
    let tally = byCode.get(codes[row]);
    if (!tally) byCode.set(codes[row], (tally = totals.map(() => 0)));
    tally[classes[row]] += weights[row];
  }
  const levels = [...byCode].map(([code, tally]) => ({ code, tally, weight: totalOf(tally) }));
  const present = classesIn(pile);
  const whole = totalOf(totals);
  let [best, split]: [number, Split | undefined] = [Infinity, undefined];
  for (const target of present) {
    // Shrunk towards the class's overall share, so that a category seen once does not come first.
    const share = ({ tally, weight }: (typeof levels)[number]): number =>
      (tally[target] + totals[target] / whole) / (weight + 1);
    const typical = levels
      .filter(({ tally }) => tally[target] > 0)
      .sort((a, b) => share(b) - share(a) || a.code - b.code)
      .slice(0, Math.min(MAX_CATEGORIES, levels.length - 1));
    const yes = new Float64Array(totals.length);
    let choices = 0;
    typical.forEach(({ tally }, at) => {
      for (const label of present) yes[label] += tally[label];
      choices += Math.log2((levels.length - at) / (at + 1));
      const cost = levels.length === 2 ? 0 : choices;
      // Of two equal splits, the one that names the smaller branch sends unknown categories with the majority.
      const bits = bitsLeft(yes, pile, present) + cost + (1e-6 * totalOf(yes)) / whole;
      if (bits >= best) return;
      best = bits;
      split = {
        test: { column, among: typical.slice(0, at + 1).map(({ code }) => code) },
        yes: [...yes],
        cost,
      };
    });
  }
  return split;
}
