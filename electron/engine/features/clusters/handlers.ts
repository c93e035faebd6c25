import type { Handlers } from '@shared/api';
import type { ClustersApi } from '@shared/api/clusters';
import { UserError } from '@shared/base/errors';
import { sharedColumn } from '@shared/base/memory';
import type { ClusterLevel } from '@shared/methods/clusters';
import { derived } from '../../base/derived';
import type { Runner } from '../../base/pool/runner';
import { assessed, assessmentOf, type Analysis } from '../kit/analysis';
import type { Desk } from '../kit/desk';
import type { Clustering } from './clustering';
import { clusteringOf } from './levels';
import { membersBehind } from './members';
import { standingsOf } from './standings';

function clusteringAt(analysis: Analysis, level: ClusterLevel): Clustering {
  const clustering = clusteringOf(analysis, level);
  if (!clustering) throw new UserError(`There are no clusters of ${level} in this case.`);
  return clustering;
}

const idOf = ({ clusters }: Clustering, key: string): number =>
  clusters.find((cluster) => cluster.key === key)?.id ?? -1;

function flowsAmong(selected: Uint32Array, { ofFlow, ofOtherEnd }: Clustering, id: number): Uint32Array {
  const flows = sharedColumn(Uint32Array, selected.length);
  let count = 0;
  for (let at = 0; at < selected.length; at++) {
    const flow = selected[at];
    if (ofFlow[flow] === id || ofOtherEnd?.[flow] === id) flows[count++] = flow;
  }
  return flows.subarray(0, count);
}

/** The first clusters are the ones that are drawn. They stay the same while the thresholds move. */
const layoutOf = derived(
  (clustering: Clustering, runner: Runner, order: { id: number }[]) =>
    runner.run('clusters', 'layout', {
      clusters: order.map(({ id }) => clustering.clusters[id - 1]),
      centres: clustering.centres(),
    }),
  (clustering, runner) => [clustering, runner],
);

export function clustersApi(desk: Desk): Handlers<ClustersApi> {
  return {
    async clusterOverview(level, filter) {
      const analysis = assessed(desk.analysis());
      const selected = await analysis.store.select(filter);
      const clustering = clusteringAt(analysis, level);
      const { ofFlow, ofOtherEnd } = clustering;
      const matching = new Uint32Array(clustering.clusters.length + 1);
      for (let at = 0; at < selected.length; at++) {
        matching[ofFlow[selected[at]]]++;
        if (ofOtherEnd?.[selected[at]]) matching[ofOtherEnd[selected[at]]]++;
      }
      const standings = standingsOf(clustering, analysis);
      return {
        level,
        clusters: standings.map((cluster) => ({ ...cluster, matching: matching[cluster.id] })),
        noise: matching[0],
        layout: await layoutOf(clustering, analysis.runner, standings),
      };
    },

    async clusterProfile(level, keys, filter) {
      const analysis = desk.analysis();
      const selected = await analysis.store.select(filter);
      const clustering = clusteringAt(analysis, level);
      const groups = keys.map((key) => flowsAmong(selected, clustering, idOf(clustering, key)));
      const { data: traits } = assessmentOf(analysis.outcomes.cluster).detail.groundwork;
      const job = { scene: analysis.scene, traits, groups };
      return { keys, ...(await analysis.runner.run('clusters', 'profile', job)) };
    },

    async clusterMembers(level, key, filter) {
      const analysis = desk.analysis();
      const selected = await analysis.store.select(filter);
      const clustering = clusteringAt(analysis, level);
      const [id, { ofHost }] = [idOf(clustering, key), clustering];
      return membersBehind(
        analysis,
        flowsAmong(selected, clustering, id),
        ofHost && ((host) => ofHost[host] === id),
      );
    },
  };
}
