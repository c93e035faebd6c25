import type { Evidence } from '@shared/findings/finding';
import { sum, topRow, type Rows } from '../../base/columns/rows';
import type { Scene } from '../../traffic/behaviours/scene';
import { CHANCE_BITS } from '../kit/outliers/calibration';
import type { Draft, Run } from './draft';

/** Its `flowBits` are ranks: every capture has flows with many bits. */
export const RANKING_FAMILY = 'outlier';
/** Outliers are rare ports, hosts and sizes, which a behaviour has mostly been credited for already. */
const MOST_SUPPORT_BITS = 1.5;
const LEAST_MENTIONED_BITS = 0.5;
const MOST_SUPPORTED = 300;

/** The run of a detector that judges single flows. */
export type FlowRun = Run & { flowBits: Float32Array; ranks: boolean };

export function flowRunsAmong(runs: Run[]): FlowRun[] {
  return runs.flatMap((run) => {
    const { flowBits } = run.assessment;
    return flowBits ? [{ ...run, flowBits, ranks: run.detector.family === RANKING_FAMILY }] : [];
  });
}

/** Per flow, the ranking detectors' bits: halfway between their mean and the highest, so that agreement counts. */
export function oddnessOf(scene: Scene, flowRuns: FlowRun[]): Float32Array {
  const columns = flowRuns.filter(({ ranks }) => ranks).map(({ flowBits }) => flowBits);
  const oddness = new Float32Array(scene.traffic.flows.count);
  if (columns.length === 0) return oddness;
  for (let flow = 0; flow < oddness.length; flow++) {
    let [total, highest] = [0, 0];
    for (let at = 0; at < columns.length; at++) {
      total += columns[at][flow];
      highest = Math.max(highest, columns[at][flow]);
    }
    oddness[flow] = (total / columns.length + highest) / 2;
  }
  return oddness;
}

/** What each detector holds against some flows. `weigh` turns the mean bits of a ranking detector into evidence. */
export function evidenceOn(
  scene: Scene,
  flowRuns: FlowRun[],
  flows: Rows,
  weigh: (mean: number) => number,
): Evidence[] {
  return flowRuns.flatMap(({ detector, assessment, flowBits, ranks }): Evidence[] => {
    const mean = sum(flows, flowBits) / flows.length;
    const bits = ranks ? weigh(mean) : mean;
    if (!(bits >= LEAST_MENTIONED_BITS)) return [];
    const flow = topRow(flows, assessment.flowScores);
    const sentence = detector.explain?.(scene, assessment, flow) ?? detector.description;
    const text =
      ranks && flows.length > 1
        ? `The strangest flow: ${sentence[0].toLowerCase()}${sentence.slice(1)}`
        : sentence;
    const { id, family } = detector;
    return [{ detector: id, family, score: assessment.flowScores[flow], bits, reasons: [{ text, bits }] }];
  });
}

/** Adds the evidence on single flows to the strongest behaviours. */
export function support(scene: Scene, runs: Run[], drafts: Draft[]): void {
  const flowRuns = flowRunsAmong(runs);
  const weigh = (mean: number): number => Math.min(MOST_SUPPORT_BITS, (mean - CHANCE_BITS) / 2);
  for (const { flows, evidence } of drafts.slice(0, MOST_SUPPORTED)) {
    const further = flowRuns.filter(
      ({ detector }) => !evidence.some((known) => known.detector === detector.id),
    );
    evidence.push(...evidenceOn(scene, further, flows, weigh));
    // What one detector finds may imply what another family finds, which then only says it again.
    for (const { detector } of runs) {
      if (!detector.implies || !evidence.some((known) => known.detector === detector.id)) continue;
      for (const known of evidence)
        if (detector.implies.includes(known.family)) known.family = detector.family;
    }
  }
}
