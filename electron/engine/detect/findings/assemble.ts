import type { DetectorStatus, FindingSet, Histogram } from '@shared/findings/finding';
import { FAINT_BITS } from '@shared/findings/ranking';
import type { Scene } from '../../traffic/behaviours/scene';
import { isUnused } from '../../traffic/gather';
import { DETECTORS } from '../detectors/registry';
import { hasRun, type Assessment, type Outcomes } from '../kit/detector';
import { histogramOf } from '../kit/histogram';
import { weighCoincidences } from './coincidences';
import type { Run } from './draft';
import { finishFindings, settleSeverities } from './finish';
import { flowRunsAmong, oddnessOf, support } from './flow-evidence';
import { scoreFlows } from './flow-scores';
import { describeExamined } from './limits';
import { mergeClaims } from './merge';
import { draftOutliers } from './outliers';
import { explainPeaks } from './peaks';
import { tellStories } from './stories';

export interface FindingTable {
  set: FindingSet;
  /** Per flow, its place in `set.findings`, or -1. */
  findingOfFlow: Int32Array;
  /** Per flow, in bits: its own evidence and that of the behaviour it belongs to. Always finite. */
  flowScores: Float32Array;
}

/** Most detectors find nothing, and then one flow stands for all. */
function scoreHistogram({ flowScores, threshold }: Assessment): Histogram {
  if (!isUnused(flowScores, flowScores.length)) return histogramOf(flowScores, 'linear', threshold);
  const { edges, counts } = histogramOf(flowScores.subarray(0, 1), 'linear', threshold);
  return { edges, counts: counts.map((count) => count * flowScores.length) };
}

function statusesOf(outcomes: Outcomes): DetectorStatus[] {
  return DETECTORS.filter(({ id }) => id in outcomes).map(
    ({ id, title, description, unit, quotesContent }) => {
      const outcome = outcomes[id];
      if (!hasRun(outcome)) return { id, title, description, ran: false, reason: outcome.abstains };
      const { edges, counts } = scoreHistogram(outcome);
      // The slider must reach past the highest score, where it switches the detector off.
      const top = edges[counts.length];
      const histogram = { counts, edges: edges.with(-1, top + (top - edges[0]) / 1000) };
      return {
        id,
        title,
        description,
        quotesContent,
        ran: true,
        unit,
        automatic: outcome.threshold,
        histogram,
      };
    },
  );
}

/** Turns the evidence of all detectors that have ended into one set of findings, in which no flow is listed twice. */
export function assembleFindings(scene: Scene, outcomes: Outcomes): FindingTable {
  const runs = DETECTORS.flatMap((detector): Run[] => {
    const assessment = outcomes[detector.id];
    return hasRun(assessment) ? [{ detector, assessment }] : [];
  });
  const flowRuns = flowRunsAmong(runs);
  const oddness = oddnessOf(scene, flowRuns);
  const claims = mergeClaims(scene, runs);
  support(scene, runs, claims);
  weighCoincidences(scene, claims);
  const outliers = draftOutliers(scene, flowRuns, oddness, claims);
  const { findings, findingOfFlow } = finishFindings(scene, [...claims, ...outliers]);

  const set: FindingSet = {
    findings,
    stories: [],
    detectors: statusesOf(outcomes),
    examined: { ...describeExamined(scene, outcomes), peaks: explainPeaks(scene, findingOfFlow) },
    automatic: FAINT_BITS,
  };
  settleSeverities(set);
  set.stories = tellStories(set);
  return { set, findingOfFlow, flowScores: scoreFlows(scene, runs, oddness, set, findingOfFlow) };
}
