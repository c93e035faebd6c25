import { extent, range, scaleSymlog, sum } from 'd3';
import type { CategoryProfile, ClusterProfile, NumberProfile } from '@shared/api/clusters';
import { sampleRows, thinned } from '../../base/columns/sampling';
import { categoryText } from '../../detect/kit/outliers/phrases';
import type { CategoricalColumn, Dataset, NumericColumn } from '../../mining/dataset';
import { knownMedian, pickValues } from '../../mining/reference';
import type { Scene } from '../../traffic/behaviours/scene';
import { hostGraph } from './host-graph';

const SAMPLED_FLOWS = 4000;
const BINS = 20;
const VALUES_PER_CLUSTER = 2;
const SHOWN_SHARE = 0.1;

function numberProfile(column: NumericColumn, samples: Uint32Array[]): NumberProfile {
  const { name, unit = 'number' } = column;
  const groups = samples.map((rows) => pickValues(column, rows).filter(Number.isFinite));
  const [low = 0, high = 0] = extent(
    groups.flatMap((values) => extent(values)),
    (value) => value,
  );
  const constant = unit === 'seconds' ? 0.001 : 1;
  const scale = scaleSymlog([low, high > low ? high : low + 1], [0, BINS]).constant(constant);
  const shares = groups.map((values) => {
    const bins = new Array<number>(BINS).fill(0);
    for (const value of values) bins[Math.min(BINS - 1, Math.floor(scale(value)))] += 1 / values.length;
    return bins;
  });
  return {
    name,
    unit,
    constant,
    edges: range(BINS + 1).map(scale.invert),
    shares,
    medians: groups.map(knownMedian),
  };
}

/** The share that would have to move between the last two distributions: a cluster and all traffic, or two clusters. */
function difference({ shares }: NumberProfile): number {
  const [a, b] = shares.slice(-2);
  return sum(a, (share, bin) => Math.abs(share - b[bin])) / 2;
}

function categoryProfile(
  scene: Scene,
  { name, codes }: CategoricalColumn,
  samples: Uint32Array[],
): CategoryProfile {
  const exampleOf = new Map<number, number>();
  const tallies = samples.map((rows) => {
    const shares = new Map<number, number>();
    for (const row of rows) {
      shares.set(codes[row], (shares.get(codes[row]) ?? 0) + 1);
      exampleOf.set(codes[row], row);
    }
    for (const [code, count] of shares) shares.set(code, count / rows.length);
    return shares;
  });
  const commonest = tallies.slice(1).flatMap((shares) =>
    [...shares]
      .sort((a, b) => b[1] - a[1])
      .filter(([, share], rank) => rank === 0 || (rank < VALUES_PER_CLUSTER && share >= SHOWN_SHARE))
      .map(([code]) => code),
  );
  const values = [...new Set(commonest)].map((code) => ({
    text: categoryText(scene, name, exampleOf.get(code) ?? 0),
    shares: tallies.map((shares) => shares.get(code) ?? 0),
  }));
  return { name, values };
}

/** `groups` are the flows of each cluster, and `traits` the columns that they were clustered by. */
export function profileClusters({
  scene,
  traits,
  groups,
}: {
  scene: Scene;
  traits: Dataset;
  groups: Uint32Array[];
}): Omit<ClusterProfile, 'keys'> {
  const samples = [
    sampleRows(traits.rows, SAMPLED_FLOWS),
    ...groups.map((members) => thinned(members, SAMPLED_FLOWS)),
  ];
  return {
    numbers: traits.numeric
      .map((column) => numberProfile(column, samples))
      .sort((a, b) => difference(b) - difference(a)),
    categories: traits.categorical.map((column) =>
      categoryProfile({ ...scene, features: traits }, column, samples),
    ),
    sampled: SAMPLED_FLOWS,
    graphs: scene.traffic.provides.addresses ? groups.map((members) => hostGraph(scene, members)) : [],
  };
}
