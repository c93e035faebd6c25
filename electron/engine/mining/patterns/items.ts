/** An attribute of rows, read on demand so that no column is copied. */
export interface Field {
  name: string;
  /** Numbers fall into bins; categories are codes. */
  kind: 'category' | 'whole' | 'real';
  /** NaN where the row has none. */
  valueAt: (row: number) => number;
  /** Where the value follows from a column of codes, from -1 to below `count`. Each code is then looked at once. */
  coded?: { codes: ArrayLike<number>; count: number };
}

/** A value, or a range of values, of one field. */
export interface Item<Of extends Field = Field> {
  field: Of;
  low: number;
  high: number;
  withoutHigh?: boolean;
}

/** Bins grow fourfold from here. Their edges are exact in binary, so a filter's text means just the same. */
const FIRST_EDGE = 1 / 16;
const GROWTH = 4;

/** The lowest value of the item that holds `value`, which identifies that item within its field. */
export function lowOf({ kind }: Field, value: number): number {
  if (kind === 'category') return value;
  if (!Number.isFinite(value)) return NaN;
  let edge = FIRST_EDGE;
  if (value < 0) {
    while (-edge > value) edge *= GROWTH;
    return -edge;
  }
  if (value < edge) return 0;
  while (edge * GROWTH <= value) edge *= GROWTH;
  return edge;
}

export function itemAt<Of extends Field>(field: Of, low: number): Item<Of> {
  if (field.kind === 'category') return { field, low, high: low };
  const next = low === 0 ? FIRST_EDGE : low > 0 ? low * GROWTH : low === -FIRST_EDGE ? 0 : low / GROWTH;
  return field.kind === 'whole' && (low === 0 || low >= 1)
    ? { field, low, high: Math.ceil(next) - 1 }
    : { field, low, high: next, withoutHigh: true };
}

export function isWithin({ low, high, withoutHigh }: Item, value: number): boolean {
  return value >= low && (withoutHigh ? value < high : value <= high);
}

export function hasAll(items: readonly Item[], row: number): boolean {
  for (let at = 0; at < items.length; at++)
    if (!isWithin(items[at], items[at].field.valueAt(row))) return false;
  return true;
}

/** Up to so many, a quick pass for each pattern costs less than one slow pass for all. */
const FEW_PATTERNS = 16;
const [YES, NO] = [1, 2];

/** Puts the rows whose value passes at the front of `into`, which may be `rows` itself, and counts them. */
function sift(
  rows: Uint32Array,
  { coded, valueAt }: Field,
  passes: (value: number) => boolean,
  into: Uint32Array,
): number {
  let kept = 0;
  if (!coded) {
    for (let at = 0; at < rows.length; at++) if (passes(valueAt(rows[at]))) into[kept++] = rows[at];
    return kept;
  }
  const { codes } = coded;
  const answers = new Uint8Array(coded.count + 1);
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    const answer = (answers[codes[row] + 1] ||= passes(valueAt(row)) ? YES : NO);
    // Written either way, since a branch here would be guessed wrong half of the time.
    into[kept] = row;
    kept += answer & YES;
  }
  return kept;
}

/** The rows that have all the items, in their order. */
export function rowsWith(rows: Uint32Array, items: readonly Item[]): Uint32Array {
  const into = new Uint32Array(rows.length);
  // The items with the most codes to choose from tend to leave the fewest rows for the others.
  return items
    .toSorted((a, b) => (b.field.coded?.count ?? 0) - (a.field.coded?.count ?? 0))
    .reduce(
      (left, item) =>
        into.subarray(
          0,
          sift(left, item.field, (value) => isWithin(item, value), into),
        ),
      rows,
    );
}

/** The rows that have all the items and those that do not, both in their order. */
export function partitionRows(rows: Uint32Array, items: readonly Item[]): [Uint32Array, Uint32Array] {
  const having = rowsWith(rows, items);
  const rest = new Uint32Array(rows.length - having.length);
  for (let at = 0, next = 0; at - next < rest.length; at++) {
    if (next < having.length && rows[at] === having[next]) next++;
    else rest[at - next] = rows[at];
  }
  return [having, rest];
}

/** Whether all the rows have one and the same code, which is the quickest way to know that they share a value. */
export function haveOneCode(rows: Uint32Array, { coded }: Field): boolean {
  if (!coded) return false;
  const { codes } = coded;
  const first = codes[rows[0]];
  for (let at = 1; at < rows.length; at++) if (codes[rows[at]] !== first) return false;
  return true;
}

/** Per pattern, how many of the rows have all its items. A row is tried only on those whose first category it has. */
export function countMatches(patterns: readonly Item[][], rows: Uint32Array): number[] {
  const counts = patterns.map(() => 0);
  const byLead = new Map<Field | undefined, Map<number, number[]>>();
  patterns.forEach((items, place) => {
    const lead = items.find(({ field }) => field.kind === 'category');
    const byValue = byLead.get(lead?.field) ?? new Map<number, number[]>();
    byLead.set(lead?.field, byValue.set(lead?.low ?? 0, [...(byValue.get(lead?.low ?? 0) ?? []), place]));
  });
  const into = new Uint32Array(rows.length);
  for (const [field, byValue] of byLead) {
    const tried = field
      ? into.subarray(
          0,
          sift(rows, field, (value) => byValue.has(value), into),
        )
      : rows;
    const lists = [...byValue.values()].flat();
    if (lists.length <= FEW_PATTERNS) {
      for (const place of lists) counts[place] = rowsWith(tried, patterns[place]).length;
      continue;
    }
    for (let at = 0; at < tried.length; at++) {
      const places = byValue.get(field ? field.valueAt(tried[at]) : 0) ?? [];
      for (const place of places) if (hasAll(patterns[place], tried[at])) counts[place]++;
    }
  }
  return counts;
}
