/** The rows of `keys` in ascending order, ties in row order; null if they are in that order already. */
export function orderOf(keys: Float64Array): Uint32Array | null {
  let bounds = [0];
  for (let row = 1; row < keys.length; row++) if (keys[row] < keys[row - 1]) bounds.push(row);
  if (bounds.length === 1) return null;
  bounds.push(keys.length);

  // Traffic is nearly in order, so merging its ascending runs takes few passes.
  let from: Run = { keys: keys.slice(), rows: new Uint32Array(keys.length) };
  let to: Run = { keys: new Float64Array(keys.length), rows: new Uint32Array(keys.length) };
  for (let row = 0; row < keys.length; row++) from.rows[row] = row;
  while (bounds.length > 2) {
    const merged = [0];
    for (let run = 0; run + 1 < bounds.length; run += 2) {
      const end = bounds[run + 2] ?? bounds[run + 1];
      merge(from, to, bounds[run], bounds[run + 1], end);
      merged.push(end);
    }
    [from, to, bounds] = [to, from, merged];
  }
  return from.rows;
}

interface Run {
  keys: Float64Array;
  rows: Uint32Array;
}

function merge({ keys, rows }: Run, to: Run, start: number, middle: number, end: number): void {
  for (let left = start, right = middle, at = start; at < end; at++) {
    const next = right === end || (left < middle && keys[left] <= keys[right]) ? left++ : right++;
    to.keys[at] = keys[next];
    to.rows[at] = rows[next];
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
