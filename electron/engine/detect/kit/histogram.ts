import { totalOf } from '@shared/base/statistics';
import type { Unit } from '@shared/base/units';
import type { Comparison, Histogram } from '@shared/findings/finding';

const BINS = 32;
/** Fewer values than this show nothing of what is usual. */
const FEWEST_COMPARED = 5;

/** Equal bins from the lowest value to the highest, on a linear or a logarithmic axis. NaN is left out. */
export function histogramOf(
  values: ArrayLike<number>,
  scale: 'linear' | 'log',
  ...included: number[]
): Histogram {
  const floor = scale === 'log' ? Number.MIN_VALUE : -Number.MAX_VALUE;
  const onAxis = included.filter((value) => value >= floor);
  let [low, high] = [Math.min(...onAxis), Math.max(...onAxis)];
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value < low && value >= floor) low = value;
    if (value > high && value < Infinity) high = value;
  }
  if (low === Infinity) low = 1;
  if (high <= low) high = low + Math.max(1, Math.abs(low));
  const [toAxis, fromAxis] = scale === 'log' ? [Math.log, Math.exp] : [Number, Number];
  const [origin, width] = [toAxis(low), (toAxis(high) - toAxis(low)) / BINS];
  const counts = new Array<number>(BINS).fill(0);
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value <= low) counts[0]++;
    else if (value > low) counts[Math.min(BINS - 1, Math.floor((toAxis(value) - origin) / width))]++;
  }
  const edges = Array.from({ length: BINS + 1 }, (_, bin) => fromAxis(origin + bin * width));
  return { edges: edges.with(0, low).with(BINS, high), counts };
}

export type Compare = (value: number) => Comparison | null;

/**
 * Draws any value against one population, whose histogram is made once and only if it is needed. Counts start at 1,
 * in a bin that also holds the zeros.
 */
export function comparer(
  measure: string,
  population: string,
  unit: Unit,
  values: () => ArrayLike<number>,
): Compare {
  let shared: Histogram | undefined;
  return (value) => {
    shared ??= histogramOf(values(), 'log', value, unit === 'count' ? 1 : value);
    if (totalOf(shared.counts) < FEWEST_COMPARED) return null;
    const edges = [...shared.edges];
    const counts = [...shared.counts];
    // A group can outdo every single member of the population; empty bins lead up to it.
    const step = edges[1] / edges[0];
    for (let edge = edges[BINS]; edge < value && edges.length <= 4 * BINS; counts.push(0))
      edges.push((edge *= step));
    if (edges[edges.length - 1] < value) edges[edges.length - 1] = value;
    return { measure, population, unit, scale: 'log', value: Math.max(value, edges[0]), edges, counts };
  };
}
