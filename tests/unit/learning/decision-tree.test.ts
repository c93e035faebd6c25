import { describe, expect, test } from 'vitest';
import { alignDataset } from '@engine/mining/align';
import { growTree, leavesOf, pathTo } from '@engine/mining/trees/decision-tree';
import { entropy, gainRatio, informationGain, pessimisticErrors } from '@engine/mining/trees/measures';
import { roundBetween } from '@engine/mining/trees/splits';
import { seededRandom } from '@shared/base/random';
import { datasetOf } from '../../support/datasets';

const OPTIONS = { criterion: 'ratio', prune: true, maxDepth: 40 } as const;
const range = (count) => Array.from({ length: count }, (_, at) => at);

function grow(data, classes: number[], options = {}) {
  const examples = {
    rows: Uint32Array.from(classes.keys()),
    classes: Int32Array.from(classes),
    weights: new Float32Array(classes.length).fill(1),
    classCount: Math.max(...classes) + 1,
  };
  return growTree(data, examples, { ...OPTIONS, ...options });
}

const predict = (tree, data) => [...leavesOf(tree, data)].map((leaf) => tree[leaf].label);

describe('measures', () => {
  test('nine and five, split three ways', () => {
    const branches = [
      [2, 3],
      [4, 0],
      [3, 2],
    ];
    expect(entropy([9, 5])).toBeCloseTo(0.9403, 4);
    expect(informationGain(branches)).toBeCloseTo(0.2467, 4);
    expect(gainRatio(branches)).toBeCloseTo(0.1564, 4);
  });

  test('a flawless leaf of n rows is expected to err at the rate p with (1 - p)^n = 0.25', () => {
    expect(pessimisticErrors(1, 0)).toBeCloseTo(0.75, 6);
    expect(pessimisticErrors(6, 0) / 6).toBeCloseTo(0.206, 3);
    expect(pessimisticErrors(9, 0) / 9).toBeCloseTo(0.143, 3);
    // The exact binomial bound is 0.160.
    expect(pessimisticErrors(16, 1) / 16).toBeCloseTo(0.16, 1);
  });

  test.each([
    [3, 4, 3],
    [120, 9000, 1000],
    [0.31, 0.49, 0.4],
    [-Infinity, 5, 0],
    [-Infinity, 0, -1],
  ])('between %d and %d lies %d', (low, high, short) => expect(roundBetween(low, high)).toBe(short));
});

describe('growing', () => {
  test('the root is the cut that trying every one finds', () => {
    for (const seed of range(20)) {
      const random = seededRandom(seed);
      const x = range(200).map(() => Math.floor(random() * (seed % 2 ? 30 : 1e5)));
      const classes = x.map((value) =>
        random() < 0.15 ? Math.floor(random() * 3) : +(value > x[0] / 2 + x[1] / 2),
      );
      const tally = (keeps) =>
        range(3).map((label) => x.filter((value, row) => keeps(value) && classes[row] === label).length);
      const best = Math.max(
        ...x.map((cut) => informationGain([tally((v) => v > cut), tally((v) => v <= cut)]) || 0),
      );
      const [root] = grow(datasetOf({ x }), classes, { maxDepth: 1, prune: false });
      expect(root.fork!.gain).toBeCloseTo(best, 9);
    }
  });

  test('gain takes the even split, gain ratio the clean one', () => {
    const classes = range(400).map((row) => +(row < 200));
    const data = datasetOf({
      even: range(400).map((row) => +(row < 160 || row >= 360)),
      clean: range(400).map((row) => +(row < 85)),
      weak: range(400).map((row) => +(row < 120 || row >= 320)),
    });
    expect(grow(data, classes, { criterion: 'gain', prune: false })[0].fork!.test.column).toBe(0);
    expect(grow(data, classes, { prune: false })[0].fork!.test.column).toBe(1);
  });

  test('can tell the first class apart before the others from each other', () => {
    const classes = range(300).map((row) => (row < 20 ? 0 : row < 160 ? 1 : 2));
    const data = datasetOf({
      kind: range(300).map((row) => +(row >= 160)),
      odd: range(300).map((row) => +(row >= 20)),
    });
    const firstQuestion = (options) =>
      grow(data, classes, { criterion: 'gain', ...options })[0].fork!.test.column;
    expect([firstQuestion({}), firstQuestion({ firstClassApart: true })]).toEqual([0, 1]);
    expect(predict(grow(data, classes, { firstClassApart: true }), data)).toEqual(classes);
  });

  test('learns a rule of categories and numbers, and leaves noise and row ids alone', () => {
    const random = seededRandom(1);
    const port = range(2000).map(() => ['22', '23', '80', '443', '53'][Math.floor(random() * 5)]);
    const bytes = range(2000).map(() => Math.floor(random() * 1000));
    const truth = port.map((value, row) => +(['22', '23'].includes(value) && bytes[row] < 300));
    const data = datasetOf({ port, bytes, noise: range(2000).map(random), id: range(2000).map(String) });
    const tree = grow(
      data,
      truth.map((label) => (random() < 0.03 ? 1 - label : label)),
    );
    expect(tree).toHaveLength(5);
    expect(predict(tree, data).filter((label, row) => label !== truth[row]).length).toBeLessThan(5);
    const leaf = tree.findIndex(({ fork, label }) => !fork && label === 1);
    expect(pathTo(tree, leaf)).toHaveLength(2);
  });

  test('pruning removes a split that changes no answer', () => {
    const x = range(400).map((row) => +(row < 200));
    const classes = range(400).map((row) => +(row < 60));
    expect(grow(datasetOf({ x }), classes, { prune: false })).toHaveLength(3);
    expect(grow(datasetOf({ x }), classes)).toHaveLength(1);
  });

  test('a missing number can be told from all others', () => {
    const data = datasetOf({ x: range(60).map((row) => (row < 20 ? NaN : row - 40)) });
    const classes = range(60).map((row) => +(row < 20));
    expect(predict(grow(data, classes), data)).toEqual(classes);
  });

  test('on other data, columns go by name and an unknown category with the majority', () => {
    const data = datasetOf({
      n: range(60).map(() => 1),
      kind: range(60).map((row) => (row < 50 ? '1' : '2')),
    });
    const tree = grow(
      data,
      range(60).map((row) => +(row < 50)),
    );
    const other = alignDataset(datasetOf({ extra: [0, 0, 0], kind: [2, 7, 1], n: ['1', '', 'x'] }), data);
    expect(predict(tree, other)).toEqual([0, 1, 1]);
    expect([...other.numeric[0].values]).toEqual([1, NaN, NaN]);
  });
});
