import type { Top, Volume } from '@shared/api/hosts';
import { formatBytes, formatCount } from '@shared/base/units';
import { annotationOf } from '@shared/case/casework';
import { useCase } from '../stores/case';
import type { TableColumn } from '../widgets/table';

export const VOLUME_COLUMNS: TableColumn<Volume>[] = [
  { title: 'Flows', width: 76, numeric: true, value: ({ flows }) => flows },
  {
    title: 'Flagged',
    width: 76,
    numeric: true,
    value: ({ flagged }) => flagged,
    cell: ({ flagged }) =>
      flagged > 0 && <strong style={{ color: 'var(--flagged)' }}>{formatCount(flagged)}</strong>,
  },
  {
    title: 'Sent',
    width: 72,
    numeric: true,
    value: ({ sent }) => sent,
    cell: ({ sent }) => formatBytes(sent),
  },
  {
    title: 'Received',
    width: 82,
    numeric: true,
    value: ({ received }) => received,
    cell: ({ received }) => formatBytes(received),
  },
];

/** The name that the analyst gave a host, else the one from the traffic. */
export function useNameColumn(): TableColumn<{ address: string; name: string }> {
  const annotations = useCase(({ work }) => work.annotations);
  return {
    title: 'Name',
    value: ({ address, name }) => annotationOf({ annotations }, 'host', address)?.name || name,
  };
}

/** "12", or "the first 2,000 of 31,000". */
export function countOf({ total, rows }: Top<unknown>): string {
  return (rows.length < total ? `the first ${formatCount(rows.length)} of ` : '') + formatCount(total);
}
