import { CircleCheck } from 'lucide-react';
import { useMemo, type ReactElement } from 'react';
import { POLICY_KINDS, type Inventory, type PolicyKind, type PolicyUse } from '@shared/api/inventory';
import { formatTime } from '@shared/base/time';
import { capitalised, formatBytes, formatCount, plural } from '@shared/base/units';
import { api } from '../engine/connection';
import { useSummary, useTimeZone } from '../stores/case';
import { useKept } from '../stores/kept';
import { addClause, currentFilter, useFilter } from '../stores/selection';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Segmented } from '../widgets/fields';
import { Found } from '../widgets/found';
import { HostLink } from '../widgets/host-link';
import { Panel } from '../widgets/panel';
import { Empty, Loaded } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import { View } from '../widgets/view';

const LABEL = 'policy inventory';

const ORIGIN = 'inventory';

async function showFlows(use: PolicyUse): Promise<void> {
  const text = await attempt(api.inventoryFilter(currentFilter(ORIGIN), use));
  if (text) addClause({ text, label: `${use.what} on ${use.host}`, origin: ORIGIN }, 'flows');
}

function columnsOf(zone: string, hasTimes: boolean): TableColumn<PolicyUse>[] {
  const lastSeen: TableColumn<PolicyUse> = {
    title: 'Last seen',
    width: 132,
    value: ({ span }) => formatTime(span.end, zone, 'minute'),
  };
  return [
    { title: 'Kind', width: 116, value: ({ kind }) => POLICY_KINDS[kind] },
    { title: 'What', value: ({ what }) => what },
    { title: 'Host', value: ({ host }) => host, cell: ({ host }) => <HostLink address={host} /> },
    { title: 'Role', width: 64, value: ({ offers }) => (offers ? 'Server' : 'Client') },
    { title: 'Busiest peer', value: ({ peer }) => peer, cell: ({ peer }) => <HostLink address={peer} /> },
    { title: 'Peers', width: 68, numeric: true, value: ({ peerCount }) => peerCount },
    {
      title: 'Flows',
      width: 72,
      numeric: true,
      value: ({ flows }) => flows,
      cell: (use) => (
        <button
          type="button"
          className="link"
          aria-label={`Show the flows of ${use.what} on ${use.host}`}
          onClick={() => showFlows(use)}
        >
          {formatCount(use.flows)}
        </button>
      ),
    },
    {
      title: 'Bytes',
      width: 76,
      numeric: true,
      value: ({ bytes }) => bytes,
      cell: ({ bytes }) => formatBytes(bytes),
    },
    ...(hasTimes ? [lastSeen] : []),
    { title: 'Known by', width: 92, value: ({ knownBy }) => capitalised(knownBy) },
  ];
}

function Uses({
  inventory: { uses, leftOut },
  filtered,
}: {
  inventory: Inventory;
  filtered: boolean;
}): ReactElement {
  const [chosen, setChosen] = useKept<PolicyKind | 'all'>('inventory kind', 'all');
  const zone = useTimeZone();
  const { times } = useSummary().provides;
  const columns = useMemo(() => columnsOf(zone, times), [zone, times]);
  const options: Partial<Record<PolicyKind | 'all', string>> = { all: 'All' };
  for (const { kind } of uses) options[kind] = POLICY_KINDS[kind];
  const kind = chosen in options ? chosen : 'all';
  const rows = useMemo(() => uses.filter((use) => kind === 'all' || use.kind === kind), [uses, kind]);

  if (uses.length === 0) {
    return (
      <Empty icon={CircleCheck} title={filtered ? 'Nothing in this selection' : 'Nothing to list'}>
        No VPN, tunnel, remote control, peer-to-peer traffic or cleartext login was recognised.
      </Empty>
    );
  }
  const hosts = new Set(rows.map(({ host }) => host)).size;
  return (
    <Panel
      title="In use"
      className="grow"
      note={`${plural(rows.length, 'use')} on ${plural(hosts, 'host')}${leftOut > 0 ? `; the smallest ${formatCount(leftOut)} are left out` : ''}`}
      actions={
        <>
          <Segmented label="Kind" value={kind} options={options} onChange={setChosen} />
          <ExportRows label={LABEL} columns={columns} rows={rows} />
        </>
      }
    >
      <Found>{`In use here: ${[...new Set(uses.map(({ what }) => what))].join(', ')}.`}</Found>
      <Table label={LABEL} columns={columns} rows={rows} isPart={leftOut > 0} onOpen={showFlows} />
    </Panel>
  );
}

export function InventoryView(): ReactElement {
  const filter = useFilter(ORIGIN);
  const query = useEngine(() => api.policyInventory(filter), [filter]);
  return (
    <View
      title="Inventory"
      hint="What your site may have rules about, unusual or not. What is known by its port alone is a guess."
      needs="addresses"
    >
      <Loaded query={query}>{(inventory) => <Uses inventory={inventory} filtered={filter !== ''} />}</Loaded>
    </View>
  );
}
