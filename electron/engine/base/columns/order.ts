import { allRows } from './rows';

/** The rows of `keys` in ascending order, ties in row order; null if they are in that order already. */
export function orderOf(keys: Float64Array): Uint32Array | null {
  let bounds = [0];
  for (let row = 1; row < keys.length; row++) if (keys[row] < keys[row - 1]) bounds.push(row);
  if (bounds.length === 1) return null;
  bounds.push(keys.length);

  // Traffic is nearly in order, so neighbouring runs overlap little, and only that part is moved.
  const sorted: Run = { keys: keys.slice(), rows: allRows(keys.length) };
  const spare: Run = { keys: new Float64Array(keys.length), rows: new Uint32Array(keys.length) };
  while (bounds.length > 2) {
    const merged = [0];
    for (let run = 0; run + 1 < bounds.length; run += 2) {
      const end = run + 2 < bounds.length ? bounds[run + 2] : bounds[run + 1];
      merge(sorted, spare, bounds[run], bounds[run + 1], end);
      merged.push(end);
    }
    bounds = merged;
  }
  return sorted.rows;
}

interface Run {
  keys: Float64Array;
  rows: Uint32Array;
}

/** In place, from the back. */
function merge({ keys, rows }: Run, spare: Run, start: number, middle: number, end: number): void {
  const { keys: spareKeys, rows: spareRows } = spare;
  let moved = 0;
  for (; middle + moved < end && keys[middle + moved] < keys[middle - 1]; moved++) {
    spareKeys[moved] = keys[middle + moved];
    spareRows[moved] = rows[middle + moved];
  }
  for (let left = middle - 1; moved > 0;) {
    const at = left + moved;
    if (left >= start && keys[left] > spareKeys[moved - 1]) {
      keys[at] = keys[left];
      rows[at] = rows[left--];
    } else {
      keys[at] = spareKeys[--moved];
      rows[at] = spareRows[moved];
    }
  }
}

/** The first position from `low` up to `high` that passes a test which all later ones pass too. */
export function firstPassing(low: number, high: number, passes: (position: number) => boolean): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
