/** Huang's k-prototypes: k-means on standardised numbers, with modes for categories. */
import { sharedColumn } from '@shared/base/memory';
import { seededRandom, type Random } from '@shared/base/random';
import { allRows } from '../../base/columns/rows';
import type { Dataset } from '../dataset';
import { collapse, pointsOf, type Points } from '../distance/collapse';
import { distanceTerm } from '../distance/neighbours';
import { buildSpace, placeRows, type Space, type SpaceOptions } from '../distance/space';
import { sampleReference } from '../reference';

/** Plain data that depends on no dictionary. */
interface Prototypes {
  space: Space;
  /** A centre's weight is the number of sampled rows that it holds. */
  centres: Points;
}

/** What a mismatch costs: half the deviation of the standardised numbers. */
const GAMMA = 0.5;
const STARTS = 10;
const MAX_ROUNDS = 30;
const FITTED_ROWS = 2000;
const STEP = 1 / 16;
const BATCH_POINTS = 16384;
const SEED = 1997;

/** Per group of points, the weighted mean of each number and the commonest value of each category. */
export function centresOf(points: Points, groupOf: Int32Array, count: number): Points {
  const { dimensions, categories } = points;
  const coordinates = new Float64Array(count * dimensions);
  const weights = new Float64Array(count);
  for (let point = 0; point < points.count; point++)
    if (groupOf[point] >= 0) weights[groupOf[point]] += points.weights[point];
  for (let axis = 0; axis < dimensions; axis++) {
    const tallies = Array.from({ length: axis < categories ? count : 0 }, () => new Map<number, number>());
    const most = new Float64Array(tallies.length);
    for (let point = 0; point < points.count; point++) {
      const group = groupOf[point];
      if (group < 0) continue;
      const value = points.coordinates[point * dimensions + axis];
      if (axis >= categories) {
        coordinates[group * dimensions + axis] += (value * points.weights[point]) / weights[group];
        continue;
      }
      const tally = (tallies[group].get(value) ?? 0) + points.weights[point];
      tallies[group].set(value, tally);
      if (tally <= most[group]) continue;
      most[group] = tally;
      coordinates[group * dimensions + axis] = value;
    }
  }
  return { count, dimensions, categories, coordinates, weights };
}

/** Lowers `costs` to the distance from centre number `centre`, for the points that it is nearest so far. */
function claimPoints(
  coordinates: Float64Array,
  centres: Points,
  centre: number,
  nearest: Int32Array,
  costs: Float64Array,
): void {
  const { dimensions, categories, coordinates: middles } = centres;
  for (let point = 0; point < costs.length; point++) {
    let cost = 0;
    for (let axis = 0; axis < dimensions && cost < costs[point]; axis++)
      cost += distanceTerm(
        coordinates[point * dimensions + axis],
        middles[centre * dimensions + axis],
        axis < categories,
      );
    if (cost >= costs[point]) continue;
    costs[point] = cost;
    nearest[point] = centre;
  }
}

function assignPoints(
  coordinates: Float64Array,
  count: number,
  centres: Points,
): { nearest: Int32Array; costs: Float64Array } {
  const [nearest, costs] = [new Int32Array(count), new Float64Array(count).fill(Infinity)];
  for (let centre = 0; centre < centres.count; centre++)
    if (centres.weights[centre] > 0) claimPoints(coordinates, centres, centre, nearest, costs);
  return { nearest, costs };
}

/** Assigns the points, and moves each empty centre to a point drawn in proportion to its cost, as k-means++ does. */
function assignAndSeed(
  points: Points,
  centres: Points,
  random: Random,
): { nearest: Int32Array; cost: number } {
  const { coordinates, weights, dimensions, count } = points;
  const { nearest, costs } = assignPoints(coordinates, count, centres);
  const shareOf = (point: number): number => weights[point] * (costs[point] === Infinity ? 1 : costs[point]);
  const total = (): number => weights.reduce((sum, _, point) => sum + shareOf(point), 0);
  for (let centre = 0; centre < centres.count; centre++) {
    if (centres.weights[centre] > 0) continue;
    let point = 0;
    for (let left = random() * total() - shareOf(0); left >= 0 && point < count - 1;)
      left -= shareOf(++point);
    centres.coordinates.set(
      coordinates.subarray(point * dimensions, (point + 1) * dimensions),
      centre * dimensions,
    );
    claimPoints(coordinates, centres, centre, nearest, costs);
  }
  return { nearest, cost: total() };
}

function settle(points: Points, count: number, random: Random): { centres: Points; cost: number } {
  let centres = centresOf(points, new Int32Array(points.count).fill(-1), count);
  let cost = Infinity;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const assigned = assignAndSeed(points, centres, random);
    centres = centresOf(points, assigned.nearest, count);
    if (assigned.cost >= cost) break;
    cost = assigned.cost;
  }
  return { centres, cost };
}

/** The best of ten seeded starts, on a sample of the rows. There are fewer than `count` centres if there are fewer distinct rows. */
export function fitPrototypes(data: Dataset, count: number, options: SpaceOptions = {}): Prototypes {
  const reference = sampleReference(data, FITTED_ROWS);
  const mismatches = Object.fromEntries(data.categorical.map(({ name }) => [name, GAMMA]));
  const space = buildSpace(reference, {
    ...options,
    flat: true,
    weights: { ...mismatches, ...options.weights },
  });
  const points = pointsOf(space, reference, collapse(space, reference, { step: STEP }));
  const random = seededRandom(SEED);
  const starts = Array.from({ length: STARTS }, () => settle(points, Math.min(count, points.count), random));
  return { space, centres: starts.reduce((best, start) => (start.cost < best.cost ? start : best)).centres };
}

/** The nearest centre of each of the rows, in shared memory. `data` has the columns that the prototypes were fitted to. */
export function assignPrototypes(
  { space, centres }: Prototypes,
  data: Dataset,
  rows = allRows(data.rows),
): Int32Array {
  const nearest = sharedColumn(Int32Array, rows.length);
  for (let first = 0; first < rows.length; first += BATCH_POINTS) {
    const batch = rows.subarray(first, first + BATCH_POINTS);
    nearest.set(assignPoints(placeRows(space, data, batch, STEP), batch.length, centres).nearest, first);
  }
  return nearest;
}
