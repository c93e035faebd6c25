import { expect, test } from 'vitest';
import { isolationCredits, meanPathLength, scoreForest } from '@engine/mining/outliers/isolation-forest';
import { sampleReference } from '@engine/mining/reference';
import { seededRandom } from '@shared/base/random';
import { blobs, datasetOf } from '../../support/datasets';

test('the mean path length has its known values', () => {
  expect([1, 2].map(meanPathLength)).toEqual([0, 1]);
  expect(meanPathLength(256)).toBeCloseTo(10.2448, 3);
});

test('one odd row among identical ones is cut off at once', () => {
  const data = datasetOf({ x: [...Array(255).fill(1), 9], constant: Array(256).fill(4) });
  const { scores } = scoreForest(sampleReference(data), data);
  expect(scores[255]).toBeCloseTo(2 ** (-1 / meanPathLength(256)), 4);
  expect(scores[0]).toBeCloseTo(2 ** (-(1 + meanPathLength(255)) / meanPathLength(256)), 4);
});

test('scores agree with the expectation of naive random cuts', () => {
  const data = { ...blobs(255, 1), categorical: [] };
  const rows = Array.from({ length: data.rows }, (_, row) =>
    data.numeric.map(({ values }) => Math.log1p(values[row])),
  );
  const random = seededRandom(9);
  const pathLength = (own: number[], others: number[][], depth: number): number => {
    if (depth === 8 || others.length <= 1) return depth + meanPathLength(others.length);
    const axis = Math.floor(2 * random());
    const values = others.map((row) => row[axis]);
    const cut = Math.min(...values) + random() * (Math.max(...values) - Math.min(...values));
    return pathLength(
      own,
      others.filter((row) => row[axis] > cut === own[axis] > cut),
      depth + 1,
    );
  };
  const { scores } = scoreForest(sampleReference(data), data);
  for (let row = 254; row >= 0; row -= 9) {
    let sum = 0;
    for (let tree = 0; tree < 300; tree++) sum += pathLength(rows[row], rows, 0);
    expect(Math.abs(scores[row] - 2 ** (-sum / 300 / meanPathLength(255)))).toBeLessThan(0.05);
  }
});

test('another table is matched by names and labels, and the odd column gets the credit', () => {
  const other = datasetOf({ kind: ['never seen', 'a'], y: [3, 3], x: [3, 3], extra: [1, 2] });
  const { scores, forest } = scoreForest(sampleReference(blobs(900, 2)), other);
  expect(scores[0]).toBeGreaterThan(scores[1] + 0.05);
  const [kind, x, y] = isolationCredits(forest, other, 0);
  expect(kind).toBeGreaterThan(Math.max(x, y));
});
