import { largest } from '../base/statistics';

/** One path for a row of equal bars. A bar of any value above zero stays visible. */
export function barsPath(
  values: readonly number[],
  width: number,
  height: number,
  heightOf: (value: number) => number,
): string {
  const step = width / values.length;
  const bar = (step >= 3 ? step - 1 : step).toFixed(2);
  return values
    .map((value, at) =>
      value > 0
        ? `M${(at * step).toFixed(2)},${height}v-${Math.max(1.5, heightOf(value)).toFixed(1)}h${bar}V${height}z`
        : '',
    )
    .join('');
}

/** Heights on a logarithmic scale, so that the few in the tail show beside the many. */
export function logHeights(counts: readonly number[], height: number): (count: number) => number {
  const top = Math.log1p(largest(counts)) || 1;
  return (count) => (height * Math.log1p(count)) / top;
}
