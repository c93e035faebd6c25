import { totalOf } from '../base/statistics';
import type { Evidence, Finding, FindingSet, Severity, Suppressed, Thresholds } from './finding';

export interface RankedFinding {
  finding: Finding;
  /** Its place in `FindingSet.findings`. */
  index: number;
  bits: number;
  /** The evidence that passes its detector's threshold. */
  evidence: Evidence[];
}

/** Below this a finding is not listed unless the user asks for it. */
export const FAINT_BITS = 8;
/** From here on, a finding with much at stake is at least of medium severity. */
export const SERIOUS_BITS = 11;
/** Below this any other finding is of low severity. */
export const NOTABLE_BITS = 14;
/** From here on a finding can be of high severity. */
export const CONVINCING_BITS = 20;

export const AUTOMATIC: Thresholds = { detectors: {} };
export const NOTHING_SUPPRESSED: Suppressed = { findings: [], detectors: [] };

export const gravityOf = (severity: Severity): number => ['low', 'medium', 'high'].indexOf(severity);

/** Families add up; within one, only the strongest counts. */
export function combineBits(evidence: readonly Evidence[]): number {
  const strongest = new Map<string, number>();
  for (const { family, bits } of evidence)
    strongest.set(family, Math.max(bits, strongest.get(family) ?? bits));
  return totalOf([...strongest.values()]);
}

/** All candidates that are not suppressed, the analyst's own first, then the gravest, then the strongest, whatever the overall threshold. */
export function rankFindings(
  set: FindingSet,
  thresholds: Thresholds,
  suppressed: Suppressed,
): RankedFinding[] {
  const hidden = new Set(suppressed.findings);
  const bars = new Map<string, number>();
  for (const status of set.detectors) {
    if (status.ran && !suppressed.detectors.includes(status.id)) {
      bars.set(status.id, thresholds.detectors[status.id] ?? status.automatic);
    }
  }
  return set.findings
    .map((finding, index) => {
      const evidence = finding.evidence.filter(
        ({ detector, score }) => score >= (bars.get(detector) ?? Infinity),
      );
      return { finding, index, evidence, bits: combineBits(evidence) };
    })
    .filter(
      ({ finding, evidence }) =>
        finding.isOwn || ((evidence.length > 0 || finding.isHeld) && !hidden.has(finding.key)),
    )
    .sort(
      (a, b) =>
        Number(!a.finding.isOwn) - Number(!b.finding.isOwn) ||
        gravityOf(b.finding.severity) - gravityOf(a.finding.severity) ||
        b.bits - a.bits ||
        a.index - b.index,
    );
}

/** The findings that are listed, best first. The window and the engine both call this. */
export function listFindings(
  set: FindingSet,
  thresholds: Thresholds,
  suppressed: Suppressed,
): RankedFinding[] {
  const bar = thresholds.overall ?? set.automatic;
  return rankFindings(set, thresholds, suppressed).filter(
    ({ finding, bits }) => bits >= bar || finding.isHeld,
  );
}

/** The findings that would be listed but for the suppressions, of flows and of detectors alike. */
export function hiddenFindings(set: FindingSet, thresholds: Thresholds, suppressed: Suppressed): Finding[] {
  const staying = new Set(listFindings(set, thresholds, suppressed).map(({ index }) => index));
  return listFindings(set, thresholds, NOTHING_SUPPRESSED).flatMap(({ finding, index }) =>
    staying.has(index) ? [] : finding,
  );
}
