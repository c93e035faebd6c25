import type { Evidence } from '@shared/findings/finding';
import { sum, topRow, type Rows } from '../../base/columns/rows';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Draft, Witness } from './draft';

/** Its `flowBits` are ranks: every capture has flows with many bits, and the average flow has CHANCE_BITS. */
export const RANKING_FAMILY = 'outlier';
export const CHANCE_BITS = 1 / Math.LN2;
/** Outliers are rare ports, hosts and sizes, which a behaviour has mostly been credited for already. */
const MOST_SUPPORT_BITS = 3;
const LEAST_MENTIONED_BITS = 0.5;
const MOST_SUPPORTED = 300;
/** What these detectors find has unusual content by its nature, so the content sensors only say it again. */
const ODD_BY_CONTENT = ['guessing', 'service', 'dns', 'icmp'];

export interface Judge extends Witness {
  flowBits: Float32Array;
  ranks: boolean;
}

/** The detectors that judge single flows. */
export function judgesAmong(witnesses: Witness[]): Judge[] {
  return witnesses.flatMap((witness) => {
    const { flowBits } = witness.assessment;
    return flowBits ? [{ ...witness, flowBits, ranks: witness.detector.family === RANKING_FAMILY }] : [];
  });
}

/** Per flow, the ranking detectors' bits: halfway between their mean and the highest, so that agreement counts. */
export function oddnessOf(scene: Scene, judges: Judge[]): Float32Array {
  const columns = judges.filter(({ ranks }) => ranks).map(({ flowBits }) => flowBits);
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

/** What each judge holds against some flows. `weigh` turns the mean bits of a ranking detector into evidence. */
export function evidenceOn(
  scene: Scene,
  judges: Judge[],
  flows: Rows,
  weigh: (mean: number) => number,
): Evidence[] {
  return judges.flatMap(({ detector, assessment, flowBits, ranks }): Evidence[] => {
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
export function support(scene: Scene, judges: Judge[], drafts: Draft[]): void {
  const weigh = (mean: number): number => Math.min(MOST_SUPPORT_BITS, (mean - CHANCE_BITS) / 2);
  for (const { flows, evidence } of drafts.slice(0, MOST_SUPPORTED)) {
    const further = judges.filter(
      ({ detector }) => !evidence.some((known) => known.detector === detector.id),
    );
    evidence.push(...evidenceOn(scene, further, flows, weigh));
    const cause = evidence.find(({ detector }) => ODD_BY_CONTENT.includes(detector));
    const content = evidence.find(({ detector }) => detector === 'payload');
    if (cause && content) content.family = cause.family;
  }
}
