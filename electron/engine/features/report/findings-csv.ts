import { isoTime } from '@shared/base/time';
import { csvText, type Cell } from '../../base/csv';
import type { Report, ReportFinding } from './report';

type Line = Partial<ReportFinding> & Pick<ReportFinding, 'title' | 'tags'> & { kind: string; name?: string };

const COLUMNS: Record<string, (line: Line) => Cell> = {
  rank: ({ rank }) => rank,
  severity: ({ severity }) => severity,
  bits: ({ bits }) => bits,
  title: ({ title, name }) => (name ? `${name} (${title})` : title),
  why: ({ why }) => why,
  verdict: ({ verdict }) => verdict,
  tags: ({ tags }) => tags.join('; '),
  note: ({ note }) => note,
  host: ({ kind, host, title }) => (kind === 'host' ? title : host),
  peers: ({ peers }) => peers?.join('; '),
  peer_count: ({ peerCount }) => peerCount,
  names: ({ names }) => names?.join('; '),
  start: ({ span }) => span && isoTime(span.start),
  end: ({ span }) => span && isoTime(span.end),
  flows: ({ flows }) => flows,
  bytes: ({ bytes }) => bytes,
  filter: ({ filter }) => filter,
  techniques: ({ techniques }) => techniques?.map(({ id }) => id).join('; '),
  kind: ({ kind }) => kind,
};

/** The findings, and then the notes on anything else. Without the byte-order mark, Excel would misread the notes. */
export function findingsCsv({ findings, notes }: Report): string {
  const lines: Line[] = [...findings.map((finding) => ({ ...finding, kind: 'finding' })), ...notes];
  const rows = lines.map((line) => Object.values(COLUMNS).map((cell) => cell(line)));
  return `\ufeff${csvText([Object.keys(COLUMNS), ...rows])}`;
}
