import { expect, test } from 'vitest';
import { largest, meanAndDeviation, median, quantile, sumOf, totalOf } from '@shared/base/statistics';

test('sums and the largest value start from 0', () => {
  expect([totalOf([]), totalOf(Uint8Array.of(200, 100))]).toEqual([0, 300]);
  expect(sumOf(['a', 'bcd'], ({ length }) => length)).toBe(4);
  expect([largest([]), largest([2, 9, 4])]).toEqual([0, 9]);
});

test('a quantile is one of the values, which keep their order', () => {
  const values = Float64Array.of(100, 9, 20, 3);
  expect([0, 0.25, 0.9, 1].map((share) => quantile(values, share))).toEqual([3, 9, 100, 100]);
  expect(median(values)).toBe(20);
  expect([...values]).toEqual([100, 9, 20, 3]);
  expect([quantile(new Float64Array(), 0.5), median(new Float64Array())]).toEqual([undefined, NaN]);
});

test('the deviation divides by the number of values', () => {
  expect(meanAndDeviation(Float32Array.of(2, 4, 4, 4, 5, 5, 7, 9))).toEqual({ mean: 5, deviation: 2 });
});
