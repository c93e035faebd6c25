import type { Leak } from '@shared/methods/learning';
import { pickRows } from '../../../mining/align';
import type { Dataset } from '../../../mining/dataset';
import { growTree, leavesOf } from '../../../mining/trees/decision-tree';
import type { Traffic } from '../../../traffic/traffic';
import { columnNames, keepColumns } from '../features/columns';
import { pickExamples } from './examples';
import { countClasses, relabelled, type Labels } from './labels';

const MOST_ROWS = 4000;
/** With fewer of either kind, some feature separates them by luck. */
const LEAST_ROWS = 30;
const TOO_GOOD = 0.99;
const MOST_LEAKS = 6;
const SMALL_TREE = { criterion: 'gain', prune: true, maxDepth: 3 } as const;

/** Who and when: no tree learns from them, but where they decide the label, a test says little. */
function circumstances({ flows, provides, addresses }: Traffic, rows: Uint32Array): Dataset {
  const ends = provides.addresses ? (['src', 'dst'] as const) : [];
  return {
    rows: rows.length,
    numeric: [{ name: provides.times ? 'time' : 'row order', values: Float32Array.from(rows) }],
    categorical: ends.map((name) => ({
      name,
      codes: rows.map((flow) => flows[name][flow]),
      levels: addresses.count,
    })),
  };
}

/** Features from which a tiny tree, fitted to half of the flows, gets nearly all of the other half right. */
export function findLeaks(traffic: Traffic, data: Dataset, labels: Labels): Leak[] {
  const binary = { ...labels, classes: ['normal', 'attack'], ofFlow: relabelled(labels.ofFlow, Math.sign) };
  if (Math.min(...countClasses(binary)) < LEAST_ROWS) return [];
  const { rows, classes, weights } = pickExamples(binary, MOST_ROWS, () => [MOST_ROWS / 8, MOST_ROWS / 8]);
  // Each class takes turns on its own, so that both halves hold some of it.
  const turns = [0, 0];
  const isFitted = classes.map((label) => turns[label]++ % 2);
  const fitted = <Column extends Uint32Array | Int32Array | Float32Array>(column: Column): Column =>
    column.filter((_, at) => isFitted[at]) as Column;
  const half = {
    rows: fitted(rows.map((_, at) => at)),
    classes: fitted(classes),
    weights: fitted(weights),
    classCount: 2,
  };

  const accuracyOf = (column: Dataset): number => {
    const tree = growTree(column, half, SMALL_TREE);
    const right = [0, 0];
    leavesOf(tree, column).forEach((leaf, at) => {
      if (!isFitted[at] && tree[leaf].label === classes[at]) right[classes[at]]++;
    });
    return (right[0] / Math.ceil(turns[0] / 2) + right[1] / Math.ceil(turns[1] / 2)) / 2;
  };
  const leaksIn = (columns: Dataset, learnable: boolean): Leak[] =>
    columnNames(columns)
      .map((feature) => ({
        feature,
        learnable,
        accuracy: accuracyOf(keepColumns(columns, (name) => name === feature)),
      }))
      .filter(({ accuracy }) => accuracy >= TOO_GOOD)
      .sort((a, b) => b.accuracy - a.accuracy);
  return [...leaksIn(circumstances(traffic, rows), false), ...leaksIn(pickRows(data, rows), true)].slice(
    0,
    MOST_LEAKS,
  );
}
