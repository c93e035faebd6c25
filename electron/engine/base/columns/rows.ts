import { sumOf } from '@shared/base/statistics';
import { KeyIndex } from './key-index';
import { sortNumbers } from './sort';

/** Row numbers, ascending. For flows and conversations that is the order in which they began. */
export type Rows = Uint32Array;

export function allRows(count: number): Rows {
  const rows = new Uint32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}

export function selectRows(count: number, keep: (row: number) => unknown): Rows {
  const rows = new Uint32Array(count);
  let kept = 0;
  for (let row = 0; row < count; row++) if (keep(row)) rows[kept++] = row;
  // A copy, because a view would take its whole buffer along to another thread.
  return rows.slice(0, kept);
}

/** A column, or a function that stands for one. */
type Key = ArrayLike<number> | ((row: number) => number);
const reader = (key: Key): ((row: number) => number) => (typeof key === 'function' ? key : (row) => key[row]);

/** The sets of at least `least` rows that agree in one or two keys, in order of appearance. */
export function splitRows(rows: Rows, least: number, first: Key, second: Key = () => 0): Rows[] {
  if (rows.length < least) return [];
  const [a, b] = [reader(first), reader(second)];
  const index = new KeyIndex();
  const of = new Int32Array(rows.length);
  for (let at = 0; at < rows.length; at++) of[at] = index.add(a(rows[at]), b(rows[at]));
  // `next` counts each set's rows, and then points at its next free place.
  const next = new Uint32Array(index.size);
  for (let at = 0; at < rows.length; at++) next[of[at]]++;
  const sorted = new Uint32Array(rows.length);
  const sets: Rows[] = [];
  for (let set = 0, start = 0; set < next.length; set++) {
    const size = next[set];
    if (size >= least) sets.push(sorted.subarray(start, start + size));
    next[set] = start;
    start += size;
  }
  for (let at = 0; at < rows.length; at++) sorted[next[of[at]]++] = rows[at];
  return sets;
}

/** The rows of all sets, each once. */
export function joinRows(sets: readonly Rows[]): Rows {
  if (sets.length === 1) return sets[0];
  const rows = new Uint32Array(sumOf(sets, (set) => set.length));
  let filled = 0;
  for (const set of sets) {
    rows.set(set, filled);
    filled += set.length;
  }
  return uniqueRows(rows);
}

/** Sorts `rows` in place, and returns each once. */
export function uniqueRows(rows: Rows): Rows {
  sortNumbers(rows);
  const unique = new Uint32Array(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++)
    if (at === 0 || rows[at] !== rows[at - 1]) unique[count++] = rows[at];
  return count === rows.length ? unique : unique.slice(0, count);
}

export function sum(rows: Rows, key: Key): number {
  const value = reader(key);
  let total = 0;
  for (let at = 0; at < rows.length; at++) total += value(rows[at]);
  return total;
}

export function countRows(rows: Rows, test: (row: number) => unknown): number {
  return sum(rows, (row) => (test(row) ? 1 : 0));
}

export function valuesOf(rows: Rows, key: Key): Float64Array {
  const value = reader(key);
  const values = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) values[at] = value(rows[at]);
  return values;
}

/** The first row with the highest value. */
export function topRow(rows: Rows, key: Key): number {
  const value = reader(key);
  let best = rows[0];
  let highest = -Infinity;
  for (let at = 0; at < rows.length; at++) {
    const candidate = value(rows[at]);
    if (!(candidate > highest)) continue;
    best = rows[at];
    highest = candidate;
  }
  return best;
}

interface ValueCounts {
  /** How many distinct values there are. */
  distinct: number;
  /** The most frequent few, most frequent first. */
  commonest: number[];
}

export function tallyValues(rows: Rows, key: Key, few = 3): ValueCounts {
  const values = sortNumbers(valuesOf(rows, key));
  const top: { value: number; count: number }[] = [];
  let distinct = 0;
  for (let start = 0, end = 1; start < values.length; start = end++) {
    while (values[end] === values[start]) end++;
    distinct++;
    if (top.length === few && !(end - start > top[few - 1]?.count)) continue;
    top.push({ value: values[start], count: end - start });
    top.sort((a, b) => b.count - a.count).splice(few);
  }
  return { distinct, commonest: top.map(({ value }) => value) };
}

export function distinct(rows: Rows, key: Key): number {
  return rows.length < 2 ? rows.length : tallyValues(rows, key, 0).distinct;
}
