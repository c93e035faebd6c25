import { Equal, SearchX } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { capitalised, formatBytes, formatCount } from '@shared/base/units';
import { CHANGE_KINDS, type Change, type Sighting, type Thing } from '@shared/case/network';
import { api } from '../engine/connection';
import { useEngine } from '../stores/use-engine';
import { Badge } from '../widgets/badge';
import { Segmented } from '../widgets/fields';
import { Empty, Loaded } from '../widgets/states';
import { Table, type TableColumn } from '../widgets/table';
import type { DayProps } from './day-findings';
import styles from './networks.module.css';
import { seenColumns } from './seen';

const TONES: Record<Change['kind'], string> = {
  running: 'flagged',
  new: 'accent',
  grown: 'medium',
  gone: 'text-soft',
};
const SHOWN = 2000;

const THING_TITLES: Record<Thing, string> = {
  host: 'Hosts',
  service: 'Services',
  party: 'Parties',
  visitor: 'Visitors',
  account: 'Accounts',
  program: 'Programs',
  fingerprint: 'Fingerprints',
};

const CHANGE_COLUMNS: TableColumn<Change>[] = [
  {
    title: 'Change',
    value: ({ kind }) => kind,
    cell: ({ kind }) => <Badge tone={TONES[kind]}>{capitalised(kind)}</Badge>,
    width: 84,
  },
  {
    title: 'What',
    value: ({ title }) => title,
    cell: ({ title }) => <span className={styles.wrapped}>{title}</span>,
  },
  ...seenColumns<Change>(({ seen }) => seen),
];

export function Changes({ judgement: { changes, changeCounts }, showFlows }: DayProps): ReactElement {
  const [kind, setKind] = useState<Change['kind'] | 'all'>('all');
  const rows = changes.filter((change) => kind === 'all' || change.kind === kind);
  const total = CHANGE_KINDS.reduce(
    (sum, each) => sum + (kind === 'all' || each === kind ? changeCounts[each] : 0),
    0,
  );
  const kinds = CHANGE_KINDS.map((each) => [each, `${capitalised(each)} ${formatCount(changeCounts[each])}`]);
  return (
    <>
      <div className="row padded">
        <Segmented
          label="Kind of change"
          value={kind}
          options={{ all: 'All', ...Object.fromEntries(kinds) } as Record<typeof kind, string>}
          onChange={setKind}
        />
        {rows.length < total && (
          <span className="faint">The foremost {formatCount(rows.length)} are shown.</span>
        )}
      </div>
      {rows.length > 0 ? (
        <Table
          label="Changes"
          columns={CHANGE_COLUMNS}
          rows={rows}
          rowHeight={38}
          isPart={rows.length < total}
          onOpen={showFlows && (({ filter }: { filter: string }): void => showFlows(filter))}
        />
      ) : (
        <Empty icon={Equal} title="No such change" />
      )}
    </>
  );
}

export function Sightings({
  network,
  judgement: { day },
  showFlows,
  hostNames,
}: DayProps & { hostNames: Record<string, string> }): ReactElement {
  const [thing, setThing] = useState<Thing>('host');
  const [search, setSearch] = useState('');
  const query = useEngine(
    () => api.networkSightings(network, day, { thing, search, count: SHOWN }),
    [network, day, thing, search],
  );
  const flowsOf = ({ trend }: Sighting): number => trend.at(-1) ?? 0;
  const columns: TableColumn<Sighting>[] = [
    {
      title: 'Name',
      value: ({ name }) => (Object.hasOwn(hostNames, name) ? `${name} (${hostNames[name]})` : name),
    },
    { title: 'Flows', value: flowsOf, width: 84, numeric: true },
    {
      title: 'Bytes',
      value: ({ bytes }) => bytes,
      cell: ({ bytes }) => (bytes > 0 ? formatBytes(bytes) : ''),
      width: 96,
      numeric: true,
    },
    ...seenColumns<Sighting>((row) => row),
  ];
  return (
    <>
      <div className="row padded">
        <Segmented label="What to list" value={thing} options={THING_TITLES} onChange={setThing} />
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        {query.data && (
          <span className="faint">
            {query.data.total > SHOWN && `The ${formatCount(SHOWN)} busiest of `}
            {formatCount(query.data.total)}
          </span>
        )}
      </div>
      <Loaded query={query}>
        {({ rows, total }) =>
          total > 0 ? (
            <Table
              label={THING_TITLES[thing]}
              columns={columns}
              rows={rows}
              isPart={rows.length < total}
              onOpen={showFlows && (({ filter }: { filter: string }): void => showFlows(filter))}
            />
          ) : (
            <Empty icon={SearchX} title="None in these weeks" />
          )
        }
      </Loaded>
    </>
  );
}
