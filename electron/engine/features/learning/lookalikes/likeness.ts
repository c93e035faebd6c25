/**
 * "More like these", after Ghahramani and Heller's Bayesian sets: each value of each feature earns the bits by
 * which the examples make it likelier than it is among all flows. It needs no counter-examples, and one example will do.
 */
import type { Trait } from '@shared/methods/learning';
import { sharedColumn } from '@shared/base/memory';
import { FORMAT } from '@shared/base/units';
import { signedLog, type CategoricalColumn, type Dataset, type NumericColumn } from '../../../mining/dataset';

export interface Likeness {
  /** Per row: 1 is as like the examples as they are themselves, 0 no more than any row. */
  scores: Float32Array;
  traits: Trait[];
}

interface Binned {
  name: string;
  bins: number;
  /** Whether neighbouring bins hold similar values. */
  ordered: boolean;
  binOf: (row: number) => number;
  describe: (rows: Uint32Array) => string;
}

const BINS = 512;
/** Neighbouring bins differ by about two fifths, or by a tenth of the whole for shares. */
const BINS_PER_LOG = 3;
const BINS_PER_SHARE = 10;
/** How much of an example counts for each bin beside its own. */
const SPILL = 0.2;
const MOST_TRAITS = 8;

function binNumbers({ name, values, unit = 'number' }: NumericColumn): Binned {
  const scaled = (value: number): number =>
    unit === 'share' ? value * BINS_PER_SHARE : signedLog(value) * BINS_PER_LOG;
  return {
    name,
    bins: BINS,
    ordered: true,
    binOf: (row) =>
      Number.isFinite(values[row])
        ? Math.max(0, Math.min(BINS - 1, BINS / 2 + Math.round(scaled(values[row]))))
        : 0,
    describe(rows) {
      const sorted = Float32Array.from(rows, (row) => values[row]).sort();
      if (Number.isNaN(sorted[0])) return 'none';
      return `≈ ${[...new Set([sorted[0], sorted[sorted.length - 1]].map(FORMAT[unit]))].join(' to ')}`;
    },
  };
}

function binCategories({ name, codes, levels, labels }: CategoricalColumn): Binned {
  return {
    name,
    bins: levels,
    ordered: false,
    binOf: (row) => codes[row],
    describe: ([row]) => labels?.[codes[row]] || 'none',
  };
}

/** `weightOf` discounts features that repeat each other. */
export function likenessTo(
  data: Dataset,
  examples: Uint32Array,
  weightOf: (feature: string) => number,
): Likeness {
  const scores = sharedColumn(Float32Array, data.rows);
  const traits: Trait[] = [];
  for (const { name, bins, ordered, binOf, describe } of [
    ...data.categorical.map(binCategories),
    ...data.numeric.map(binNumbers),
  ]) {
    const [everyone, own] = [new Float64Array(bins), new Float64Array(bins)];
    for (let row = 0; row < data.rows; row++) everyone[binOf(row)]++;
    for (const row of examples) own[binOf(row)]++;
    const near = (counts: Float64Array, bin: number): number =>
      counts[bin] + (ordered ? SPILL * ((counts[bin - 1] ?? 0) + (counts[bin + 1] ?? 0)) : 0);
    const weight = weightOf(name);
    // One imaginary example, drawn from all rows, keeps a value that no example has from ruling a row out.
    const bits = own.map(
      (_, bin) =>
        weight * Math.log2(((near(own, bin) * data.rows) / near(everyone, bin) + 1) / (examples.length + 1)),
    );
    for (let row = 0; row < data.rows; row++) scores[row] += bits[binOf(row)];

    const usual = own.reduce((best, count, bin) => (count > own[best] ? bin : best), 0);
    const value = describe(examples.filter((row) => binOf(row) === usual));
    traits.push({
      feature: name,
      value,
      examples: own[usual],
      share: everyone[usual] / data.rows,
      bits: bits[usual],
    });
  }
  const typical = Float32Array.from(examples, (row) => scores[row]).sort()[(examples.length - 1) >> 1];
  scores.forEach((score, row) => (scores[row] = score / Math.max(1, typical)));
  const telling = traits
    .filter(({ bits }) => bits >= 0.5)
    .sort((a, b) => b.bits * b.examples - a.bits * a.examples);
  return { scores, traits: telling.slice(0, MOST_TRAITS) };
}
