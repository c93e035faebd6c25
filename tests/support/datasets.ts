import type { Dataset } from '@engine/mining/dataset';
import type { Points } from '@engine/mining/distance/collapse';
import { seededRandom } from '@shared/base/random';

/** Columns of numbers are numeric, and columns of text categorical. */
export function datasetOf(columns: Record<string, number[] | string[]>): Dataset {
  const data: Dataset = { rows: Object.values(columns)[0].length, numeric: [], categorical: [] };
  for (const [name, cells] of Object.entries(columns)) {
    if (typeof cells[0] === 'number') {
      data.numeric.push({ name, values: Float32Array.from(cells as number[]) });
      continue;
    }
    const labels = [...new Set(cells as string[])];
    const codes = Uint32Array.from(cells as string[], (cell) => labels.indexOf(cell));
    data.categorical.push({ name, codes, levels: labels.length, labels });
  }
  return data;
}

/** Three overlapping blobs, each with a favourite category. */
export function blobs(rows: number, seed: number): Dataset {
  const random = seededRandom(seed);
  const column = <Cell>(cell: (blob: number) => Cell) =>
    Array.from({ length: rows }, (_, row) => cell(row % 3));
  return datasetOf({
    x: column((blob) => 4 * blob + 3 * (random() + random())),
    y: column((blob) => (blob === 1 ? 5 : 0) + 3 * (random() + random())),
    kind: column((blob) => 'abcde'[random() < 0.8 ? blob : Math.floor(5 * random())]),
  });
}

/** Every other point with its distance, nearest first, by comparing them all. */
export function bruteNeighbours(points: Points, point: number, queries = points.coordinates) {
  const { count, dimensions, categories, coordinates } = points;
  const found: { other: number; distance: number }[] = [];
  for (let other = 0; other < count; other++) {
    let distance = 0;
    for (let axis = 0; axis < dimensions; axis++) {
      const [a, b] = [queries[point * dimensions + axis], coordinates[other * dimensions + axis]];
      if (a !== b) distance += axis < categories ? a * b : (a - b) ** 2;
    }
    if (distance > 0) found.push({ other, distance });
  }
  return found.sort((a, b) => a.distance - b.distance);
}
