import type { ReportOptions } from '@shared/api/reports';
import { describeRange } from '@shared/base/time';
import { formatBytes, formatCount, formatDuration, plural } from '@shared/base/units';
import { nameOfFiles } from '../../../ingest/files/evidence';
import { summariseTraffic } from '../../../traffic/summary';
import type { Assessed } from '../../kit/analysis';
import type { Report, ReportFinding } from '../report';
import { gatherIpSpace } from './ip-space';

const TIMELINE_SLICES = 160;
const MOST_WARNINGS = 5;
const LIST = new Intl.ListFormat('en-GB');

function describeOutcome(findings: ReportFinding[]): string {
  if (findings.length === 0) return 'Nothing in it stands out as unusual.';
  const tally = (phrases: Record<string, (finding: ReportFinding) => boolean>): string =>
    LIST.format(
      Object.entries(phrases)
        .filter(([, holds]) => findings.some(holds))
        .map(([phrase, holds]) => `${formatCount(findings.filter(holds).length)} ${phrase}`),
    );
  const severities = tally({
    high: (f) => f.severity === 'high',
    medium: (f) => f.severity === 'medium',
    low: (f) => f.severity === 'low',
  });
  const verdicts = tally({
    'judged an attack': (f) => f.verdict === 'attack',
    'judged benign': (f) => f.verdict === 'benign',
    undecided: (f) => f.verdict === 'unsure',
    'not reviewed': (f) => !f.verdict,
  });
  const review = findings.some(({ verdict }) => verdict)
    ? `Verdicts: ${verdicts}.`
    : 'No finding has a verdict yet.';
  return `${plural(findings.length, 'behaviour stands', 'behaviours stand')} out; by severity, ${severities}. ${review}`;
}

type Overview = Pick<
  Report,
  'title' | 'summary' | 'overview' | 'caveats' | 'figures' | 'timeline' | 'ipSpace'
>;

export async function gatherOverview(
  analysis: Assessed,
  findings: ReportFinding[],
  options: ReportOptions,
): Promise<Overview> {
  const { traffic, work, suppressing } = analysis;
  const { files, flows, packets, bytes, hosts, span, provides, health } = summariseTraffic(traffic);
  const zone = analysis.settings.timeZone;
  const range = provides.times ? span : null;
  const when = range ? `, from ${describeRange(range, zone)} ${zone}` : '';
  const records = plural(flows, provides.addresses ? 'flow' : 'record');
  return {
    title: work.title || `Traffic report on ${nameOfFiles(files)}`,
    summary: work.summary,
    overview: `This report covers ${records} in ${nameOfFiles(files)}${when}. ${flows > 0 ? describeOutcome(findings) : 'There is no traffic to judge.'}`,
    caveats: [
      ...health.warnings.slice(0, MOST_WARNINGS),
      health.warnings.length > MOST_WARNINGS &&
        `Reading gave ${plural(health.warnings.length - MOST_WARNINGS, 'more warning')}.`,
      analysis.isComplete ||
        'The analysis had not ended when this report was made, so findings may be missing.',
      suppressing.findings.length > 0 &&
        `Suppressions, listed at the end, keep ${plural(suppressing.findings.length, 'candidate finding')} out of this report.`,
      options.pseudonymise &&
        'Inside addresses and names, and the names of files, are replaced by pseudonyms. Payload is left out.',
    ].filter((caveat) => typeof caveat === 'string'),
    figures: [
      { label: 'Findings', value: formatCount(findings.length) },
      { label: provides.addresses ? 'Flows' : 'Records', value: formatCount(flows) },
      ...(provides.addresses
        ? [
            { label: 'Packets', value: formatCount(packets) },
            { label: 'Volume', value: formatBytes(bytes) },
            { label: 'Hosts', value: formatCount(hosts) },
          ]
        : []),
      ...(range ? [{ label: 'Duration', value: formatDuration(range.end - range.start) }] : []),
    ],
    timeline: range && {
      range,
      flows: (await analysis.store.timeline('', range, TIMELINE_SLICES)).flows,
    },
    ipSpace: gatherIpSpace(analysis, options.pseudonymise),
  };
}
