import { ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ClusterMembers, Member } from '@shared/api/clusters';
import { formatCount } from '@shared/base/units';
import type { ClusterLevel } from '@shared/methods/clusters';
import { api } from '../engine/connection';
import { useEngine } from '../stores/use-engine';
import { SeverityBadge } from '../widgets/badge';
import { IconButton } from '../widgets/button';
import { HostLink } from '../widgets/host-link';
import { Loaded } from '../widgets/states';
import { Table, type TableColumn } from '../widgets/table';
import styles from './clusters.module.css';

/** One step down from a cluster: to one of its hosts, or one of its behaviours. */
export interface Step {
  of: keyof ClusterMembers;
  label: string;
  filter: string;
}

const COUNTS: TableColumn<Member>[] = [
  {
    title: 'Finding',
    width: 76,
    cell: ({ finding }) =>
      finding && (
        <span title={finding.title}>
          <SeverityBadge severity={finding.severity} />
        </span>
      ),
  },
  { title: 'Flows', width: 62, numeric: true, value: ({ flows }) => flows },
];

const HOST: TableColumn<ClusterMembers['hosts']['rows'][number]> = {
  title: 'Host',
  value: ({ address }) => address,
  cell: ({ address, name }) => (
    <span className="ellipsis">
      <HostLink address={address} /> <span className="soft">{name}</span>
    </span>
  ),
};

const BEHAVIOUR: TableColumn<ClusterMembers['behaviours']['rows'][number]> = {
  title: 'Party, client and service',
  value: ({ party }) => party,
  cell: ({ client, party, service }) => (
    <div className={styles.behaviour} title={`${client} to ${party}, ${service}`}>
      <div className="ellipsis">{party}</div>
      <div className="ellipsis soft">
        {client}, {service}
      </div>
    </div>
  ),
};

interface MemberTableProps<Row> {
  label: string;
  column: TableColumn<Row>;
  rows: Row[];
  rowHeight?: number;
  isPart: boolean;
  action: string;
  onOpen: (row: Row) => void;
}

function MemberTable<Row extends Member>({ column, action, ...table }: MemberTableProps<Row>): ReactElement {
  const onward: TableColumn<Row> = {
    title: '',
    width: 48,
    cell: (row) => <IconButton icon={ChevronRight} label={action} onClick={() => table.onOpen(row)} />,
  };
  return <Table {...table} columns={[column, ...COUNTS, onward]} />;
}

interface MembersProps {
  level: ClusterLevel;
  clusterKey: string;
  filter: string;
  of: keyof ClusterMembers;
  onStep: (step: Step) => void;
}

export function Members({ level, clusterKey, filter, of, onStep }: MembersProps): ReactElement {
  const query = useEngine(() => api.clusterMembers(level, clusterKey, filter), [level, clusterKey, filter]);
  return (
    <Loaded query={query}>
      {({ hosts, behaviours, [of]: { total, rows } }) => (
        <>
          {of === 'hosts' ? (
            <MemberTable
              label="Hosts of the cluster"
              column={HOST}
              rows={hosts.rows}
              isPart={total > rows.length}
              action="Show its behaviours"
              onOpen={({ address }) => onStep({ of, label: address, filter: `host = ${address}` })}
            />
          ) : (
            <MemberTable
              label="Behaviours of the cluster"
              column={BEHAVIOUR}
              rows={behaviours.rows}
              rowHeight={42}
              isPart={total > rows.length}
              action="Show its flows"
              onOpen={({ party, service, filter }) => onStep({ of, label: `${party}, ${service}`, filter })}
            />
          )}
          {total > rows.length && (
            <small className={styles.caption}>
              The first {formatCount(rows.length)} of {formatCount(total)}
            </small>
          )}
        </>
      )}
    </Loaded>
  );
}
