import type { HostFacts, Volume } from '@shared/api/hosts';
import { formatBytes, formatCount } from '@shared/base/units';
import type { TableColumn } from '../widgets/table';

export const VOLUME_COLUMNS: TableColumn<Volume>[] = [
  { title: 'Flows', field: 'flows', width: 76, numeric: true, value: ({ flows }) => flows },
  {
    title: 'Flagged',
    field: 'flagged',
    width: 76,
    numeric: true,
    value: ({ flagged }) => flagged,
    cell: ({ flagged }) =>
      flagged > 0 && <strong style={{ color: 'var(--flagged)' }}>{formatCount(flagged)}</strong>,
  },
  {
    title: 'Sent',
    field: 'sent',
    width: 72,
    numeric: true,
    value: ({ sent }) => sent,
    cell: ({ sent }) => formatBytes(sent),
  },
  {
    title: 'Received',
    field: 'received',
    width: 82,
    numeric: true,
    value: ({ received }) => received,
    cell: ({ received }) => formatBytes(received),
  },
];

/** A host's name and owner, or what a group address is. */
export const NAME_COLUMN: TableColumn<HostFacts> = {
  title: 'Name',
  field: 'name',
  value: ({ name }) => name,
  cell: ({ name, side, owner, country }) => {
    const aside =
      side === 'group'
        ? 'A group, not a host'
        : [owner.replace(/^AS\d+ /, ''), country].filter(Boolean).join(', ');
    return (
      <span title={[name, owner, country].filter(Boolean).join('\n')}>
        {name} <span className="faint">{aside}</span>
      </span>
    );
  },
};
