import { useMemo } from 'react';
import type { CountedCluster } from '@shared/api/clusters';
import type { Target } from '@shared/case/casework';
import { quote } from '@shared/filter/write';
import { CLUSTER_DEFAULTS, levelOfKey, type Cluster, type ClusterParameters } from '@shared/methods/clusters';
import { useCase, useDetector, useParameters } from '../stores/case';

/** The origin of the filter clause that this view sets, and so does not follow itself. */
export const ORIGIN = 'cluster';

/** Of the selected cluster, then of the one that it is compared with. */
export const SERIES = ['var(--series-1)', 'var(--series-4)'];

/** A cluster with what the analyst has made of it. */
export interface ShownCluster extends CountedCluster {
  name?: string;
  known: boolean;
  /** A cluster of flows that passes the detector's threshold, and so counts as evidence. */
  odd: boolean;
}

export const titleOf = ({ name, label }: ShownCluster): string => name || label;

export function targetOf({ key, description }: Cluster): Target {
  return { kind: 'cluster', key, title: description, filter: `cluster = ${quote(key)}` };
}

export function useClusterParameters(): ClusterParameters {
  return { ...CLUSTER_DEFAULTS, ...useParameters<ClusterParameters>('cluster') };
}

export function useShownClusters(clusters: CountedCluster[]): ShownCluster[] {
  const annotations = useCase(({ work }) => work.annotations);
  const detector = useDetector('cluster');
  const threshold =
    useCase(({ work }) => work.thresholds.detectors.cluster) ??
    (detector?.ran ? detector.automatic : Infinity);
  const { known } = useClusterParameters();
  return useMemo(() => {
    const names = new Map(
      annotations.filter(({ kind }) => kind === 'cluster').map(({ key, name }) => [key, name]),
    );
    return clusters.map((cluster) => {
      const isKnown = known.includes(cluster.key);
      return {
        ...cluster,
        name: names.get(cluster.key),
        known: isKnown,
        odd: levelOfKey(cluster.key) === 'flows' && !isKnown && cluster.bits >= threshold,
      };
    });
  }, [clusters, annotations, known, threshold]);
}
