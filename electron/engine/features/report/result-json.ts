import { isoTime } from '@shared/base/time';
import type { Peak } from '@shared/findings/finding';
import { countedReasons } from '@shared/findings/reasons';
import type { Summary } from '@shared/methods/patterns';
import { maskUris } from '../../network/masking';
import { baselineChanges } from '../baselines/changes';
import { mainClustering } from '../clusters/levels';
import { standingsOf } from '../clusters/standings';
import type { Assessed } from '../kit/analysis';
import { captureJson } from './capture-json';

function peakJson({ listed }: Assessed, { span, size, cause, finding, explanation }: Peak): object {
  const rank = 1 + listed.findIndex(({ index }) => index === finding);
  return {
    start: isoTime(span.start),
    end: isoTime(span.end),
    size,
    cause,
    ...(rank > 0 ? { finding: rank } : { explanation }),
  };
}

export function analysisJson(
  analysis: Assessed,
  { lines }: Summary,
  timings: Record<string, number>,
): object {
  const { extent, limits, doubt, peaks } = analysis.findings.set.examined;
  const baseline = baselineChanges(analysis);
  const clustering = mainClustering(analysis);
  const clusters = clustering ? standingsOf(clustering, analysis) : [];
  return {
    capture: captureJson(analysis.traffic),
    homeNetworks: analysis.scene.homeNetworks,
    examined: { extent, limits, doubt, peaks: peaks.map((peak) => peakJson(analysis, peak)) },
    findings: analysis.listed.map(({ finding, bits, evidence }, place) => ({
      rank: place + 1,
      key: finding.key,
      severity: finding.severity,
      bits: Math.round(bits * 10) / 10,
      title: maskUris(finding.title),
      why: maskUris(finding.why),
      flows: finding.flows,
      detectors: [...new Set(evidence.map(({ detector }) => detector))],
      reasons: countedReasons(evidence).map(({ text, bits, counts }) => ({
        text: maskUris(text),
        bits: counts ? Math.round(bits * 10) / 10 : 0,
      })),
      filter: finding.filter,
    })),
    changes: baseline?.changes.map(({ kind, about, title, filter }) => ({
      kind,
      about,
      title: maskUris(title),
      filter,
    })),
    changeCounts: baseline?.changeCounts,
    explainedByBaseline: baseline?.explained,
    patterns: lines.map(({ description, filter, anomalous, normal, bits, classes }) => ({
      description,
      filter,
      flagged: anomalous,
      normal,
      bits: Math.round(bits * 10) / 10,
      findings: classes.map(({ place }) => place),
    })),
    clusters: clusters.map(({ id, flows, description, finding }) => ({
      id,
      flows,
      description,
      finding: finding?.rank,
    })),
    detectors: analysis.findings.set.detectors.map((status) =>
      status.ran ? { id: status.id, ran: true } : { id: status.id, ran: false, reason: status.reason },
    ),
    timings,
  };
}
