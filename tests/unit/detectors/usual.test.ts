import { expect, test } from 'vitest';
import { MEASURES, type MeasureName } from '@engine/detect/kit/measures';
import { SETTINGS, tailBits, USUAL, type Setting } from '@engine/detect/kit/usual';
import { seededRandom } from '@shared/base/random';
import { fitTail } from '../../benchmarks/fit-usual';

const pareto = (count: number, seed: number) => {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => 10 / (1 - random()));
};
const lists = (...all: number[][]) => all.map((values, network) => ({ network, values, share: 1 }));

test('the tail of a Pareto law of index 1 doubles with each bit', () => {
  const tail = fitTail(lists(pareto(20_000, 1), pareto(20_000, 2)), 1);
  tail.slice(0, 7).forEach((value, at) => expect(Math.log2(value / 10)).toBeCloseTo(at + 1, 0));
});

test('one large network does not define what is usual', () => {
  const small = Array.from({ length: 20 }, (_, seed) => pareto(100, seed));
  const [median] = fitTail(lists(new Array(4000).fill(1e6), ...small), 1);
  expect(median).toBeLessThan(100);
});

test('a tail ends where only one network is left in it', () => {
  expect(fitTail(lists(pareto(1000, 1), new Array(1000).fill(1)), 1)).toEqual([]);
});

test('what none of 1,200 rows reaches is worth 10 bits', () => {
  const none = new Array(600).fill(0);
  expect(fitTail(lists(none, none), 4)).toEqual(new Array(10).fill(4));
});

test('bits lie between the measured quantiles, and grow by one per doubling past them', () => {
  const shipped = USUAL.tails.web.calls;
  USUAL.tails.web.calls = [8, 16, 64];
  expect([7, 16, 32, 64, 256].map((calls) => tailBits('web', 'calls', calls))).toEqual([0, 2, 2.5, 3, 5]);
  USUAL.tails.web.calls = shipped;
});

test('every measure has a rising tail in every setting', () => {
  for (const setting of Object.keys(SETTINGS) as Setting[]) {
    for (const measure of Object.keys(MEASURES) as MeasureName[]) {
      const tail = USUAL.tails[setting][measure]!;
      expect(tail).toEqual(tail.toSorted((a, b) => a - b));
    }
  }
});
