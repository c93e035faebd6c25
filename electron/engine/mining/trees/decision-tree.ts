import { sharedColumn } from '@shared/base/memory';
import { totalOf } from '@shared/base/statistics';
import type { Dataset } from '../dataset';
import { gainRatio, informationGain, pessimisticErrors } from './measures';
import { bestCategories, bestThreshold, type Pile, type Split, type Test } from './splits';

export interface TreeNode {
  /** The training weight of each class that reached it. */
  weights: number[];
  /** The heaviest class; of equals, the first. */
  label: number;
  /** Missing in a leaf. `yes` and `no` are places in the tree. */
  fork?: { test: Test; gain: number; yes: number; no: number };
}

/** The root comes first, and every node before its children. */
export type Tree = TreeNode[];

export interface TreeOptions {
  /** ID3's information gain, or C4.5's gain ratio among the splits of at least average gain. */
  criterion: 'gain' | 'ratio';
  prune: boolean;
  maxDepth: number;
  /** First tell class 0 from all the others, and only then those from each other. */
  firstClassApart?: boolean;
}

/** What a tree learns from: some rows of a dataset, with the class and weight of each. */
export interface Examples {
  rows: Uint32Array;
  classes: Int32Array;
  weights: Float32Array;
  classCount: number;
}

type Grouping = Pick<Examples, 'classes' | 'classCount'>;

interface Sprout extends Omit<TreeNode, 'fork'> {
  fork?: { test: Test; gain: number; yes: Sprout; no: Sprout };
  /** The errors to expect of it on new data. */
  errors: number;
}

const LEAST_BRANCH_WEIGHT = 2;
const EPSILON = 1e-9;

function askerOf({ numeric, categorical }: Dataset, test: Test): (row: number) => boolean {
  if ('among' in test) {
    const [{ codes }, { among }] = [categorical[test.column], test];
    return (row) => among.includes(codes[row]);
  }
  const [{ values }, above] = [numeric[test.column], Math.fround(test.above)];
  return (row) => values[row] > above;
}

function chooseSplit(
  splits: Split[],
  totals: number[],
  columns: number,
  criterion: TreeOptions['criterion'],
): (Split & { no: number[] }) | undefined {
  const useful = splits
    .map((split) => {
      const no = totals
        .map((total, label) => total - split.yes[label])
        .map((rest) => (rest > EPSILON ? rest : 0));
      const branches = [split.yes, no];
      // A split must save more bits than it takes to name it, or it is likely luck.
      const cost = split.cost + Math.log2(columns);
      return { ...split, no, gain: informationGain(branches, cost), ratio: gainRatio(branches, cost) };
    })
    .filter(({ gain }) => gain > EPSILON);
  const average = totalOf(useful.map(({ gain }) => gain)) / useful.length;
  return useful
    .filter(({ gain }) => gain >= average - EPSILON)
    .sort((a, b) => b[criterion] - a[criterion])[0];
}

/** Moves the rows that answer yes to the front, keeping the order on both sides, and counts them. */
function partition(rows: Uint32Array, answers: Uint8Array, spare: Uint32Array): number {
  let [front, back] = [0, 0];
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    if (answers[row]) rows[front++] = row;
    else spare[back++] = row;
  }
  rows.set(spare.subarray(0, back), front);
  return front;
}

function flatten({ weights, label, fork }: Sprout, tree: Tree): number {
  const place = tree.push({ weights, label }) - 1;
  if (fork) tree[place].fork = { ...fork, yes: flatten(fork.yes, tree), no: flatten(fork.no, tree) };
  return place;
}

/** C4.5 with two-way splits. Each numeric column is sorted once, and stays sorted as nodes divide it. */
export function growTree(data: Dataset, examples: Examples, options: TreeOptions): Tree {
  const { rows, weights } = examples;
  const members = rows.map((_, at) => at);
  const numbers = data.numeric.map(({ values }) =>
    Float32Array.from(rows, (row) => (Number.isNaN(values[row]) ? -Infinity : Math.min(values[row], 3e38))),
  );
  const sortFalling = (order: Uint32Array, values: Float32Array): Uint32Array =>
    order.sort((a, b) => values[b] - values[a] || a - b);
  const orders = numbers.map((values) => sortFalling(members.slice(), values));
  const categories = data.categorical.map(({ codes }) => rows.map((row) => codes[row]));
  const [answers, spare] = [new Uint8Array(rows.length), new Uint32Array(rows.length)];

  function weigh(here: Uint32Array, { classes, classCount }: Grouping): number[] {
    const totals = new Array<number>(classCount).fill(0);
    for (const member of here) totals[classes[member]] += weights[member];
    return totals;
  }

  function grow(start: number, end: number, depth: number, grouping: Grouping): Sprout {
    const here = members.subarray(start, end);
    const [own, totals] = [weigh(here, examples), weigh(here, grouping)];
    const wrong = totalOf(totals) - Math.max(...totals);
    const label = own.indexOf(Math.max(...own));
    const leaf = { weights: own, label, errors: pessimisticErrors(totalOf(totals), wrong) };
    const finish = (): Sprout => {
      if (grouping === examples || totals[0] >= totals[1]) return leaf;
      orders.forEach((order, column) => sortFalling(order.subarray(start, end), numbers[column]));
      return { ...grow(start, end, depth, examples), errors: leaf.errors };
    };
    if (wrong < EPSILON || depth === options.maxDepth) return finish();

    const pile: Pile = { classes: grouping.classes, weights, totals, least: LEAST_BRANCH_WEIGHT };
    const splits = [
      ...categories.map((codes, column) => bestCategories(column, codes, here, pile)),
      ...numbers.map((values, column) =>
        bestThreshold(column, values, orders[column].subarray(start, end), pile),
      ),
    ].filter((split) => split !== undefined);
    const split = chooseSplit(splits, totals, numbers.length + categories.length, options.criterion);
    if (!split) return finish();

    const ask = askerOf(data, split.test);
    for (const member of here) answers[member] = Number(ask(rows[member]));
    for (const order of orders) partition(order.subarray(start, end), answers, spare);
    const middle = start + partition(here, answers, spare);
    const yes = grow(start, middle, depth + 1, grouping);
    const no = grow(middle, end, depth + 1, grouping);
    const errors = yes.errors + no.errors;
    if (options.prune && leaf.errors <= errors + EPSILON) return finish();
    return {
      ...leaf,
      errors,
      fork: { test: split.test, gain: informationGain([split.yes, split.no]), yes, no },
    };
  }

  const isCoarse = options.firstClassApart && examples.classCount > 2;
  const grouping = isCoarse
    ? { classes: examples.classes.map((label) => Math.min(1, label)), classCount: 2 }
    : examples;
  const tree: Tree = [];
  flatten(grow(0, rows.length, 0, grouping), tree);
  return tree;
}

/** The place of each row's leaf. `data` has the columns and category codes that the tree was grown on. */
export function leavesOf(tree: Tree, data: Dataset): Int32Array {
  const forks = tree.map(({ fork }) => fork && { ask: askerOf(data, fork.test), yes: fork.yes, no: fork.no });
  const leaves = sharedColumn(Int32Array, data.rows);
  for (let row = 0; row < data.rows; row++) {
    let place = 0;
    for (let fork = forks[0]; fork; fork = forks[place]) place = fork.ask(row) ? fork.yes : fork.no;
    leaves[row] = place;
  }
  return leaves;
}

/** The tests on the way from the root to a node, each with the answer that leads there. */
export function pathTo(tree: Tree, node: number): { place: number; test: Test; answer: boolean }[] {
  const path = [];
  for (let place = 0, { fork } = tree[0]; fork && place !== node; { fork } = tree[place]) {
    const answer = node < fork.no;
    path.push({ place, test: fork.test, answer });
    place = answer ? fork.yes : fork.no;
  }
  return path;
}
