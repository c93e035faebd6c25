import { isoTime } from '@shared/base/time';
import { csvText, type Cell } from '../../base/csv';
import type { Report, ReportFinding } from './report';

const COLUMNS: Record<string, (finding: ReportFinding) => Cell> = {
  rank: ({ rank }) => rank,
  severity: ({ severity }) => severity,
  bits: ({ bits }) => bits,
  title: ({ title }) => title,
  why: ({ why }) => why,
  verdict: ({ verdict }) => verdict,
  tags: ({ tags }) => tags.join('; '),
  note: ({ note }) => note,
  host: ({ host }) => host,
  peers: ({ peers }) => peers.join('; '),
  peer_count: ({ peerCount }) => peerCount,
  names: ({ names }) => names.join('; '),
  start: ({ span }) => span && isoTime(span.start),
  end: ({ span }) => span && isoTime(span.end),
  flows: ({ flows }) => flows,
  bytes: ({ bytes }) => bytes,
  filter: ({ filter }) => filter,
};

/** With a byte-order mark, without which Excel would misread the analyst's notes. */
export function findingsCsv({ findings }: Report): string {
  return `\ufeff${csvText([Object.keys(COLUMNS), ...findings.map((finding) => Object.values(COLUMNS).map((cell) => cell(finding)))])}`;
}
