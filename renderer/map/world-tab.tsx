import { Database, FileUp, Globe, Network, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { MapQuery, Region, RegionKind, RegionSource, RegionTotals } from '@shared/api/map';
import { formatTime } from '@shared/base/time';
import { formatBytes, formatCompact, formatCount } from '@shared/base/units';
import { api } from '../engine/connection';
import { withFiles } from '../stores/actions';
import { refreshQueries } from '../stores/case';
import { useKept } from '../stores/kept';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { Button, IconButton } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { Menu } from '../widgets/menu';
import { Panel } from '../widgets/panel';
import { Sized } from '../widgets/sized';
import { Empty, Loaded } from '../widgets/states';
import { ExportRows, Table, type TableColumn } from '../widgets/table';
import type { Pane } from './choices';
import { loadCountries } from './countries';
import styles from './map.module.css';
import { pickLabel, togglePick, usePick } from './picks';
import { WorldMap } from './world-map';

type Row = RegionTotals['rows'][number];

const KINDS: Record<RegionKind, string> = { country: 'Countries', asn: 'Networks' };
const FILES: Record<RegionKind, string> = { country: 'country MMDB', asn: 'ASN MMDB' };

const counted = (title: string, field: 'hosts' | 'flows' | 'failures'): TableColumn<Row> => ({
  title,
  value: (row) => row[field],
  cell: (row) => (row[field] < 10_000 ? formatCount : formatCompact)(row[field]),
  width: 58,
  numeric: true,
});

const COLUMNS: TableColumn<Row>[] = [
  { title: 'Name', value: ({ name }) => name },
  counted('Hosts', 'hosts'),
  counted('Flows', 'flows'),
  counted('Failed', 'failures'),
  {
    title: 'Bytes',
    value: ({ bytes }) => bytes,
    cell: ({ bytes }) => formatBytes(bytes),
    width: 68,
    numeric: true,
  },
];

function load(kind: RegionKind): Promise<void> {
  return withFiles({ title: `Load your own ${FILES[kind]} file`, choose: 'file' }, ([file]) =>
    api.loadRegions(kind, file).then(refreshQueries),
  );
}

function describeSource({ type, builtAt, isOwn }: RegionSource): string {
  return `${isOwn ? `Your ${type}` : 'IPtoASN data'} of ${formatTime(builtAt, 'UTC').slice(0, 10)}`;
}

function DataMenu({ kind, canRemove }: { kind: RegionKind; canRemove: boolean }): ReactElement {
  const remove = (): Promise<unknown> => attempt(api.removeRegions(kind).then(refreshQueries));
  return (
    <Menu
      items={[
        { label: `Load your own ${FILES[kind]}…`, icon: FileUp, run: () => load(kind) },
        { label: `Remove your ${FILES[kind]}`, icon: Trash2, disabled: !canRemove, run: remove },
      ]}
    >
      <IconButton icon={Database} label={`Data of ${KINDS[kind].toLowerCase()}`} />
    </Menu>
  );
}

/** The outside addresses by country, and by autonomous system if the user has such data. */
export function WorldTab({ pane, query }: { pane: Pane; query: MapQuery }): ReactElement {
  const [kind, setKind] = useKept<RegionKind>('region kind', 'country');
  const { side } = pane;
  const atlas = useEngine(loadCountries, []);
  const countries = useEngine(() => api.mapRegions(query, side, 'country'), [query, side]);
  const systems = useEngine(
    () => (kind === 'asn' ? api.mapRegions(query, side, kind) : null),
    [query, side, kind],
  );
  const listed = kind === 'asn' ? systems : countries;
  const picked = usePick(pane)?.label;

  async function pick(ofKind: RegionKind, { key, name }: Region): Promise<void> {
    const filter = await attempt(api.regionFilter(ofKind, key, side.end));
    if (filter) togglePick(pane, filter, name);
  }

  if (side.realm === 'home') {
    return (
      <Empty icon={Globe} title="Internal flows have no country">
        Choose another direction to see where the outside addresses are registered.
      </Empty>
    );
  }
  const [source, listedSource] = [countries.data?.source, listed.data?.source];
  return (
    <div className={styles.world}>
      <Panel title={`${pane.title} by country`} note={source && describeSource(source)} figure>
        <Loaded query={atlas}>
          {(shapes) => (
            <Loaded query={countries}>
              {({ rows }) => (
                <Sized>
                  {(size) => (
                    <WorldMap countries={shapes} {...{ rows, size }} onPick={(row) => pick('country', row)} />
                  )}
                </Sized>
              )}
            </Loaded>
          )}
        </Loaded>
      </Panel>
      <Panel
        title="Ranking"
        actions={
          <>
            <Segmented label="Rank by" value={kind} options={KINDS} onChange={setKind} />
            <DataMenu kind={kind} canRemove={!!listedSource?.isOwn || !!listed.error} />
            <ExportRows label={KINDS[kind]} columns={COLUMNS} rows={listed.data?.rows ?? []} />
          </>
        }
      >
        <Loaded query={listed}>
          {({ rows, total }) =>
            !listedSource ? (
              <Empty
                icon={Network}
                title="No data on networks"
                actions={
                  <Button icon={FileUp} onClick={() => load('asn')}>
                    Load an ASN MMDB…
                  </Button>
                }
              >
                With an MMDB file of AS numbers, such as GeoLite2 ASN, this lists who runs the outside
                addresses.
              </Empty>
            ) : rows.length === 0 ? (
              <Empty title="No outside addresses">No flow that passes the filter has one on this side.</Empty>
            ) : (
              <>
                <Table
                  label={KINDS[kind]}
                  columns={COLUMNS}
                  rows={rows}
                  isSelected={({ name }) => picked === pickLabel(pane, name)}
                  onSelect={(row) => pick(kind, row)}
                />
                <footer className={styles.legend}>
                  {total > rows.length &&
                    `The busiest ${formatCount(rows.length)} of ${formatCount(total)}. `}
                  {kind === 'asn' && describeSource(listedSource)}
                </footer>
              </>
            )
          }
        </Loaded>
      </Panel>
    </div>
  );
}
