import type { Handlers } from '@shared/api';
import type { ClustersApi } from '@shared/api/clusters';
import { sharedColumn } from '@shared/base/memory';
import type { Workspace } from '../../app/workspace';
import type { ClusterDetail } from '../../detect/detectors/cluster';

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

export function clustersApi(workspace: Workspace): Handlers<ClustersApi> {
  const detailOf = (): ClusterDetail => workspace.session.assessment<ClusterDetail>('cluster').detail;
  return {
    async clusterOverview(filter) {
      const { session } = workspace;
      const selected = await session.select(filter);
      const { clusters, clusterOfFlow, clusterOfPoint, groundwork } = detailOf();
      const { ranks } = session;
      const [matching, flagged] = [
        new Uint32Array(clusters.length + 1),
        new Uint32Array(clusters.length + 1),
      ];
      for (let at = 0; at < selected.length; at++) {
        matching[clusterOfFlow[selected[at]]]++;
        if (ranks[selected[at]] > 0) flagged[clusterOfFlow[selected[at]]]++;
      }
      const layout = await session.memo('cluster layout', [clusters], () =>
        session.runner.run('clusters', 'layout', { clusters, clusterOfPoint, points: groundwork.points }),
      );
      const counted = clusters.map((cluster) => ({
        ...cluster,
        matching: matching[cluster.id],
        flagged: flagged[cluster.id],
      }));
      return { clusters: counted, noise: matching[0], layout };
    },

    async clusterProfile(keys, filter) {
      const { session } = workspace;
      const selected = await session.select(filter);
      const detail = detailOf();
      const groups = keys.map((key) => membersAmong(selected, detail, key));
      const job = { scene: session.scene, traits: detail.groundwork.data, groups };
      return { keys, ...(await session.runner.run('clusters', 'profile', job)) };
    },
  };
}
