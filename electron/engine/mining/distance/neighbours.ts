/**
 * Nearest neighbours under MINDS' distance, for LOF and SNN alike. The distance is no metric, but it is a sum
 * over axes, and each axis has a lower bound for a range of coordinates. That is all that a k-d tree needs.
 */
import { sharedColumn } from '@shared/base/memory';
import { allRows } from '../../base/columns/rows';
import type { Points } from './collapse';

/** Plain data, so that it passes between threads. */
export interface NeighbourIndex {
  dimensions: number;
  categories: number;
  /** The points in the order of the leaves, and their coordinates in that order. */
  order: Uint32Array;
  coordinates: Float64Array;
  /** Per node: its axis, then its right child (the left one follows it). For a leaf: -1, then its range of `order`. */
  nodes: Int32Array;
  /** Per node: the lowest and highest coordinate on its axis of the left child, then of the right. */
  ranges: Float64Array;
}

const LEAF_POINTS = 10;
const MAX_DEPTH = 200;
const TRIAL_PAIRS = 24;
/** A branch is skipped unless this multiple of its bound beats the farthest neighbour so far. */
const SLACK = 1.5;
/** Up to so many points the search is exact. */
const EXACT_POINTS = 1000;
/** Points examined per search, which keeps time linear where there are too many dimensions for a tree to help. */
const MAX_EXAMINED = 1024;

/** What one axis adds to the distance between two coordinates on it. */
export function distanceTerm(a: number, b: number, categorical: boolean): number {
  return categorical ? +(a !== b) * a * b : (a - b) * (a - b);
}

/** The axis that adds most to the distances between some pairs of the points. */
function widestAxis(
  { coordinates, dimensions, categories }: Points,
  order: Uint32Array,
  from: number,
  to: number,
): number {
  const half = (to - from) >> 1;
  const stride = Math.ceil(half / TRIAL_PAIRS);
  let widest = 0;
  let widestSpread = 0;
  for (let axis = 0; axis < dimensions; axis++) {
    let spread = 0;
    for (let at = from; at < from + half; at += stride) {
      const a = coordinates[order[at] * dimensions + axis];
      spread += distanceTerm(a, coordinates[order[at + half] * dimensions + axis], axis < categories);
    }
    if (spread > widestSpread) {
      widest = axis;
      widestSpread = spread;
    }
  }
  return widest;
}

/** Moves the points below the mean to the front, notes the ranges of both parts, and returns where the second begins. */
function split(
  points: Points,
  order: Uint32Array,
  from: number,
  to: number,
  axis: number,
  ranges: Float64Array,
  node: number,
): number {
  const { coordinates, dimensions } = points;
  const origin = coordinates[order[from] * dimensions + axis];
  let offsets = 0;
  for (let at = from; at < to; at++) offsets += coordinates[order[at] * dimensions + axis] - origin;
  const mean = origin + offsets / (to - from);
  ranges[4 * node] = ranges[4 * node + 2] = Infinity;
  ranges[4 * node + 1] = ranges[4 * node + 3] = -Infinity;
  let middle = from;
  for (let at = from; at < to; at++) {
    const point = order[at];
    const value = coordinates[point * dimensions + axis];
    const side = 4 * node + (value < mean ? 0 : 2);
    if (value < ranges[side]) ranges[side] = value;
    if (value > ranges[side + 1]) ranges[side + 1] = value;
    if (value < mean) {
      order[at] = order[middle];
      order[middle++] = point;
    }
  }
  return middle;
}

export function indexPoints(points: Points): NeighbourIndex {
  const { count, dimensions, categories } = points;
  const order = allRows(count);
  const nodes = new Int32Array(3 * (2 * count + 1));
  const ranges = new Float64Array(4 * (2 * count + 1));
  let size = 0;
  const grow = (from: number, to: number, depth: number): void => {
    const node = size++;
    const axis = to - from > LEAF_POINTS && depth < MAX_DEPTH ? widestAxis(points, order, from, to) : -1;
    const middle = axis < 0 ? from : split(points, order, from, to, axis, ranges, node);
    if (middle === from || middle === to) {
      nodes[3 * node] = -1;
      nodes[3 * node + 1] = from;
      nodes[3 * node + 2] = to;
      return;
    }
    nodes[3 * node] = axis;
    grow(from, middle, depth + 1);
    nodes[3 * node + 1] = size;
    grow(middle, to, depth + 1);
  };
  grow(0, count, 0);
  const coordinates = new Float64Array(count * dimensions);
  for (let at = 0; at < count; at++) {
    for (let axis = 0; axis < dimensions; axis++)
      coordinates[at * dimensions + axis] = points.coordinates[order[at] * dimensions + axis];
  }
  return {
    dimensions,
    categories,
    order,
    coordinates,
    nodes: nodes.slice(0, 3 * size),
    ranges: ranges.slice(0, 4 * size),
  };
}

/** Searches one index again and again. Each search overwrites the results of the last. */
export class NeighbourSearch {
  /** The nearest points at a positive distance, nearest first. */
  readonly points: Int32Array;
  readonly distances: Float64Array;
  found = 0;
  /** The point that lies exactly at the query, or -1. */
  twin = -1;
  private readonly query: Float64Array;
  /** Per axis, the least that it adds for any point of the branch being visited. */
  private readonly gaps: Float64Array;
  /** Per depth, the sum of the gaps. It is not an argument, because doubles passed to a call are boxed. */
  private readonly bounds = new Float64Array(MAX_DEPTH + 2);
  private readonly slack: number;
  private examined = 0;

  constructor(
    private readonly index: NeighbourIndex,
    private readonly k: number,
    /** Points at this distance or beyond are no neighbours. */
    private readonly reach = Infinity,
  ) {
    this.slack = index.order.length > EXACT_POINTS ? SLACK : 1;
    this.points = new Int32Array(k);
    this.distances = new Float64Array(k);
    this.query = new Float64Array(index.dimensions);
    this.gaps = new Float64Array(index.dimensions);
  }

  /** Finds the neighbours of point number `point` of `coordinates`. */
  near(coordinates: Float64Array, point: number): void {
    const { query } = this;
    for (let axis = 0; axis < query.length; axis++) query[axis] = coordinates[point * query.length + axis];
    this.distances[this.k - 1] = this.reach;
    this.found = this.examined = 0;
    this.twin = -1;
    this.visit(0, 0);
  }

  private visit(node: number, depth: number): void {
    const { nodes, ranges, categories } = this.index;
    const axis = nodes[3 * node];
    if (axis < 0) return this.scan(nodes[3 * node + 1], nodes[3 * node + 2]);
    const { gaps, bounds, distances } = this;
    const value = this.query[axis];
    const before = gaps[axis];
    const nearSide = +(value + value > ranges[4 * node + 1] + ranges[4 * node + 2]);
    for (let turn = 0; turn < 2; turn++) {
      const side = nearSide ^ turn;
      const low = ranges[4 * node + 2 * side];
      const high = ranges[4 * node + 2 * side + 1];
      const outside = value < low ? low - value : value > high ? value - high : 0;
      const gap = outside === 0 ? 0 : axis < categories ? value * low : outside * outside;
      const bound = bounds[depth] + gap - before;
      if (bound * this.slack >= distances[this.k - 1] || this.examined >= MAX_EXAMINED) continue;
      gaps[axis] = gap;
      bounds[depth + 1] = bound;
      this.visit(side === 0 ? node + 1 : nodes[3 * node + 1], depth + 1);
    }
    gaps[axis] = before;
  }

  private scan(from: number, to: number): void {
    const { coordinates, order, dimensions, categories } = this.index;
    const { query, points, distances, k } = this;
    this.examined += to - from;
    for (let at = from; at < to; at++) {
      const base = at * dimensions;
      let distance = 0;
      for (let axis = 0; axis < categories; axis++)
        distance += distanceTerm(query[axis], coordinates[base + axis], true);
      if (distance >= distances[k - 1]) continue;
      for (let axis = categories; axis < dimensions; axis++)
        distance += distanceTerm(query[axis], coordinates[base + axis], false);
      if (distance >= distances[k - 1]) continue;
      if (distance === 0) {
        this.twin = order[at];
        continue;
      }
      let place = this.found < k ? this.found++ : k - 1;
      for (; place > 0 && distances[place - 1] > distance; place--) {
        distances[place] = distances[place - 1];
        points[place] = points[place - 1];
      }
      distances[place] = distance;
      points[place] = order[at];
    }
  }
}

/** The `k` nearest others of every point, nearest first. Lists that are short end in -1. */
export function neighbourLists(index: NeighbourIndex, k: number, reach = Infinity): Int32Array {
  const search = new NeighbourSearch(index, k, reach);
  const lists = sharedColumn(Int32Array, index.order.length * k).fill(-1);
  // In the order of the leaves, each search finds in the cache what the last one used.
  for (let at = 0; at < index.order.length; at++) {
    search.near(index.coordinates, at);
    for (let rank = 0; rank < search.found; rank++) lists[index.order[at] * k + rank] = search.points[rank];
  }
  return lists;
}
