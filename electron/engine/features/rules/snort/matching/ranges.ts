import { firstPassing } from '../../../../base/columns/order';

/** Whole numbers from `start` up to but without `end`. */
export interface Range {
  start: number;
  end: number;
}

/** Ascending, and apart from each other. The functions below take and give such lists. */
export function union(ranges: Range[]): Range[] {
  const joined: Range[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else if (start < end) joined.push({ start, end });
  }
  return joined;
}

export function complement(ranges: Range[], whole: Range): Range[] {
  const starts = [whole.start, ...ranges.map(({ end }) => end)];
  return union(starts.map((start, at) => ({ start, end: ranges[at]?.start ?? whole.end })));
}

export function includes(ranges: Range[], value: number): boolean {
  if (ranges.length === 1) return value >= ranges[0].start && value < ranges[0].end;
  const at = firstPassing(0, ranges.length, (place) => ranges[place].end > value);
  return at < ranges.length && ranges[at].start <= value;
}
