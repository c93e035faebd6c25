import { Database, Download, FileUp, Trash2 } from 'lucide-react';
import { useEffect, useMemo, type ReactElement } from 'react';
import type { MapQuery, Measure, RankedRow, RankingKind, RegionKind } from '@shared/api/map';
import { formatBytes, formatCompact, formatCount, formatNumber } from '@shared/base/units';
import { GRAVITY, severityOf } from '@shared/findings/gravity';
import { networks } from '@shared/network/addresses';
import { api } from '../engine/connection';
import { save, withFiles } from '../stores/actions';
import { refreshQueries } from '../stores/case';
import { useKept } from '../stores/kept';
import { useFilter } from '../stores/selection';
import { attempt } from '../stores/toasts';
import { useEngine } from '../stores/use-engine';
import { SeverityBadge } from '../widgets/badge';
import { IconButton } from '../widgets/button';
import { Segmented } from '../widgets/fields';
import { Menu } from '../widgets/menu';
import { Panel } from '../widgets/panel';
import { Empty, Loaded } from '../widgets/states';
import { Table, type TableColumn } from '../widgets/table';
import { useWanted } from '../widgets/use-wanted';
import { goTo, MEASURES, useChoices, type Pane, type Tab } from './choices';
import styles from './map.module.css';
import { pickBlocks, pickLabel, pickRegion, usePick } from './picks';
import { describeSource } from './tips';

const FILES: Record<RegionKind, string> = { country: 'country MMDB', asn: 'ASN MMDB' };
const KINDS = { blocks: 'Blocks', asn: 'Owners', country: 'Countries' };
const ROW_HEIGHT = 38;

const briefly = (count: number): string => (count < 10_000 ? formatCount : formatCompact)(count);
const FORMATS = { flows: briefly, failures: briefly, bytes: formatBytes, surprise: formatNumber };

function Name({ row: { key, name, gravity }, isBlock }: { row: RankedRow; isBlock: boolean }): ReactElement {
  const severity = gravity > GRAVITY.low && severityOf(gravity);
  // An owner's name begins with its number.
  const isNumbered = name.startsWith(`${key} `);
  const [first, second] = isBlock ? [key, name] : isNumbered ? [name.slice(key.length + 1), key] : [name, ''];
  return (
    <div className={styles.ranked} title={`${first} ${second}`}>
      <div className="ellipsis">{first}</div>
      <small className="row faint">
        {severity && <SeverityBadge severity={severity} />}
        {second && <span className="ellipsis">{second}</span>}
      </small>
    </div>
  );
}

function columnsOf(measure: Measure, isBlock: boolean): TableColumn<RankedRow>[] {
  return [
    { title: 'Findings first', cell: (row) => <Name {...{ row, isBlock }} /> },
    {
      title: 'Hosts',
      field: 'hosts',
      width: 52,
      numeric: true,
      value: ({ hosts }) => hosts,
      cell: ({ hosts }) => briefly(hosts),
    },
    {
      title: MEASURES[measure].title,
      field: measure,
      width: 66,
      numeric: true,
      value: (row) => row[measure],
      cell: (row) => FORMATS[measure](row[measure]),
    },
  ];
}

function load(kind: RegionKind): Promise<void> {
  return withFiles({ title: `Load your own ${FILES[kind]} file`, choose: 'file' }, ([file]) =>
    api.loadRegions(kind, file).then(refreshQueries),
  );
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

/** A list that selects does not follow its own selection, or a click would empty and reorder it. */
export function useQueryBeside(query: MapQuery, { origin }: Pane): MapQuery {
  const [{ context, during }, filter] = [query, useFilter(origin)];
  return useMemo(() => ({ context, filter, during }), [context, filter, during]);
}

/** One side's blocks, owners or countries, ranked. */
export function Ranking({ panes, tab, query }: { panes: Pane[]; tab: Tab; query: MapQuery }): ReactElement {
  const [origin, setOrigin] = useKept(`ranked side of ${tab}`, '');
  const pane = panes.find((each) => each.origin === origin) ?? panes[0];
  const { side } = pane;
  const [chosen, setChosen] = useKept<keyof typeof KINDS>(
    `ranking of ${tab}`,
    tab === 'world' ? 'country' : 'blocks',
  );
  const region = side.realm === 'outside' && chosen !== 'blocks' ? chosen : undefined;
  const kind: RankingKind = region ?? (tab === 'ipv6' ? 'ipv6' : 'ipv4');
  const measure = useChoices((now) => now.measure);
  const { wanted, wholeOf } = useWanted('the map’s ranking');
  const beside = useQueryBeside(query, pane);
  const ranking = useEngine(
    async () => ({ kind, side, ...(await api.mapRanking(beside, side, kind, wanted)) }),
    [beside, side, kind, wanted],
  );
  const data = ranking.data?.kind === kind && ranking.data.side === side ? ranking.data : undefined;
  // Where all traffic stays inside, the list starts there.
  const other = origin === '' && data?.total === 0 && !region && beside.filter === '' && panes.at(1)?.origin;
  useEffect(() => void (other && setOrigin(other)), [other, setOrigin]);
  const picked = usePick(pane)?.label;
  const label = KINDS[region ?? 'blocks'];
  const isPicked = ({ key, name }: RankedRow): boolean => picked === pickLabel(pane, region ? name : key);

  return (
    <Panel
      title="Ranking"
      note={data && formatCount(data.total)}
      actions={
        <>
          {panes.length > 1 && (
            <Segmented
              label="Side"
              value={pane.origin}
              options={Object.fromEntries(panes.map((each) => [each.origin, each.brief]))}
              onChange={setOrigin}
            />
          )}
          <IconButton
            icon={Download}
            label={`Export ${label} as CSV`}
            disabled={!data?.total}
            onClick={() => save(api.exportRanking(beside, side, kind, wanted.order))}
          />
        </>
      }
    >
      {side.realm === 'outside' && (
        <div className={styles.kinds} data-not-in-figure>
          <Segmented label="Rank by" value={chosen} options={KINDS} onChange={setChosen} />
          {region && <DataMenu kind={region} canRemove={!!data?.source?.isOwn || !!ranking.error} />}
        </div>
      )}
      <Loaded query={{ ...ranking, data }}>
        {(top) =>
          top.total === 0 ? (
            <Empty title="No addresses">No flow that passes the filter has one on this side.</Empty>
          ) : (
            <div
              className="stack grow"
              style={{ gap: 0 }}
              data-reveals-addresses={side.realm === 'home' || undefined}
            >
              <Table
                label={label}
                columns={columnsOf(measure, !region)}
                rows={top.rows}
                rowHeight={ROW_HEIGHT}
                whole={wholeOf(top)}
                isSelected={isPicked}
                onSelect={(row) =>
                  region ? pickRegion(pane, region, row) : pickBlocks(pane, networks(row.key))
                }
                onOpen={({ key }) => !region && goTo({ network: networks(key)[0], realm: side.realm })}
              />
              <footer className={styles.source}>
                {top.source ? describeSource(top.source) : 'Click to select; double-click to zoom there.'}
              </footer>
            </div>
          )
        }
      </Loaded>
    </Panel>
  );
}
