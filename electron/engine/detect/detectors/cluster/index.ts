import { sharedColumn } from '@shared/base/memory';
import { formatShare } from '@shared/base/units';
import { CLUSTER_DEFAULTS, type Cluster, type ClusterParameters } from '@shared/methods/clusters';
import type { Outline } from '../../../traffic/behaviours/scene';
import type { Detector } from '../../kit/detector';
import { calibrateOutliers } from '../../kit/outliers/calibration';
import { catalogue } from './catalogue';
import { layGroundwork, partition, type Groundwork } from './partition';

export interface ClusterDetail {
  /** Shared memory. The id of each flow's cluster, from 1; 0 for noise. */
  clusterOfFlow: Int32Array;
  /** Cluster `id` is at position `id - 1`. */
  clusters: Cluster[];
  clusterOfPoint: Int32Array;
  groundwork: Groundwork;
}

/** In bits: a cluster that, with all that is close to it, holds under 0.4% of the flows. */
const LEAST_ODD = 8;

export const clusterDetector: Detector<null, ClusterParameters, ClusterDetail> = {
  id: 'cluster',
  version: 1,
  title: 'Odd clusters',
  description: 'Small groups of flows that are alike, and unlike the rest of the traffic.',
  unit: 'bits',
  family: 'outlier',
  general: true,
  outlineOnly: true,
  needs: [],
  late: true,
  defaults: CLUSTER_DEFAULTS,
  /** Clusters describe the capture itself, so a baseline has nothing to teach. */
  learn: () => null,

  score(scene: Outline, { parameters, previous }) {
    const laid = previous?.groundwork ?? layGroundwork(scene);
    if ('abstains' in laid) return laid;
    const { groupOfPoint, groundwork } = partition(laid, parameters);
    const found = catalogue(scene, groundwork, groupOfPoint);
    const { clusterOfFlow, clusters } = found;

    const known = new Set(parameters.known);
    const bitsOfId = [0, ...clusters.map(({ key, bits }) => (known.has(key) ? 0 : bits))];
    const scores = sharedColumn(Float32Array, clusterOfFlow.length);
    const usual = new Float32Array(scores.length);
    for (let flow = 0; flow < scores.length; flow++) {
      const id = clusterOfFlow[flow];
      scores[flow] = bitsOfId[id];
      usual[flow] = id === 0 ? 0 : clusters[id - 1].bits;
    }
    // Known clusters stay among the usual scores, so that marking one does not bring the next over the threshold.
    const calibrated = calibrateOutliers(scores, usual, LEAST_ODD);
    for (let flow = 0; flow < scores.length; flow++) if (clusterOfFlow[flow] === 0) scores[flow] = NaN;
    return { ...calibrated, detail: { ...found, groundwork } };
  },

  explain(_scene, { detail: { clusterOfFlow, clusters } }, flow) {
    const cluster = clusters[clusterOfFlow[flow] - 1];
    if (!cluster) return 'It belongs to no cluster.';
    return `It belongs to a cluster (${cluster.description}) that, with all that is like it, makes up ${formatShare(2 ** -cluster.bits)} of the traffic.`;
  },
};

declare module '../../kit/detector' {
  interface Details {
    cluster: ClusterDetail;
  }
}
