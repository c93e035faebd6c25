/** The clusterings of a case, each made when it is first asked for, and the `cluster` field that leads to them. */
import { shown } from '@shared/filter/values';
import { levelOfKey, type ClusterLevel } from '@shared/methods/clusters';
import { derived } from '../../base/derived';
import type { ClusterDetail } from '../../detect/detectors/cluster';
import type { FindingTable } from '../../detect/findings/assemble';
import { hasRun } from '../../detect/kit/detector';
import { centresOf } from '../../mining/clusters/k-prototypes';
import { keysOf, points, type Lookup, type Meaning } from '../../store/catalogue';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Fields } from '../../traffic/fields/field';
import type { Analysis } from '../kit/analysis';
import { ordinal } from '../kit/result-fields';
import { clusterBehaviours } from './behaviour-clusters';
import type { Clustering } from './clustering';
import { clusterHosts } from './host-clusters';

type Results = Pick<Analysis, 'scene' | 'outcomes' | 'findings'>;

/** The analyst's words make a new table of findings, with the same flows in each. */
const inputsOf = (scene: Scene, { findingOfFlow }: FindingTable): unknown[] => [scene, findingOfFlow];

const OF_SCENE = { behaviours: derived(clusterBehaviours, inputsOf), hosts: derived(clusterHosts, inputsOf) };

const ofDetector = derived(
  ({ clusters, clusterOfFlow, clusterOfPoint, groundwork }: ClusterDetail): Clustering => ({
    clusters,
    ofFlow: clusterOfFlow,
    centres: () => centresOf(groundwork.points, clusterOfPoint, clusters.length + 1),
  }),
);

/** Undefined until what it rests on is ready, and where the input has no such level. */
export function clusteringOf(
  { scene, outcomes, findings }: Results,
  level: ClusterLevel,
): Clustering | undefined {
  if (level === 'flows') return hasRun(outcomes.cluster) ? ofDetector(outcomes.cluster.detail) : undefined;
  if (!findings || !scene.traffic.provides.addresses) return undefined;
  return OF_SCENE[level](scene, findings.detected ?? findings);
}

/** The level whose numbers the `cluster` field holds, and on which the view opens. */
const mainLevel = ({ scene }: Results): ClusterLevel =>
  scene.traffic.provides.addresses ? 'behaviours' : 'flows';

export const mainClustering = (results: Results): Clustering | undefined =>
  clusteringOf(results, mainLevel(results));

export function clusterFields(results: Results): Fields {
  const { scene, findings } = results;
  if (mainLevel(results) === 'flows') {
    const clustering = mainClustering(results);
    return clustering ? { cluster: ordinal(clustering.ofFlow) } : {};
  }
  if (!findings) return {};
  let column: Int32Array | undefined;
  const at = (flow: number): number => (column ??= mainClustering(results)?.ofFlow)?.[flow] ?? NaN;
  return { cluster: { type: 'number', at, inputs: inputsOf(scene, findings.detected ?? findings) } };
}

const NUMBER = /^\d{1,9}$/;

/** A key names a cluster of any level, and a number one of the main level. */
export function clusterLookup(results: Results): Lookup {
  return (condition) => {
    const [wanted, meanings] = [new Set(keysOf(condition)), [] as Meaning[]];
    const levelOf = (key: string): ClusterLevel => (NUMBER.test(key) ? mainLevel(results) : levelOfKey(key));
    for (const level of ['behaviours', 'flows', 'hosts'] as const) {
      const clustering = [...wanted].some((key) => levelOf(key) === level) && clusteringOf(results, level);
      if (!clustering) continue;
      const ids = clustering.clusters
        .filter(
          ({ key, id }) => +wanted.delete(key) + +(level === mainLevel(results) && wanted.delete(String(id))),
        )
        .map(({ id }) => id);
      if (ids.length === 0) continue;
      [clustering.ofFlow, clustering.ofOtherEnd].forEach((column, end) => {
        if (column)
          meanings.push({
            name: `cluster of ${level} ${end}`,
            field: ordinal(column),
            intervals: points(ids),
          });
      });
    }
    const doubtOf = (key: string): string => {
      const main = mainClustering(results);
      if (!main) return 'The clusters are not ready yet.';
      return NUMBER.test(key)
        ? `There is no cluster ${key}: this case has ${main.clusters.length}.`
        : `The cluster ${shown(key)} is gone, as the flows have been grouped anew. Pick it again.`;
    };
    return [...meanings, ...[...wanted].map((key) => ({ doubt: doubtOf(key) }))];
  };
}
