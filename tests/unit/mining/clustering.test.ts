import { describe, expect, test } from 'vitest';
import { assignPrototypes, centresOf, fitPrototypes } from '@engine/mining/clusters/k-prototypes';
import { snnClusters, snnGraph } from '@engine/mining/clusters/snn';
import type { Points } from '@engine/mining/distance/collapse';
import { placeRows } from '@engine/mining/distance/space';
import { seededRandom } from '@shared/base/random';
import { blobs, bruteNeighbours, datasetOf } from '../../support/datasets';

function plainPoints(values: number[], dimensions = 1, weights?: number[]): Points {
  const count = values.length / dimensions;
  const coordinates = Float64Array.from(values);
  return {
    count,
    dimensions,
    categories: 0,
    coordinates,
    weights: Float64Array.from(weights ?? Array(count).fill(1)),
  };
}

const snn = (points: Points, k: number, eps: number, minPoints: number, reach?: number) => [
  ...snnClusters(snnGraph(points, k, reach), points.weights, eps, minPoints),
];

function naiveSnn(lists: number[][], eps: number, minPoints: number) {
  const similarity = (p: number, q: number) =>
    lists[p].includes(q) && lists[q].includes(p) ? lists[p].filter((r) => lists[q].includes(r)).length : 0;
  const linked = lists.map((list, p) => list.filter((q) => similarity(p, q) >= eps));
  const isCore = (p: number) => linked[p].length >= minPoints;
  const labels = lists.map(() => -1);
  const spread = (p: number, label: number) => {
    if (!isCore(p) || labels[p] >= 0) return;
    labels[p] = label;
    for (const q of linked[p]) spread(q, label);
  };
  lists.forEach((_, p) => spread(p, Math.max(...labels) + 1));
  return labels.map((label, p) => {
    const [closest] = linked[p].filter(isCore).sort((a, b) => similarity(p, b) - similarity(p, a));
    return isCore(p) || closest === undefined ? label : labels[closest];
  });
}

describe('SNN', () => {
  test('gives the worked clusters, and leaves noise as noise', () => {
    expect(snn(plainPoints([0, 1, 2, 3, 50, 100, 101, 102, 103]), 3, 2, 3)).toEqual([
      0, 0, 0, 0, -1, 1, 1, 1, 1,
    ]);
  });

  test.each([
    [6, 3, 3],
    [12, 7, 6],
    [20, 13, 9],
  ])('agrees with a naive SNN at k %i, Eps %i, MinPts %i', (k, eps, minPoints) => {
    const random = seededRandom(k);
    const points = plainPoints(
      Array.from({ length: 600 }, (_, at) => (at % 3) * 1.5 + random() + random()),
      2,
    );
    const graph = snnGraph(points, k);
    const lists = Array.from({ length: points.count }, (_, p) => [
      ...graph.lists.subarray(p * k, (p + 1) * k),
    ]);
    const expected = naiveSnn(lists, eps, minPoints);
    expect(new Set(expected).size).toBeGreaterThan(3);
    expect(snn(points, k, eps, minPoints)).toEqual(expected);
  });

  test('agrees with a naive SNN on exact neighbours for small inputs', () => {
    for (let seed = 0; seed < 30; seed++) {
      const random = seededRandom(seed);
      const points = plainPoints(
        Array.from({ length: 120 }, () => random() ** 3),
        2,
      );
      const lists = Array.from({ length: 60 }, (_, p) =>
        bruteNeighbours(points, p)
          .slice(0, 6)
          .map(({ other }) => other),
      );
      expect(snn(points, 6, 3, 3)).toEqual(naiveSnn(lists, 3, 3));
    }
  });

  test('makes a cluster of a lone point with many duplicates', () => {
    const points = plainPoints([0, 1, 2, 3, 50], 1, [1, 1, 1, 1, 40]);
    expect(snn(points, 3, 2, 3)).toEqual([0, 0, 0, 0, 1]);
  });

  test('keeps groups of few points whole, and apart beyond the reach', () => {
    const points = plainPoints([0, 1, 50, 51], 1, [9, 9, 9, 9]);
    expect(snn(points, 20, 7, 10, 100)).toEqual([0, 0, 1, 1]);
  });
});

describe('k-prototypes', () => {
  test('centres are weighted means and modes', () => {
    const points = { ...plainPoints([7, 0, 8, 3, 8, 6], 2, [3, 1, 1]), categories: 1 };
    const { coordinates, weights } = centresOf(points, Int32Array.of(0, 0, 0), 1);
    expect([coordinates[0], weights[0]]).toEqual([7, 5]);
    expect(coordinates[1]).toBeCloseTo(9 / 5);
  });

  test('assigns every row to its nearest centre, and finds the blobs', () => {
    const data = blobs(600, 1);
    const prototypes = fitPrototypes(data, 3, { linear: true });
    const assigned = assignPrototypes(prototypes, data);
    const rows = placeRows(prototypes.space, data, [...assigned.keys()], 1 / 16);
    assigned.forEach((centre, row) =>
      expect(centre).toBe(bruteNeighbours(prototypes.centres, row, rows)[0].other),
    );
    const centreOfBlob = [0, 1, 2].map((blob) => assigned.filter((_, row) => row % 3 === blob).sort()[100]);
    expect(new Set(centreOfBlob).size).toBe(3);
    expect(assigned.filter((centre, row) => centre === centreOfBlob[row % 3]).length).toBeGreaterThan(570);
  });

  test('has no more centres than distinct rows, and matches another table by its labels', () => {
    const prototypes = fitPrototypes(datasetOf({ kind: ['a', 'b', 'a', 'b'] }), 5);
    const [a, b] = assignPrototypes(prototypes, datasetOf({ kind: ['a', 'b'] }));
    expect(prototypes.centres.count).toBe(2);
    expect([...assignPrototypes(prototypes, datasetOf({ kind: ['b', 'a'] }))]).toEqual([b, a]);
    expect(a).not.toBe(b);
  });
});
