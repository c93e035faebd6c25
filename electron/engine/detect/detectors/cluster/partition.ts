import { resized } from '@shared/base/memory';
import { formatCount } from '@shared/base/units';
import { CLUSTER_RANGES, type ClusterParameters } from '@shared/methods/clusters';
import { assignPrototypes, fitPrototypes } from '../../../mining/clusters/k-prototypes';
import { snnClusters, snnGraph, type SnnGraph } from '../../../mining/clusters/snn';
import { collapse, pointsOf, type Points } from '../../../mining/distance/collapse';
import { axisNames, buildSpace, type Space } from '../../../mining/distance/space';
import { sampleReference } from '../../../mining/reference';
import type { Outline } from '../../../traffic/behaviours/scene';
import type { Abstention } from '../../kit/detector';
import { traitsOf, type Traits } from './traits';

/** The slow part, which is kept between runs: the flows as weighted points, and their neighbours. */
export interface Groundwork extends Traits {
  space: Space;
  points: Points;
  pointOfFlow: Int32Array;
  /** The first flow of each point. */
  flowOfPoint: Uint32Array;
  graph?: SnnGraph;
}

/** A port or other value with fewer flows cannot make a cluster of its own, and joins the other rare ones. */
const LEAST_FLOWS_OF_VALUE = 10;
const MOST_VALUES = 20_000;
/** Half a gigabyte. Only a wide table of millions of rows that are all unlike comes to it. */
const MOST_COORDINATES = 2 ** 26;

export function layGroundwork(scene: Outline): Groundwork | Abstention {
  const traits = traitsOf(scene);
  const { data, weights } = traits;
  const poolBelow = (): number => Math.max(LEAST_FLOWS_OF_VALUE, data.rows / MOST_VALUES);
  const space = buildSpace(sampleReference(data), { weights, poolBelow, flat: true });
  const collapsed = collapse(space, data, {
    step: data.rows > 100_000 ? 1 / 4 : 1 / 8,
    coarsen: { most: 20_000 + data.rows / 20, widest: 1 },
  });
  const columns = axisNames(space).length;
  if (columns === 0) return { abstains: 'the input has no columns that vary' };
  if (collapsed.rows.length * Math.max(columns, CLUSTER_RANGES.k.max) > MOST_COORDINATES)
    return { abstains: `its ${formatCount(collapsed.rows.length)} distinct rows are too many to cluster` };
  const points = pointsOf(space, data, collapsed);
  const shared = (column: Float64Array): Float64Array => resized(column, column.length);
  return {
    ...traits,
    space,
    points: { ...points, coordinates: shared(points.coordinates), weights: shared(points.weights) },
    pointOfFlow: collapsed.pointOfRow,
    flowOfPoint: resized(collapsed.rows, points.count),
  };
}

function within(parameters: ClusterParameters, name: keyof typeof CLUSTER_RANGES): number {
  const { min, max } = CLUSTER_RANGES[name];
  return Math.max(min, Math.min(max, Math.round(parameters[name])));
}

/** Per point, its group from 0, or -1 for noise; and the groundwork, with the graph if one was needed. */
export function partition(
  groundwork: Groundwork,
  parameters: ClusterParameters,
): { groupOfPoint: Int32Array; groundwork: Groundwork } {
  const { data, weights, points, reach, flowOfPoint } = groundwork;
  if (parameters.method === 'k-prototypes') {
    const prototypes = fitPrototypes(data, within(parameters, 'prototypes'), { weights });
    return { groupOfPoint: assignPrototypes(prototypes, data, flowOfPoint), groundwork };
  }
  const k = within(parameters, 'k');
  const graph = groundwork.graph?.k === k ? groundwork.graph : snnGraph(points, k, reach);
  const eps = Math.min(k - 1, within(parameters, 'eps'));
  return {
    groupOfPoint: snnClusters(graph, points.weights, eps, within(parameters, 'minPts')),
    groundwork: { ...groundwork, graph },
  };
}
