import type { ReactElement } from 'react';
import type { HostProfile, PeerRow, ServiceRow, Top } from '@shared/api/hosts';
import { formatCount, formatShare, plural } from '@shared/base/units';
import { allOf, quote } from '@shared/filter/write';
import { FlowTable } from '../flows/flow-table';
import { useKept } from '../stores/kept';
import { addClause, showView } from '../stores/selection';
import { Segmented } from '../widgets/fields';
import { HostLink } from '../widgets/host-link';
import layout from '../widgets/layout.module.css';
import { Empty } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import { countOf, useNameColumn, VOLUME_COLUMNS } from './host-columns';

type Tab = 'peers' | 'offered' | 'used' | 'names' | 'flows';

function serviceColumns(peers: string): TableColumn<ServiceRow>[] {
  return [
    { title: 'Port', value: ({ port }) => port },
    { title: 'Service', value: ({ service }) => service },
    { title: peers, width: 72, numeric: true, value: (row) => row.peers },
    {
      title: 'Failed',
      width: 68,
      numeric: true,
      value: ({ failed, flows }) => failed / flows,
      cell: ({ failed, flows }) => failed > 0 && formatShare(failed / flows),
    },
    ...VOLUME_COLUMNS,
  ];
}

const OTHERS: TableColumn<PeerRow> = {
  title: 'Who else',
  width: 96,
  numeric: true,
  value: ({ others }) => others,
  cell: ({ address, others }) =>
    others === 0 ? (
      <span className="faint">Nobody</span>
    ) : (
      <button
        type="button"
        className="link"
        title={`See who else talked to ${address}`}
        onClick={() => showView('hosts', address)}
      >
        {plural(others, 'other')}
      </button>
    ),
};

/** A host's peers, services, names and flows, one at a time. `filter` matches its flows. */
export function HostTables({ host, filter }: { host: HostProfile; filter: string }): ReactElement {
  const [tab, setTab] = useKept<Tab>('host tab', 'peers');
  const nameColumn = useNameColumn();
  const { address, peerList, offered, used, asked } = host;

  function listing<Row>(
    label: string,
    top: Top<Row>,
    columns: TableColumn<Row>[],
    filterOf: (row: Row) => string,
  ): ReactElement[] {
    const hint = top.rows.length < top.total ? countOf(top) : top.total > 0 && 'Double-click for the flows';
    const open = (row: Row): void => addClause({ text: filterOf(row) }, 'flows');
    return [
      <>
        <span className="grow ellipsis faint">{hint}</span>
        <ExportRows label={label} columns={columns} rows={top.rows} />
      </>,
      top.total > 0 ? (
        <Table key={tab} label={label} columns={columns} rows={top.rows} onOpen={open} />
      ) : (
        <Empty title={`No ${label}`} />
      ),
    ];
  }

  const peerColumns: TableColumn<PeerRow>[] = [
    { title: 'Address', value: (row) => row.address, cell: (row) => <HostLink address={row.address} /> },
    nameColumn,
    ...VOLUME_COLUMNS,
    OTHERS,
  ];
  const [actions, content] = {
    peers: () =>
      listing('peers', peerList, peerColumns, (peer) => `host = ${address} and host = ${peer.address}`),
    offered: () =>
      listing('ports called on it', offered, serviceColumns('Clients'), (row) =>
        allOf(`dst = ${address}`, row.filter),
      ),
    used: () =>
      listing('ports that it called', used, serviceColumns('Servers'), (row) =>
        allOf(`src = ${address}`, row.filter),
      ),
    names: () =>
      listing(
        'names',
        asked,
        [{ title: 'Name that it asked for or called', value: (row) => row.name }, ...VOLUME_COLUMNS],
        (row) => `src = ${address} and name = ${quote(row.name)}`,
      ),
    flows: () => [null, <FlowTable filter={filter} />],
  }[tab]();

  const counted = (title: string, { total }: Top<unknown>): string => `${title} ${formatCount(total)}`;
  const tabs = {
    peers: counted('Peers', peerList),
    offered: counted('Ports in', offered),
    used: counted('Ports out', used),
    names: counted('Names', asked),
    flows: 'Flows',
  };
  return (
    <section className={`${layout.panel} grow`} aria-label="Traffic of the host">
      <header style={{ paddingLeft: 4 }}>
        <Segmented label="Show" value={tab} options={tabs} onChange={setTab} />
        {actions}
      </header>
      {content}
    </section>
  );
}
