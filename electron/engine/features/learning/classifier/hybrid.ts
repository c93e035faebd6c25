import { sharedColumn } from '@shared/base/memory';
import { totalOf } from '@shared/base/statistics';
import type { HybridVerdict } from '@shared/methods/learning';
import { selectRows } from '../../../base/columns/rows';
import { thinned } from '../../../base/columns/sampling';
import { pickRows } from '../../../mining/align';
import { countAtLeast } from '../../../mining/curves';
import type { Dataset } from '../../../mining/dataset';
import { scoreForest } from '../../../mining/outliers/isolation-forest';
import { scoreLof } from '../../../mining/outliers/lof';
import { sampleReference } from '../../../mining/reference';
import type { Tree, TreeNode } from '../../../mining/trees/decision-tree';
import { NORMAL, type Labels } from '../labels/labels';

const LEAST_NORMAL_FLOWS = 50;
export const TOO_FEW_NORMAL = `the training data has fewer than ${LEAST_NORMAL_FLOWS} normal flows`;
/** The earlier normal flows are the model. The later ones show how strange normal flows that it never saw can be. */
const MODEL_SHARE = 0.7;
const MOST_ROWS = 20_000;
/** The grid is fixed, so that a flow's verdict does not depend on what else its file holds. */
const LOF_OPTIONS = { floor: 1, grid: { step: 1 / 8 } };

/** Above any surprise, so that known attacks rank before novel ones. */
const KNOWN_BITS = 100;
export const ATTACK_SHARE_BAR = 0.5;

/** Shrunk a little, so that a large pure leaf ranks above a small one and a tie counts as normal. */
function attackShare({ weights }: TreeNode): number {
  const total = totalOf(weights);
  return (total - weights[NORMAL]) / (total + 1);
}

/** Normal, unless the attacks together outweigh it; then the heaviest of them. */
export function knownClass(node: TreeNode): number {
  if (attackShare(node) < ATTACK_SHARE_BAR) return NORMAL;
  return node.weights.indexOf(Math.max(...node.weights.slice(1)), 1);
}

/** Turns a score into bits: how few of the `usual` scores reach it. Past the highest, it goes on rising slowly. */
export function surpriseAmong(usual: Float32Array): (score: number) => number {
  const sorted = usual.toSorted();
  const highest = sorted[sorted.length - 1];
  return (score) =>
    Math.log2((sorted.length + 1) / (countAtLeast(sorted, score) + 1)) +
    (score > highest ? Math.log2(1 + Math.log2(1 + score - highest)) : 0);
}

/**
 * Per row of `data`, how unlike the normal rows of `lesson` it is, in bits: one normal row in 2^n reaches n.
 * LOF and the isolation forest each give their surprise, and the sum is put on that scale again.
 */
export function strangenessOf(lesson: Dataset, { ofFlow }: Labels, data: Dataset): Float32Array | null {
  const normal = thinned(
    selectRows(ofFlow.length, (flow) => ofFlow[flow] === NORMAL),
    MOST_ROWS,
  );
  if (normal.length < LEAST_NORMAL_FLOWS) return null;
  const cut = Math.floor(normal.length * MODEL_SHARE);
  const reference = sampleReference(pickRows(lesson, normal.subarray(0, cut)));
  // As counts, whole numbers that never vary among normal rows stay in the model, where they matter most.
  for (const column of reference.numeric) if (column.values.every(Number.isInteger)) column.unit = 'count';
  const heldOut = pickRows(lesson, normal.subarray(cut));

  const [usual, sums] = [new Float32Array(heldOut.rows), sharedColumn(Float32Array, data.rows)];
  for (const score of [
    (rows: Dataset): Float32Array => scoreLof(reference, rows, LOF_OPTIONS).scores,
    (rows: Dataset): Float32Array => scoreForest(reference, rows).scores,
  ]) {
    const usualScores = score(heldOut);
    const surprise = surpriseAmong(usualScores);
    usualScores.forEach((value, row) => (usual[row] += surprise(value)));
    score(data).forEach((value, row) => (sums[row] += surprise(value)));
  }
  const surprise = surpriseAmong(usual);
  sums.forEach((sum, row) => (sums[row] = surprise(sum)));
  return sums;
}

/** The surprise that no more than this share of normal flows reach. */
export const barOf = (budget: number): number => Math.fround(-Math.log2(budget));

export interface Judged {
  tree: Tree;
  leafOfFlow: Int32Array;
  /** Null with too few normal flows to learn from. */
  strangeness: Float32Array | null;
  /** Says so if the normal of the training data does not fit the judged traffic, and what was done about it. */
  misfit?: string;
}

export function hybridJudge(
  { tree, leafOfFlow, strangeness }: Judged,
  budget: number,
): (flow: number) => HybridVerdict {
  const [known, bar] = [tree.map(knownClass), barOf(budget)];
  return (flow) => {
    if (known[leafOfFlow[flow]] !== NORMAL) return 'known';
    return strangeness && strangeness[flow] >= bar ? 'novel' : 'normal';
  };
}

/** Per flow, the tree's score, and one for both halves that reaches `barOf` where `hybridJudge` flags. */
export function learnedScores({ tree, leafOfFlow, strangeness }: Judged): {
  tree: Float32Array;
  hybrid: Float32Array;
} {
  const shares = tree.map(attackShare);
  const scores = {
    tree: sharedColumn(Float32Array, leafOfFlow.length),
    hybrid: sharedColumn(Float32Array, leafOfFlow.length),
  };
  leafOfFlow.forEach((leaf, flow) => {
    scores.tree[flow] = shares[leaf];
    scores.hybrid[flow] =
      shares[leaf] >= ATTACK_SHARE_BAR ? KNOWN_BITS + shares[leaf] : (strangeness?.[flow] ?? 0);
  });
  return scores;
}
