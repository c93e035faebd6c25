/** Feature bagging: each round judges a point on its own subset of the axes, from one shortlist found on them all. */
import { seededRandom } from '@shared/base/random';
import { allRows } from '../../base/columns/rows';
import type { Points } from '../distance/collapse';
import { distanceTerm, NeighbourSearch, type NeighbourIndex } from '../distance/neighbours';

/** The neighbours of some points in each round. Those of point p in round r begin at (p · rounds + r) · size. */
export interface Neighbourhoods {
  count: number;
  rounds: number;
  /** Per point, the point of the sample that lies exactly there, or -1. */
  twins: Int32Array;
  /** Per point, how many neighbours it has. Only a tiny sample leaves it short of `size`. */
  lengths: Int32Array;
  size: number;
  /** Nearest first. */
  members: Int32Array;
  distances: Float64Array;
}

/** How many more than k the shortlist holds. */
const SPARE = 5;
const SEED = 2005;

/** Per round, the axes that it leaves out: between one and half of them. */
export function baggingRounds(dimensions: number, rounds: number): Uint32Array[] {
  if (rounds === 1 || dimensions < 2) return [new Uint32Array()];
  const random = seededRandom(SEED);
  return Array.from({ length: rounds }, () => {
    const draws = Array.from({ length: dimensions }, random);
    const shuffled = allRows(dimensions).sort((a, b) => draws[a] - draws[b]);
    return shuffled.slice(0, 1 + Math.floor(random() * Math.ceil(dimensions / 2)));
  });
}

export class NeighbourhoodFinder {
  private readonly leftOut: Uint32Array[];
  private readonly search: NeighbourSearch;
  /** Axis after axis, what it adds to the distance of each point of the shortlist. */
  private readonly terms: Float64Array;
  /** Per axis, 1 if it adds anything. Near points agree on most. */
  private readonly differs: Uint8Array;
  /** The shortlist's distances in one round. */
  private readonly reduced: Float64Array;

  constructor(
    private readonly sample: Points,
    index: NeighbourIndex,
    private readonly k: number,
    rounds: number,
  ) {
    this.leftOut = baggingRounds(sample.dimensions, rounds);
    this.search = new NeighbourSearch(index, this.leftOut.length > 1 ? k + SPARE : k);
    this.terms = new Float64Array((k + SPARE) * sample.dimensions);
    this.differs = new Uint8Array(sample.dimensions);
    this.reduced = new Float64Array(k + SPARE);
  }

  /** With `spent`, the neighbourhoods of at least as many points, it reuses their memory. */
  find(coordinates: Float64Array, count: number, spent?: Neighbourhoods): Neighbourhoods {
    const [rounds, size] = [this.leftOut.length, this.k];
    const found: Neighbourhoods = {
      count,
      rounds,
      size,
      twins: new Int32Array(count),
      lengths: new Int32Array(count),
      members: spent?.members ?? new Int32Array(count * rounds * size),
      distances: spent?.distances ?? new Float64Array(count * rounds * size),
    };
    for (let point = 0; point < count; point++) {
      this.shortlist(coordinates, point);
      found.twins[point] = this.search.twin;
      found.lengths[point] = Math.min(size, this.search.found);
      for (let round = 0; round < rounds; round++)
        this.keepNearest(this.leftOut[round], found, (point * rounds + round) * size);
    }
    return found;
  }

  private shortlist(coordinates: Float64Array, point: number): void {
    const { dimensions, categories, coordinates: others } = this.sample;
    const { search, terms, differs } = this;
    search.near(coordinates, point);
    const { found, points } = search;
    for (let axis = 0; axis < dimensions; axis++) {
      const own = coordinates[point * dimensions + axis];
      let total = 0;
      for (let at = 0; at < found; at++)
        total += terms[axis * found + at] = distanceTerm(
          own,
          others[points[at] * dimensions + axis],
          axis < categories,
        );
      differs[axis] = total > 0 ? 1 : 0;
    }
  }

  private keepNearest(leftOut: Uint32Array, { members, distances }: Neighbourhoods, first: number): void {
    const { terms, differs, reduced, k } = this;
    const { found, points, distances: whole } = this.search;
    for (let at = 0; at < found; at++) reduced[at] = whole[at];
    for (let next = 0; next < leftOut.length; next++) {
      if (differs[leftOut[next]] === 0) continue;
      for (let at = 0, base = leftOut[next] * found; at < found; at++) reduced[at] -= terms[base + at];
    }
    for (let at = 0; at < found; at++) {
      const distance = reduced[at];
      let place = first + Math.min(at, k - 1);
      if (at >= k && distance >= distances[place]) continue;
      for (; place > first && distances[place - 1] > distance; place--) {
        distances[place] = distances[place - 1];
        members[place] = members[place - 1];
      }
      distances[place] = distance;
      members[place] = points[at];
    }
  }
}
