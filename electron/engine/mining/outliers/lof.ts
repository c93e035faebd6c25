/** The local outlier factor against a sample, as in MINDS, with feature bagging. */
import { sharedColumn } from '@shared/base/memory';

import type { Dataset } from '../dataset';
import { collapse, pointsOf, type Grid, type Points } from '../distance/collapse';
import { distanceTerm, indexPoints, NeighbourSearch, type NeighbourIndex } from '../distance/neighbours';
import { buildSpace, placeRows, type Space, type SpaceOptions } from '../distance/space';
import { sharedColumns, type Reference } from '../reference';
import { NeighbourhoodFinder, type Neighbourhoods } from './neighbourhoods';

export interface LofOptions extends SpaceOptions {
  k?: number;
  /** Of feature bagging. One round is plain LOF on all axes. */
  rounds?: number;
  /** The least mean reachability, so that a crowd of near-duplicates is not infinitely dense. */
  floor?: number;
  /** The rows being scored are those that were sampled, so none may count as its own neighbour. */
  ownSample?: boolean;
  grid?: Grid;
}

export interface LofModel {
  space: Space;
  step: number;
  k: number;
  /** The sample, collapsed. */
  points: Points;
  index: NeighbourIndex;
}

const K = 15;
const ROUNDS = 10;
const FLOOR = 0.1;
const BATCH_POINTS = 1024;

/** Per point of the sample and round, at point · rounds + round. */
interface Densities {
  /** Per point only. */
  weights: Float64Array;
  /** The distance to the k-th neighbour. */
  reach: Float64Array;
  density: Float64Array;
}

/**
 * Per point and round: its mean reachability, and the mean density of its neighbours. A neighbour counts by its
 * weight, and so does the point's twin, less the `own` copies that are the point itself.
 */
function meansAround(
  around: Neighbourhoods,
  { weights, reach, density }: Densities,
  own: number,
  floor: number,
): [Float64Array, Float64Array] {
  const { count, rounds, size, twins, lengths, members, distances } = around;
  const reachabilities = new Float64Array(count * rounds);
  const densities = new Float64Array(count * rounds);
  for (let point = 0; point < count; point++) {
    const twin = Math.max(0, twins[point]);
    const copies = twins[point] < 0 ? 0 : weights[twin] - own;
    for (let round = 0; round < rounds; round++) {
      const slot = point * rounds + round;
      let weight = copies;
      let reachSum = copies * reach[twin * rounds + round];
      let densitySum = copies * density[twin * rounds + round];
      for (let at = slot * size; at < slot * size + lengths[point]; at++) {
        const member = members[at];
        weight += weights[member];
        reachSum += weights[member] * Math.max(reach[member * rounds + round], distances[at]);
        densitySum += weights[member] * density[member * rounds + round];
      }
      reachabilities[slot] = Math.max(floor, reachSum / (weight || 1));
      densities[slot] = densitySum / (weight || 1);
    }
  }
  return [reachabilities, densities];
}

function densitiesOf({ weights }: Points, around: Neighbourhoods, floor: number): Densities {
  const { count, rounds, size, lengths, distances } = around;
  const reach = new Float64Array(count * rounds);
  for (let slot = 0; slot < reach.length; slot++)
    reach[slot] = distances[slot * size + Math.max(0, lengths[Math.floor(slot / rounds)] - 1)];
  const [reachabilities] = meansAround(
    around,
    { weights, reach, density: new Float64Array(reach.length) },
    1,
    floor,
  );
  return { weights, reach, density: reachabilities.map((mean) => 1 / mean) };
}

/** Finer for small data, where time allows it. */
function gridFor(rows: number): Grid {
  return {
    step: rows > 100_000 ? 1 / 4 : 1 / 16,
    coarsen: { most: 10_000 + rows / 10, widest: 1 / 2 },
  };
}

/** Per row of `data`, in shared memory, the mean LOF of the rounds: about 1 for a row like its neighbours. */
export function scoreLof(
  reference: Reference,
  data: Dataset,
  options: LofOptions = {},
): { scores: Float32Array; model: LofModel } {
  const { k = K, rounds = ROUNDS, floor = FLOOR, ownSample = false } = options;
  // Values too rare to fill a neighbourhood in the sample would be outliers for that reason alone.
  const tooRare = reference.population > reference.rows ? (k * reference.population) / reference.rows : 0;
  const poolBelow = (column: string): number => Math.max(tooRare, options.poolBelow?.(column) ?? 0);
  const space = buildSpace(sharedColumns(reference, data), { ...options, poolBelow });
  const { pointOfRow, rows, step } = collapse(space, data, options.grid ?? gridFor(data.rows));
  const points = pointsOf(space, reference, collapse(space, reference, { step }));
  const model = { space, step, k, points, index: indexPoints(points) };
  const finder = new NeighbourhoodFinder(points, model.index, k, rounds);
  const aroundSample = finder.find(points.coordinates, points.count);
  const densities = densitiesOf(points, aroundSample, floor);

  const factors = new Float32Array(rows.length);
  const judge = (around: Neighbourhoods, first: number): void => {
    const [own, nearby] = meansAround(around, densities, +ownSample, floor);
    for (let slot = 0; slot < own.length; slot++)
      factors[first + Math.floor(slot / around.rounds)] += own[slot] * nearby[slot];
  };
  if (ownSample && reference.rows === data.rows) judge(aroundSample, 0);
  else {
    let around: Neighbourhoods | undefined;
    for (let first = 0; first < rows.length; first += BATCH_POINTS) {
      const batch = rows.subarray(first, first + BATCH_POINTS);
      around = finder.find(placeRows(space, data, batch, step), batch.length, around);
      judge(around, first);
    }
  }
  const scores = sharedColumn(Float32Array, data.rows);
  for (let row = 0; row < data.rows; row++) scores[row] = factors[pointOfRow[row]] / aroundSample.rounds;
  return { scores, model };
}

interface Contrast {
  /** Per axis, in the order of `axisNames`, its part in the distances to the neighbours. Of unit length. */
  contributions: Float64Array;
  /** Per axis, the mean coordinate of the neighbours. */
  neighbours: Float64Array;
}

/** Makes a function that tells how a row of `data` differs from its neighbours. */
export function lofContraster(
  { space, step, k, points, index }: LofModel,
  data: Dataset,
): (row: number) => Contrast {
  const search = new NeighbourSearch(index, k);
  const { dimensions, categories } = points;
  return (row) => {
    const own = placeRows(space, data, [row], step);
    search.near(own, 0);
    const [sums, neighbours] = [new Float64Array(dimensions), new Float64Array(dimensions)];
    for (let at = 0; at < search.found; at++) {
      for (let axis = 0; axis < dimensions; axis++) {
        const coordinate = points.coordinates[search.points[at] * dimensions + axis];
        sums[axis] += distanceTerm(own[axis], coordinate, axis < categories);
        neighbours[axis] += coordinate / search.found;
      }
    }
    const length = Math.hypot(...sums) || 1;
    return { contributions: sums.map((sum) => sum / length), neighbours };
  };
}
