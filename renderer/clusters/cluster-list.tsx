import { FilterX } from 'lucide-react';
import { useMemo, type ReactElement } from 'react';
import { formatBits, formatCount, plural } from '@shared/base/units';
import { useKept } from '../stores/kept';
import { setFocus } from '../stores/selection';
import { Badge, SeverityBadge } from '../widgets/badge';
import { Panel } from '../widgets/panel';
import { Empty } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import styles from './clusters.module.css';
import { titleOf, type ShownCluster } from './standing';

const ROW_HEIGHT = 62;

function Summary({ cluster }: { cluster: ShownCluster }): ReactElement {
  const { description, flows, known, matching } = cluster;
  return (
    <div className={styles.summary} title={description}>
      <div className="row" style={{ gap: 6 }}>
        <strong className="ellipsis">{titleOf(cluster)}</strong>
        {known && <Badge tone="good">Known</Badge>}
        {matching < flows && <small className="faint">{formatCount(matching)} match</small>}
      </div>
      <small className="soft">{description}</small>
    </div>
  );
}

const COLUMNS: TableColumn<ShownCluster>[] = [
  {
    title: 'Cluster and size',
    value: ({ matching }) => -matching,
    cell: (cluster) => <Summary cluster={cluster} />,
  },
  {
    title: 'Evidence',
    width: 76,
    numeric: true,
    value: ({ evidence }) => evidence,
    cell: ({ evidence, finding }) => (
      <div className={styles.behaviour}>
        {finding && <SeverityBadge severity={finding.severity} />}
        <div className="faint">{formatBits(evidence)}</div>
      </div>
    ),
  },
];

const EXPORTED: TableColumn<ShownCluster>[] = [
  { title: 'id', value: ({ id }) => id },
  { title: 'key', value: ({ key }) => key },
  { title: 'name', value: ({ name }) => name ?? '' },
  { title: 'description', value: ({ description }) => description },
  { title: 'flows', value: ({ flows }) => flows },
  { title: 'matching', value: ({ matching }) => matching },
  { title: 'flagged', value: ({ flagged }) => flagged },
  { title: 'finding', value: ({ finding }) => finding?.rank ?? '' },
  { title: 'evidence', value: ({ evidence }) => Math.round(evidence * 10) / 10 },
  { title: 'bits', value: ({ bits }) => Math.round(bits * 10) / 10 },
  { title: 'known', value: ({ known }) => (known ? 'yes' : 'no') },
];

export function ClusterList({
  clusters,
  total,
  selected,
}: {
  clusters: ShownCluster[];
  total: number;
  selected?: ShownCluster;
}): ReactElement {
  const [search, setSearch] = useKept('cluster search', '');
  const rows = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/);
    return clusters.filter(({ name = '', description }) =>
      words.every((word) => `${name} ${description}`.toLowerCase().includes(word)),
    );
  }, [clusters, search]);
  return (
    <Panel
      title="Worth a look first"
      note={
        rows.length < total
          ? `${formatCount(rows.length)} of ${formatCount(total)}`
          : plural(total, 'cluster')
      }
      actions={<ExportRows label="clusters" columns={EXPORTED} rows={rows} />}
    >
      <input
        type="search"
        className={styles.search}
        aria-label="Search clusters"
        placeholder="Search names and descriptions"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      {rows.length > 0 ? (
        <Table
          label="Clusters"
          columns={COLUMNS}
          rows={rows}
          rowHeight={ROW_HEIGHT}
          isSelected={({ key }) => key === selected?.key}
          onSelect={({ key }) => setFocus(key)}
        />
      ) : (
        <Empty icon={FilterX} title="No cluster matches">
          {clusters.length > 0 ? 'Try other words.' : 'The filter matches no flow of any cluster.'}
        </Empty>
      )}
    </Panel>
  );
}
