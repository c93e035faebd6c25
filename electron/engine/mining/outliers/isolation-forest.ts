/** The isolation forest of Liu, Ting and Zhou. Numbers are cut on a log scale, and a category by its rarity. */
import { sharedColumn } from '@shared/base/memory';
import { seededRandom, type Random } from '@shared/base/random';
import { allRows } from '../../base/columns/rows';
import {
  columnNamed,
  keyOfLevel,
  signedExp,
  signedLog,
  type CategoricalColumn,
  type Dataset,
} from '../dataset';
import { countsByKey, knownMedian, rarityOf, sharedColumns, type Reference } from '../reference';

/**
 * Trees are complete and lie end to end, NODES apart. The root is node 1, and the children of node n are
 * 2n and 2n + 1. Below a leaf every row goes left, so that scoring needs no branch.
 */
export interface Forest {
  population: number;
  /** The axes are the categories, then the numbers. */
  categories: { name: string; counts: Map<number, number> }[];
  numbers: { name: string; median: number }[];
  /** Per axis, the lowest and highest value that the rows of one tree can be expected to hold. */
  spans: { low: number; high: number }[];
  axes: Uint16Array;
  /** In the column's own units. A larger value goes right. */
  cuts: Float32Array;
  /** How many of the tree's rows reached each node. */
  sizes: Uint16Array;
  /** For nodes of the last level, the path length. */
  lengths: Float32Array;
}

const TREES = 100;
const TREE_ROWS = 256;
const DEPTH = 8;
const NODES = 2 << DEPTH;
const BATCH_ROWS = 1024;
const BATCH = Uint16Array.from({ length: BATCH_ROWS }, (_, row) => row);
const SCREENING_TREES = 20;
const SCREENED_ABOVE_ROWS = 50_000;
const SEED = 2008;

/** The mean length of a failed search in a binary search tree of so many rows. */
export function meanPathLength(rows: number): number {
  return rows <= 2
    ? Math.max(0, rows - 1)
    : 2 * (Math.log(rows - 1) + 0.5772156649) - (2 * (rows - 1)) / rows;
}

type Axes = Pick<Forest, 'population' | 'categories' | 'numbers'>;

function rarityOfLevel(
  { population, categories }: Axes,
  axis: number,
  column: CategoricalColumn,
  code: number,
): number {
  return rarityOf(categories[axis].counts.get(keyOfLevel(column, code)) ?? 0, population);
}

/** Makes a function that gives the values of a run of rows, axis after axis. */
function rowReader(forest: Axes, data: Dataset): (first: number, count: number) => Float32Array {
  const categorical = forest.categories.map(({ name }) => columnNamed(data.categorical, name));
  const numeric = forest.numbers.map(({ name }) => columnNamed(data.numeric, name));
  // One more than the rarity, so that 0 can stand for "not looked up yet".
  const known = categorical.map(({ levels }) => new Float64Array(levels));
  return (first, count) => {
    const block = new Float32Array(count * (categorical.length + numeric.length));
    categorical.forEach((column, axis) => {
      const rarities = known[axis];
      for (let at = 0; at < count; at++) {
        const code = column.codes[first + at];
        rarities[code] ||= 1 + rarityOfLevel(forest, axis, column, code);
        block[axis * count + at] = rarities[code] - 1;
      }
    });
    numeric.forEach(({ values }, index) => {
      const base = (categorical.length + index) * count;
      const { median } = forest.numbers[index];
      for (let at = 0; at < count; at++)
        block[base + at] = Number.isFinite(values[first + at]) ? values[first + at] : median;
    });
    return block;
  };
}

function addIsolationTree(
  forest: Forest,
  tree: number,
  block: Float32Array,
  sampled: number,
  rows: Uint32Array,
  random: Random,
): void {
  const dimensions = block.length / sampled;
  const base = tree * NODES;
  const candidates = Uint16Array.from({ length: dimensions }, (_, axis) => axis);
  /** The first `varying` candidates are those not yet found to be constant on this path. */
  const grow = (node: number, depth: number, from: number, to: number, varying: number): void => {
    forest.sizes[base + node] = to - from;
    while (depth < DEPTH && to - from > 1 && varying > 0) {
      const pick = Math.floor(random() * varying);
      const axis = candidates[pick];
      let low = Infinity;
      let high = -Infinity;
      for (let at = from; at < to; at++) {
        low = Math.min(low, block[axis * sampled + rows[at]]);
        high = Math.max(high, block[axis * sampled + rows[at]]);
      }
      if (low === high) {
        candidates[pick] = candidates[--varying];
        candidates[varying] = axis;
        continue;
      }
      const share = random();
      const drawn = Math.fround(
        axis < forest.categories.length
          ? low + share * (high - low)
          : signedExp(signedLog(low) + share * (signedLog(high) - signedLog(low))),
      );
      const cut = drawn >= low && drawn < high ? drawn : low;
      let middle = from;
      for (let at = from; at < to; at++) {
        const row = rows[at];
        if (block[axis * sampled + row] > cut) continue;
        rows[at] = rows[middle];
        rows[middle++] = row;
      }
      forest.axes[base + node] = axis;
      forest.cuts[base + node] = cut;
      grow(2 * node, depth + 1, from, middle, varying);
      grow(2 * node + 1, depth + 1, middle, to, varying);
      return;
    }
    forest.lengths[base + (node << (DEPTH - depth))] = depth + meanPathLength(to - from);
  };
  const size = Math.min(TREE_ROWS, sampled);
  for (let at = 0; at < size; at++) {
    const other = at + Math.floor(random() * (sampled - at));
    const row = rows[other];
    rows[other] = rows[at];
    rows[at] = row;
  }
  grow(1, 0, 0, size, dimensions);
}

function spansOf(block: Float32Array, rows: number): Forest['spans'] {
  const margin = Math.floor((rows - 1) / TREE_ROWS);
  return Array.from({ length: block.length / rows }, (_, axis) => {
    const sorted = block.slice(axis * rows, (axis + 1) * rows).sort();
    return { low: sorted[margin], high: sorted[rows - 1 - margin] };
  });
}

function growForest(reference: Reference): Forest {
  const columns: Axes = {
    population: reference.population,
    categories: reference.categorical.map((column) => ({ name: column.name, counts: countsByKey(column) })),
    numbers: reference.numeric.map(({ name, values }) => ({ name, median: knownMedian(values) })),
  };
  const block = rowReader(columns, reference)(0, reference.rows);
  const forest: Forest = {
    ...columns,
    spans: spansOf(block, reference.rows),
    axes: new Uint16Array(TREES * NODES),
    cuts: new Float32Array(TREES * NODES).fill(Infinity),
    sizes: new Uint16Array(TREES * NODES),
    lengths: new Float32Array(TREES * NODES),
  };
  const rows = allRows(reference.rows);
  const random = seededRandom(SEED);
  for (let tree = 0; tree < TREES; tree++)
    addIsolationTree(forest, tree, block, reference.rows, rows, random);
  return forest;
}

/** Walks four rows at once: each step waits for the one before it, and the processor overlaps the four waits. */
function addPathLengths(
  { axes, cuts, lengths, spans }: Forest,
  tree: number,
  block: Float32Array,
  rows: Uint16Array,
  sums: Float32Array,
): void {
  const base = tree * NODES;
  const stride = (block.length / spans.length) | 0;
  const last = rows.length - 1;
  for (let at = 0; at <= last; at += 4) {
    const first = rows[at];
    const second = rows[Math.min(at + 1, last)];
    const third = rows[Math.min(at + 2, last)];
    const fourth = rows[Math.min(at + 3, last)];
    let a = 1;
    let b = 1;
    let c = 1;
    let d = 1;
    for (let depth = 0; depth < DEPTH; depth++) {
      a = (a << 1) | +(block[(Math.imul(axes[base | a], stride) + first) | 0] > cuts[base | a]);
      b = (b << 1) | +(block[(Math.imul(axes[base | b], stride) + second) | 0] > cuts[base | b]);
      c = (c << 1) | +(block[(Math.imul(axes[base | c], stride) + third) | 0] > cuts[base | c]);
      d = (d << 1) | +(block[(Math.imul(axes[base | d], stride) + fourth) | 0] > cuts[base | d]);
    }
    sums[at] += lengths[base | a];
    sums[at + 1] += lengths[base | b];
    sums[at + 2] += lengths[base | c];
    sums[at + 3] += lengths[base | d];
  }
}

/** The mean path length of each row of a block. Rows that the first `screening` trees find ordinary skip the rest. */
function meanLengths(
  forest: Forest,
  block: Float32Array,
  count: number,
  screening: number,
  usual: number,
): Float32Array {
  const rows = BATCH.subarray(0, count);
  const means = new Float32Array(BATCH_ROWS);
  for (let tree = 0; tree < screening; tree++) addPathLengths(forest, tree, block, rows, means);
  const suspects = rows.filter((row) => means[row] < usual * screening);
  const sums = new Float32Array(BATCH_ROWS);
  suspects.forEach((row, at) => (sums[at] = means[row]));
  for (let tree = screening; tree < TREES; tree++) addPathLengths(forest, tree, block, suspects, sums);
  for (let row = 0; row < count; row++) means[row] /= screening;
  suspects.forEach((row, at) => (means[row] = sums[at] / TREES));
  return means;
}

/**
 * A tree treats a value beyond its rows like the last of them, however far out it lies. Had the row been among
 * them, any cut could have fallen in the gap. This is the chance of that for one cut, by way of one axis.
 */
function chanceOfGap({ spans, categories }: Forest, axis: number, value: number): number {
  const { low, high } = spans[axis];
  if (value >= low && value <= high) return 0;
  const scale = axis < categories.length ? Number : signedLog;
  const gap = Math.max(scale(low) - scale(value), scale(value) - scale(high));
  return gap > 0 ? gap / (gap + scale(high) - scale(low)) / spans.length : 0;
}

/** Per row of `data`, in shared memory, a score between 0 and 1. Ordinary rows lie at 0.5 or below. */
export function scoreForest(reference: Reference, data: Dataset): { scores: Float32Array; forest: Forest } {
  const forest = growForest(sharedColumns(reference, data));
  const read = rowReader(forest, data);
  const usual = meanPathLength(Math.min(TREE_ROWS, reference.rows)) || 1;
  const scores = sharedColumn(Float32Array, data.rows);
  const screening = data.rows > SCREENED_ABOVE_ROWS ? SCREENING_TREES : TREES;
  for (let first = 0; first < data.rows; first += BATCH_ROWS) {
    const count = Math.min(BATCH_ROWS, data.rows - first);
    const block = read(first, count);
    const means = meanLengths(forest, block, count, screening, usual);
    for (let at = 0; at < count; at++) {
      let chance = 0;
      for (let axis = 0; axis < forest.spans.length; axis++)
        chance += chanceOfGap(forest, axis, block[axis * count + at]);
      const walked = means[at];
      const length = chance > 0 ? (1 - Math.max(0, 1 - chance) ** walked) / chance : walked;
      scores[first + at] = Math.exp((-Math.LN2 * length) / usual);
    }
  }
  return { scores, forest };
}

/** Per axis, by how many bits its cuts narrowed down a row beyond the one bit of an even cut, averaged over the trees. */
export function isolationCredits(forest: Forest, data: Dataset, row: number): Float64Array {
  const { axes, cuts, sizes } = forest;
  const values = rowReader(forest, data)(row, 1);
  // A cut in the gap leaves the row alone at once, which is worth the whole depth of a tree.
  const credits = Float64Array.from(
    values,
    (value, axis) => DEPTH * DEPTH * chanceOfGap(forest, axis, value),
  );
  for (let base = 0; base < TREES * NODES; base += NODES) {
    for (let node = 1; cuts[base + node] < Infinity;) {
      const child = 2 * node + +(values[axes[base + node]] > cuts[base + node]);
      credits[axes[base + node]] +=
        Math.max(0, Math.log2(sizes[base + node] / sizes[base + child]) - 1) / TREES;
      node = child;
    }
  }
  return credits;
}
