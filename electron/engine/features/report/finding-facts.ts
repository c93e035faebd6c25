import { describeRange } from '@shared/base/time';
import { formatBytes, formatCount, plural } from '@shared/base/units';
import { describeNames } from '@shared/findings/reasons';
import { describeTechniques } from '@shared/findings/techniques';
import type { Report, ReportFinding } from './report';

const LONGEST_FILTER = 600;

/** The particulars of a finding as every format lists them, without the empty ones. */
export function factsOf(
  { span, flows, bytes, peers, peerCount, names, filter, detail, techniques, detectedAs }: ReportFinding,
  zone: string,
): [string, string][] {
  const facts: [string, string][] = [
    ['Detected as', detectedAs],
    ['ATT&CK', describeTechniques(techniques)],
    ['When', span ? `${describeRange(span, zone)} ${zone}` : ''],
    ['Volume', bytes > 0 ? `${plural(flows, 'flow')}, ${formatBytes(bytes)}` : ''],
    [
      'Peers',
      peers.join(', ') +
        (peerCount > peers.length ? ` and ${formatCount(peerCount - peers.length)} more` : ''),
    ],
    ['Names', describeNames(names)],
    [
      'Filter',
      filter.length > LONGEST_FILTER
        ? `${filter.slice(0, filter.lastIndexOf(' ', LONGEST_FILTER))} …`
        : filter,
    ],
    ['Community ID', detail?.communityId ?? ''],
  ];
  return facts.filter(([, value]) => value !== '');
}

export function chronologyLead({ incidents, timeZone }: Report): string {
  const steps = incidents.flatMap((incident) => incident.steps);
  const times = steps.some(({ span }) => span) ? `Times are in ${timeZone}. ` : '';
  return steps.every(({ verdict }) => verdict === 'attack')
    ? `${times}The analyst judged every step an attack.`
    : `${times}A step without a verdict is unusual, but may yet be harmless.`;
}

export const JUST_BEFORE = 'Just before, and in no step of its own';

export const leftOut = (count: number): string =>
  `${plural(count, 'more finding')} of high or medium severity ${count === 1 ? 'is' : 'are'} listed below.`;

export const HOW_TO_READ =
  'A finding is a group of flows that make up one unusual behaviour. Its score is in bits of surprise: the more bits, the rarer it is on ordinary networks. Unusual does not mean malicious; only a verdict says that.';
