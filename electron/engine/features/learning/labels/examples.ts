import { sumOf } from '@shared/base/statistics';
import { groupByCode, membersOf } from '../../../base/columns/groups';
import { thinned } from '../../../base/columns/sampling';
import type { Examples } from '../../../mining/trees/decision-tree';
import type { Traffic } from '../../../traffic/traffic';
import type { Labels } from './labels';

export interface Lesson {
  traffic: Traffic;
  labels: Labels;
  /** By default the labelled flows, each with the same weight. */
  examples?: Examples;
}

/** The most rows of one class with which all classes together stay within `most`. */
function quotaFor(sizes: number[], most: number): number {
  let left = most;
  const rising = sizes.toSorted((a, b) => a - b);
  for (const [at, size] of rising.entries()) {
    const even = Math.floor(left / (rising.length - at));
    if (size > even) return even;
    left -= size;
  }
  return Infinity;
}

/**
 * At most `most` labelled flows: all of the rare classes and a sample of the common ones. `weigh` turns the
 * size of each class into its total weight, by default the size itself, so that sampling shifts no odds.
 */
export function pickExamples(
  { classes, ofFlow }: Labels,
  most: number,
  weigh = (sizes: number[]): number[] => sizes,
): Examples {
  const groups = groupByCode(ofFlow, classes.length);
  const sizes = classes.map((_, label) => membersOf(groups, label).length);
  const [quota, totals] = [quotaFor(sizes, most), weigh(sizes)];
  const picked = classes.map((_, label) => thinned(membersOf(groups, label), quota));
  const rows = new Uint32Array(sumOf(picked, ({ length }) => length));
  picked.reduce((filled, members) => (rows.set(members, filled), filled + members.length), 0);
  rows.sort();
  const labels = Int32Array.from(rows, (row) => ofFlow[row]);
  return {
    rows,
    classes: labels,
    weights: Float32Array.from(labels, (label) => totals[label] / picked[label].length),
    classCount: classes.length,
  };
}
