import { Download } from 'lucide-react';
import type { ReactElement } from 'react';
import type {
  HostProfile,
  HostTableName,
  HostTableRows,
  HostTableTops,
  PeerRow,
  ServiceRow,
  Top,
} from '@shared/api/hosts';
import { formatCount, formatShare, plural } from '@shared/base/units';
import { allOf, quote } from '@shared/filter/write';
import { api } from '../engine/connection';
import { FlowTable } from '../flows/flow-table';
import { save } from '../stores/actions';
import { useKept } from '../stores/kept';
import { addClause, go } from '../stores/selection';
import { IconButton } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { HostLink } from '../widgets/host-link';
import layout from '../widgets/layout.module.css';
import { Empty } from '../widgets/states';
import { Table, type TableColumn } from '../widgets/table';
import type { Wanted } from '../widgets/use-wanted';
import { NAME_COLUMN, VOLUME_COLUMNS } from './host-columns';
import { HostTimeline } from './host-timeline';

type Tab = HostTableName | 'timeline' | 'flows';

function serviceColumns(peers: string): TableColumn<ServiceRow>[] {
  return [
    { title: 'Port', field: 'port', value: ({ port }) => port },
    { title: 'Service', field: 'service', value: ({ service }) => service },
    { title: peers, field: 'peers', width: 72, numeric: true, value: (row) => row.peers },
    {
      title: 'Failed',
      field: 'failed',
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
  field: 'others',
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
        title={`See who else talked to ${address}, in the whole case`}
        onClick={() => go({ view: 'hosts', focus: address, clauses: [] })}
      >
        {plural(others, 'other')}
      </button>
    ),
};

interface HostTablesProps {
  host: HostProfile;
  /** Matches its flows. */
  filter: string;
  tables: Record<HostTableName, Wanted>;
  /** The moment at which its timeline opens. */
  mark: number | null;
}

/** A host's timeline, peers, services, names and flows, one at a time. */
export function HostTables({ host, filter, tables, mark }: HostTablesProps): ReactElement {
  const [tab, setTab] = useKept<Tab>('host tab', 'peerList');
  const { address, peerList, offered, used, asked } = host;

  function listing<Name extends HostTableName>(
    name: Name,
    label: string,
    columns: TableColumn<HostTableRows[Name]>[],
    filterOf: (row: HostTableRows[Name]) => string,
  ): ReactElement[] {
    const [top, { wanted, wholeOf }] = [(host as HostTableTops)[name], tables[name]];
    const open = (row: HostTableRows[Name]): void => addClause({ text: filterOf(row) }, 'flows');
    return [
      <>
        <span className="grow ellipsis faint">{top.total > 0 && 'Double-click for the flows'}</span>
        <IconButton
          icon={Download}
          label={`Export ${label} as CSV`}
          disabled={top.total === 0}
          onClick={() => save(api.exportHostTable(address, filter, name, wanted.order))}
        />
      </>,
      top.total > 0 ? (
        <Table key={tab} label={label} columns={columns} rows={top.rows} whole={wholeOf(top)} onOpen={open} />
      ) : (
        <Empty title={`No ${label}`} />
      ),
    ];
  }

  const peerColumns: TableColumn<PeerRow>[] = [
    {
      title: 'Address',
      field: 'address',
      value: (row) => row.address,
      cell: (row) => <HostLink address={row.address} />,
    },
    NAME_COLUMN,
    ...VOLUME_COLUMNS,
    OTHERS,
  ];
  const [actions, content] = {
    peerList: () =>
      listing('peerList', 'peers', peerColumns, (peer) =>
        peer.address === address
          ? `src = ${address} and dst = ${address}`
          : `host = ${address} and host = ${peer.address}`,
      ),
    offered: () =>
      listing('offered', 'ports called on it', serviceColumns('Clients'), (row) =>
        allOf(`dst = ${address}`, row.filter),
      ),
    used: () =>
      listing('used', 'ports that it called', serviceColumns('Servers'), (row) =>
        allOf(`src = ${address}`, row.filter),
      ),
    asked: () =>
      listing(
        'asked',
        'names',
        [
          { title: 'Name that it asked for or called', field: 'name', value: (row) => row.name },
          ...VOLUME_COLUMNS,
        ],
        (row) => `src = ${address} and first_name = ${quote(row.name)}`,
      ),
    timeline: () => [
      <span className="grow ellipsis faint">Each first time, in the whole case</span>,
      <HostTimeline address={address} mark={mark} />,
    ],
    flows: () => [null, <FlowTable filter={filter} />],
  }[tab]();

  const counted = (title: string, { total }: Top<unknown>): string => `${title} ${formatCount(total)}`;
  const tabs = {
    timeline: 'Timeline',
    peerList: counted('Peers', peerList),
    offered: counted('Ports in', offered),
    used: counted('Ports out', used),
    asked: counted('Names', asked),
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
