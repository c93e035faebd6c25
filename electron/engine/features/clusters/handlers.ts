import type { Handlers } from '@shared/api';
import type { ClustersApi } from '@shared/api/clusters';
import { sharedColumn } from '@shared/base/memory';
import { derived } from '../../base/derived';
import type { Runner } from '../../base/pool/runner';
import type { ClusterDetail } from '../../detect/detectors/cluster';
import { assessmentOf } from '../kit/analysis';
import type { Desk } from '../kit/desk';

function membersAmong(
  selected: Uint32Array,
  { clusters, clusterOfFlow }: ClusterDetail,
  key: string,
): Uint32Array {
  const cluster = clusters.find((candidate) => candidate.key === key);
  if (!cluster) return new Uint32Array();
  const members = sharedColumn(Uint32Array, cluster.flows);
  let count = 0;
  for (let at = 0; at < selected.length; at++)
    if (clusterOfFlow[selected[at]] === cluster.id) members[count++] = selected[at];
  return members.subarray(0, count);
}

const layoutOf = derived(({ clusters, clusterOfPoint, groundwork }: ClusterDetail, runner: Runner) =>
  runner.run('clusters', 'layout', { clusters, clusterOfPoint, points: groundwork.points }),
);

export function clustersApi(desk: Desk): Handlers<ClustersApi> {
  return {
    async clusterOverview(filter) {
      const analysis = desk.analysis();
      const selected = await analysis.store.select(filter);
      const { detail } = assessmentOf(analysis.outcomes.cluster);
      const { clusters, clusterOfFlow } = detail;
      const { ranks } = analysis;
      const [matching, flagged] = [
        new Uint32Array(clusters.length + 1),
        new Uint32Array(clusters.length + 1),
      ];
      for (let at = 0; at < selected.length; at++) {
        matching[clusterOfFlow[selected[at]]]++;
        if (ranks[selected[at]] > 0) flagged[clusterOfFlow[selected[at]]]++;
      }
      const layout = await layoutOf(detail, analysis.runner);
      const counted = clusters.map((cluster) => ({
        ...cluster,
        matching: matching[cluster.id],
        flagged: flagged[cluster.id],
      }));
      return { clusters: counted, noise: matching[0], layout };
    },

    async clusterProfile(keys, filter) {
      const analysis = desk.analysis();
      const selected = await analysis.store.select(filter);
      const { detail } = assessmentOf(analysis.outcomes.cluster);
      const groups = keys.map((key) => membersAmong(selected, detail, key));
      const job = { scene: analysis.scene, traits: detail.groundwork.data, groups };
      return { keys, ...(await analysis.runner.run('clusters', 'profile', job)) };
    },
  };
}
