import { describeRange } from '@shared/base/time';
import { formatBytes, formatCount, plural } from '@shared/base/units';
import { describeNames } from '@shared/findings/reasons';
import type { ReportFinding } from './report';

/** The particulars of a finding as every format lists them, without the empty ones. */
export function factsOf(
  { span, flows, bytes, peers, peerCount, names, filter, detail }: ReportFinding,
  zone: string,
): [string, string][] {
  const facts: [string, string][] = [
    ['When', span ? `${describeRange(span, zone)} ${zone}` : ''],
    ['Volume', bytes > 0 ? `${plural(flows, 'flow')}, ${formatBytes(bytes)}` : ''],
    [
      'Peers',
      peers.join(', ') +
        (peerCount > peers.length ? ` and ${formatCount(peerCount - peers.length)} more` : ''),
    ],
    ['Names', describeNames(names)],
    ['Filter', filter],
    ['Community ID', detail?.communityId ?? ''],
  ];
  return facts.filter(([, value]) => value !== '');
}

export const HOW_TO_READ =
  'A finding is a group of flows that make up one unusual behaviour. Its score is in bits of surprise: each bit halves the odds that ordinary traffic would show it. Unusual does not mean malicious; only a verdict says that.';
