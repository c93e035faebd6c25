import { quantile } from '@shared/base/statistics';
import { sampleRows } from '../base/columns/sampling';
import {
  columnNamed,
  countLevels,
  keyOfLevel,
  type CategoricalColumn,
  type Dataset,
  type NumericColumn,
} from './dataset';

export interface CountedColumn extends CategoricalColumn {
  keys: Uint32Array;
  /** Per code, how many of all the rows carry it, sampled or not. */
  counts: Float64Array;
}

/**
 * What a dataset is like: a uniform sample of its rows, and how often each category occurs. Outlier
 * methods are fitted to it. It is small, can be saved, and depends on no dictionary.
 */
export interface Reference extends Dataset {
  /** The number of rows that the sample stands for. */
  population: number;
  categorical: CountedColumn[];
}

export const SAMPLE_ROWS = 5000;
/** Rarer values than one in so many are not told from unseen ones, which bounds the size of a reference. */
const RAREST = 65536;

function countedColumn(name: string, sampledKeys: Uint32Array, counts: Map<number, number>): CountedColumn {
  const codeOfKey = new Map<number, number>();
  for (const key of sampledKeys) if (!counts.has(key)) counts.set(key, 1);
  for (const key of counts.keys()) codeOfKey.set(key, codeOfKey.size);
  return {
    name,
    codes: sampledKeys.map((key) => codeOfKey.get(key) ?? 0),
    levels: counts.size,
    keys: Uint32Array.from(counts.keys()),
    counts: Float64Array.from(counts.values()),
  };
}

export function pickValues({ values }: NumericColumn, rows: Uint32Array): Float32Array {
  const picked = new Float32Array(rows.length);
  for (let at = 0; at < rows.length; at++) picked[at] = values[rows[at]];
  return picked;
}

function pickKeys(column: CategoricalColumn, rows: Uint32Array): Uint32Array {
  return rows.map((row) => keyOfLevel(column, column.codes[row]));
}

export function sampleReference(data: Dataset, size = SAMPLE_ROWS): Reference {
  const rows = sampleRows(data.rows, size);
  return {
    population: data.rows,
    rows: rows.length,
    numeric: data.numeric.map((column) => ({ ...column, values: pickValues(column, rows) })),
    categorical: data.categorical.map((column) => {
      const all = countLevels(column);
      const counts = new Map<number, number>();
      for (let code = 0; code < all.length; code++) {
        if (all[code] * RAREST >= data.rows && all[code] > 0) counts.set(keyOfLevel(column, code), all[code]);
      }
      return countedColumn(column.name, pickKeys(column, rows), counts);
    }),
  };
}

/** The reference with only those columns that `data` has too. */
export function sharedColumns(reference: Reference, data: Dataset): Reference {
  const alsoIn = (others: { name: string }[]) => (column: { name: string }) =>
    others.some(({ name }) => name === column.name);
  return {
    ...reference,
    numeric: reference.numeric.filter(alsoIn(data.numeric)),
    categorical: reference.categorical.filter(alsoIn(data.categorical)),
  };
}

/** One reference for the rows of both, on the columns that they share. */
export function mergeReferences(earlier: Reference, later: Reference): Reference {
  const population = earlier.population + later.population;
  const fromEarlier = sampleRows(earlier.rows, Math.round((SAMPLE_ROWS * earlier.population) / population));
  const fromLater = sampleRows(later.rows, SAMPLE_ROWS - fromEarlier.length);
  const { numeric, categorical } = sharedColumns(earlier, later);
  return {
    population,
    rows: fromEarlier.length + fromLater.length,
    numeric: numeric.map((column) => ({
      ...column,
      values: Float32Array.from([
        ...pickValues(column, fromEarlier),
        ...pickValues(columnNamed(later.numeric, column.name), fromLater),
      ]),
    })),
    categorical: categorical.map((column) => {
      const other = columnNamed(later.categorical, column.name);
      const counts = countsByKey(column);
      other.keys.forEach((key, code) => counts.set(key, (counts.get(key) ?? 0) + other.counts[code]));
      for (const [key, count] of counts) if (count * RAREST < population) counts.delete(key);
      const keys = Uint32Array.from([...pickKeys(column, fromEarlier), ...pickKeys(other, fromLater)]);
      return countedColumn(column.name, keys, counts);
    }),
  };
}

export function countsByKey({ keys, counts }: CountedColumn): Map<number, number> {
  const byKey = new Map<number, number>();
  for (let code = 0; code < keys.length; code++) byKey.set(keys[code], counts[code]);
  return byKey;
}

/** MINDS' inverse document frequency of a value that `count` rows carry. */
export function rarityOf(count: number, population: number): number {
  return Math.log(Math.min(RAREST, population / Math.max(1, count)));
}

/** The middle of the values that are not missing, or 0. */
export function knownMedian(values: Float32Array): number {
  return quantile(values.filter(Number.isFinite), 0.5) ?? 0;
}
