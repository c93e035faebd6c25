export function totalOf(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total;
}

export function sumOf<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

/** Never below 0. Unlike `Math.max`, it takes any number of values. */
export function largest(values: readonly number[]): number {
  return values.reduce((most, value) => Math.max(most, value), 0);
}

/** The deviation is that of the values themselves, not an estimate for a population behind them. */
export function meanAndDeviation(values: Float32Array): { mean: number; deviation: number } {
  const mean = totalOf(values) / values.length;
  const squares = values.reduce((total, value) => total + (value - mean) ** 2, 0);
  return { mean, deviation: Math.sqrt(squares / values.length) };
}

/** The value with `share` of the values before it, never one between two; undefined if there are none. */
export function quantile(values: Float32Array | Float64Array, share: number): number | undefined {
  return values.toSorted()[Math.min(values.length - 1, Math.floor(share * values.length))];
}

/** The higher of the two middle values, where there are two; NaN if there are none. */
export function median(values: Float32Array | Float64Array): number {
  return quantile(values, 0.5) ?? NaN;
}
