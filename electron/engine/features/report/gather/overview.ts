import { describeRange } from '@shared/base/time';
import { formatBytes, formatCount, formatDuration, plural } from '@shared/base/units';
import type { ReportChoices } from '@shared/case/casework';
import { hiddenFindings } from '@shared/findings/ranking';
import { nameOfFiles } from '../../../ingest/files/evidence';
import { summariseTraffic } from '../../../traffic/summary';
import type { Assessed } from '../../kit/analysis';
import type { Report } from '../report';
import { gatherIpSpace } from './ip-space';
import { isAttack } from './matters';
import { describeFindings, summarise, type Gathered } from './summary';

const TIMELINE_SLICES = 160;
const MOST_WARNINGS = 5;

function describeSuppressed({ findings, work, suppressing }: Assessed): string | false {
  const hidden = hiddenFindings(findings.set, work.thresholds, suppressing);
  const high = hidden.filter(({ severity }) => severity === 'high').length;
  return (
    hidden.length > 0 &&
    `Suppressions, listed at the end, keep ${plural(hidden.length, 'finding')} out of this report${high > 0 ? `, ${formatCount(high)} of high severity` : ''}.`
  );
}

type Overview = Pick<
  Report,
  'title' | 'summary' | 'conclusion' | 'points' | 'overview' | 'caveats' | 'figures' | 'timeline' | 'ipSpace'
>;

export async function gatherOverview(
  analysis: Assessed,
  gathered: Gathered,
  options: ReportChoices,
): Promise<Overview> {
  const { traffic, work } = analysis;
  const { files, flows, packets, bytes, hosts, span, provides, health } = summariseTraffic(traffic);
  const zone = analysis.settings.timeZone;
  const range = provides.times ? span : null;
  const when = range ? `, from ${describeRange(range, zone)} ${zone}` : '';
  const records = plural(flows, provides.addresses ? 'flow' : 'record');
  return {
    title:
      work.title ||
      `${gathered.matters.some(isAttack) ? 'Incident' : 'Traffic'} report on ${nameOfFiles(files)}`,
    summary: work.summary,
    ...summarise(analysis, gathered),
    overview:
      `This report covers ${records} in ${nameOfFiles(files)}${when}. ${describeFindings(gathered.matters)}`.trim(),
    caveats: [
      ...health.warnings.slice(0, MOST_WARNINGS),
      health.warnings.length > MOST_WARNINGS &&
        `Reading gave ${plural(health.warnings.length - MOST_WARNINGS, 'more warning')}.`,
      analysis.failures.length > 0 &&
        `${plural(analysis.failures.length, 'detector')} failed, as listed at the end, so findings may be missing.`,
      analysis.isComplete ||
        'The analysis had not ended when this report was made, so findings may be missing.',
      describeSuppressed(analysis),
      ...analysis.findings.set.examined.limits,
      options.pseudonymise &&
        'Inside addresses, names and accounts, and the names of files, are replaced by pseudonyms. Payload and the paths of URLs are left out.',
    ].filter((caveat) => typeof caveat === 'string'),
    figures: [
      { label: 'Findings', value: formatCount(analysis.listed.length) },
      { label: provides.addresses ? 'Flows' : 'Records', value: formatCount(flows) },
      ...(provides.addresses
        ? [
            ...(packets > 0 ? [{ label: 'Packets', value: formatCount(packets) }] : []),
            ...(bytes > 0 ? [{ label: 'Volume', value: formatBytes(bytes) }] : []),
            { label: 'Addresses', value: formatCount(hosts) },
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
