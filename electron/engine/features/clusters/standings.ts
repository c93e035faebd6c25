import type { CountedCluster } from '@shared/api/clusters';
import { derived } from '../../base/derived';
import { clusterDetector } from '../../detect/detectors/cluster';
import { findingAt, parametersOf, type Assessed } from '../kit/analysis';
import type { Clustering } from './clustering';

export type Standing = Omit<CountedCluster, 'matching'>;

const knownKeys = ({ settings }: Assessed): string[] => parametersOf(clusterDetector, settings).known;

function weigh({ clusters, ofFlow }: Clustering, analysis: Assessed): Standing[] {
  const { ranks, findings, suppressing } = analysis;
  const [own, flagged, scores] = [0, 1, 2].map(() => new Float64Array(clusters.length + 1));
  const gravest = new Int32Array(clusters.length + 1).fill(-1);
  for (let flow = 0; flow < ofFlow.length; flow++) {
    const id = ofFlow[flow];
    own[id]++;
    if (!suppressing.flows?.[flow]) scores[id] += findings.flowScores[flow];
    if (ranks[flow] === 0) continue;
    flagged[id]++;
    if (gravest[id] < 0 || ranks[flow] < ranks[gravest[id]]) gravest[id] = flow;
  }
  return clusters.map((cluster) => ({
    ...cluster,
    flagged: flagged[cluster.id],
    finding: findingAt(analysis, gravest[cluster.id]),
    evidence: scores[cluster.id] / Math.max(1, own[cluster.id]),
  }));
}

/**
 * The clusters in the order in which they deserve a look: one for each listed finding, the gravest first; then the
 * other clusters of those findings; then the rest by the evidence against their flows; and last the known ones.
 */
export const standingsOf = derived(
  (clustering: Clustering, analysis: Assessed): Standing[] => {
    const known = new Set(knownKeys(analysis));
    const rankOf = ({ finding }: Standing): number => finding?.rank ?? analysis.listed.length + 1;
    // Of the clusters that share a finding, the one that holds most of it and least else shows it best.
    const fitOf = ({ flagged, flows }: Standing): number => flagged ** 2 / flows;
    const sorted = weigh(clustering, analysis).sort(
      (a, b) => rankOf(a) - rankOf(b) || fitOf(b) - fitOf(a) || b.evidence - a.evidence,
    );
    const tiers: Standing[][] = [[], [], []];
    const told = new Set<number>();
    for (const cluster of sorted) {
      if (known.has(cluster.key)) tiers[2].push(cluster);
      else {
        tiers[cluster.finding && !told.has(rankOf(cluster)) ? 0 : 1].push(cluster);
        told.add(rankOf(cluster));
      }
    }
    return tiers.flat();
  },
  (_clustering, analysis) => [analysis.ranks, analysis.suppressing, knownKeys(analysis)],
);
