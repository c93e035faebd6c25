import type { Change, Judgement, NetworkFinding } from '@shared/case/network';

function findingJson(finding: NetworkFinding, place: number): object {
  const { key, severity, bits, title, why, flows, detectors, reasons, filter, first, last, trend, verdict } =
    finding;
  const state = first < last ? 'running' : 'new';
  return {
    rank: place + 1,
    key,
    severity,
    bits,
    title,
    why,
    flows,
    detectors,
    reasons,
    filter,
    state,
    since: first,
    trend,
    verdict,
  };
}

export function changeJson({ kind, about, title, severity, filter, seen }: Change): object {
  return { kind, about, title, severity, filter, firstSeen: seen?.first, lastSeen: seen?.last };
}

export function judgementJson(judgement: Judgement): object {
  const { day, days, findings, explained, benign, suppressed, changes, changeCounts, caveats } = judgement;
  return {
    day,
    comparedWith: days.slice(0, -1),
    findings: findings.map(findingJson),
    notListed: { explained: explained.length, benign: benign.length, suppressed },
    changes: changes.map(changeJson),
    changeCounts,
    caveats,
  };
}
