/**
 * The codes of Simplicity Theory as Casoni and Badias Simó apply it to traffic. An event's unexpectedness is
 * U = Cw − Cd: the bits it takes to generate, less the bits it takes to describe.
 */

/** Keeps interval numbers, and their places in the tree, within 31 bits. */
const FARTHEST_INTERVAL = 2 ** 29;

/** Binary digits of a whole number; none for zero. */
function bitLength(value: number): number {
  return 32 - Math.clz32(value);
}

/** Ranks count from 1, and are the nodes of a binary tree level by level. The code is the path from the root. */
export function rankCode(rank: number): string {
  return rank.toString(2).slice(1);
}

export function rankCost(rank: number): number {
  return bitLength(rank) - 1;
}

/** With few values known even a new one would be cheap, so it costs at least as much as one chance in all that was learned. */
export function newValueCost(rank: number, learned: number): number {
  return Math.max(rankCost(rank), Math.round(Math.log2(learned + 1)));
}

/** Pointing to the event `back` places down the memory stack, from 1. */
export function stackCost(back: number): number {
  return back <= 2 ? 1 : bitLength(back - 1);
}

/** How many whole intervals of width `step` a difference spans, whatever its sign. */
export function intervalsIn(difference: number, step: number): number {
  return Math.min(FARTHEST_INTERVAL, Math.abs(difference) / step + 0.5) | 0;
}

export function distanceCost(difference: number, step: number): number {
  return bitLength(intervalsIn(difference, step));
}

/** The place in the code tree, as a rank, of the interval so many steps from the mean. The two halves mirror each other. */
export function nodeOfInterval(interval: number): number {
  if (interval === 0) return 1;
  const level = 2 ** bitLength(Math.abs(interval));
  const offset = Math.abs(interval) - level / 2;
  return interval < 0 ? level + offset : 2 * level - 1 - offset;
}

export function intervalOfNode(node: number): number {
  if (node === 1) return 0;
  const level = 2 ** rankCost(node);
  return node < 1.5 * level ? level / 2 - node : 2.5 * level - 1 - node;
}

/** A short path is continued to this level, so that it still shows as part of a tree. */
const LEAST_OPEN_LEVEL = 3;

export function isOnPath(node: number, target: number): boolean {
  return node <= target && target >> (rankCost(target) - rankCost(node)) === node;
}

/** What is left of a tree of `size` nodes when it is folded around the path to `target`: the path and its children. */
export function nodesAround(target: number, size: number): number[] {
  let open = target === 1 && size > 6 ? 3 : target;
  // Along the outer edge, which in a tree of intervals leads away from the mean.
  while (rankCost(open) < LEAST_OPEN_LEVEL) open = 2 * open + (rankCode(open).startsWith('1') ? 1 : 0);
  const nodes = [1];
  for (const node of nodes) {
    if (isOnPath(node, open)) nodes.push(...[2 * node, 2 * node + 1].filter((child) => child <= size));
  }
  return nodes;
}

/** How many nodes of a tree of `size` lie below one. */
export function nodesBelow(node: number, size: number): number {
  let count = 0;
  for (let width = 2; node * width <= size; width *= 2) count += Math.min(width, size - node * width + 1);
  return count;
}
