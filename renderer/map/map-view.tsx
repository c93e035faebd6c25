import { House } from 'lucide-react';
import { useEffect, useMemo, type ReactElement } from 'react';
import type { MapOverview, MapQuery } from '@shared/api/map';
import { formatCount, plural } from '@shared/base/units';
import { ALL_IPV4, type WeightedBlock } from '@shared/charts/ip-space';
import { api } from '../engine/connection';
import { useSummary } from '../stores/case';
import { useEngine } from '../stores/use-engine';
import { Button } from '../widgets/button';
import { Panel } from '../widgets/panel';
import { Sized } from '../widgets/sized';
import { Empty, Loaded } from '../widgets/states';
import { View } from '../widgets/view';
import { PANES, useChoices, useDirection, useMapQuery, type Pane, type Tab } from './choices';
import { PinShape } from './host-labels';
import { clearPick, usePick } from './picks';
import { Player } from './player';
import { PrefixTree } from './prefix-tree';
import { Ranking } from './ranking';
import styles from './map.module.css';
import { SpaceMap } from './space-map';
import { Toolbar } from './toolbar';
import { WorldTab } from './world-tab';

const OUTSIDE = [ALL_IPV4];
const HINTS: Record<Tab, string> = {
  ipv4: 'Neighbouring addresses lie together. Scroll to zoom; click, or drag with Shift held, to select and light up the other side.',
  ipv6: 'Each block splits into its parts, from left to right. Click one to select it and light up the other side; its lens zooms in.',
  world:
    'The outside addresses by the country of their network. Scroll to zoom; click a country or a row to select it.',
};
const NOTES = {
  ipv4: { outside: 'all of IPv4', home: 'the home networks' },
  ipv6: { outside: 'IPv6 by prefix', home: 'the home networks by prefix' },
};

interface SideProps {
  pane: Pane;
  tab: keyof typeof NOTES;
  query: MapQuery;
  homeBlocks: WeightedBlock[];
}

function Side({ pane, tab, query, homeBlocks }: SideProps): ReactElement {
  const { realm } = pane.side;
  const blocks = realm === 'home' ? homeBlocks : OUTSIDE;
  const clear = usePick(pane) && (
    <Button look="quiet" onClick={() => clearPick(pane)}>
      Clear selection
    </Button>
  );
  return (
    <Panel
      title={pane.title}
      note={NOTES[tab][realm]}
      actions={clear}
      style={{ flexGrow: realm === 'outside' ? 4 : 3 }}
      figure
    >
      {tab === 'ipv6' ? (
        <PrefixTree {...{ pane, query }} />
      ) : blocks.length > 0 ? (
        <Sized>{(size) => <SpaceMap {...{ pane, query, blocks, size }} />}</Sized>
      ) : (
        <Empty icon={House} title="No IPv4 host is at home">
          No IPv4 address of this case lies in a home network. You can set those in the Capture view.
        </Empty>
      )}
    </Panel>
  );
}

function Counts({ overview, tab }: { overview: MapOverview; tab: Tab }): ReactElement {
  const { sources, destinations, flows, failures, ipv6Flows } = overview;
  const elsewhere = { ipv4: ipv6Flows, ipv6: flows - ipv6Flows, world: 0 }[tab];
  return (
    <p className="number" role="status" aria-label="Counts">
      {flows === 0 ? (
        'No flows match'
      ) : (
        <>
          <b>
            {plural(sources, 'source')} · {plural(destinations, 'destination')} · {plural(flows, 'flow')}
          </b>
          <span className="soft">
            {` (${formatCount(failures)} failed`}
            {elsewhere > 0 && `; ${formatCount(elsewhere)} in ${tab === 'ipv4' ? 'IPv6' : 'IPv4'}`})
          </span>
        </>
      )}
    </p>
  );
}

function PinKey(): ReactElement {
  return (
    <span className="row soft" style={{ flex: 'none', gap: 2, fontSize: 11 }}>
      {(['high', 'medium', 'low'] as const).map((severity) => (
        <svg key={severity} width={14} height={16} viewBox="-7 -8 14 16" role="img" aria-label={severity}>
          <PinShape severity={severity} />
        </svg>
      ))}
      In a high, medium or low finding
    </span>
  );
}

function Maps(): ReactElement {
  const [query, direction, { span, provides }] = [useMapQuery(), useDirection(), useSummary()];
  const overview = useEngine(async () => (await api.mapOverview(query)) ?? undefined, [query]);
  const { data } = overview;
  const tab = useChoices((now) => now.tab) ?? (data && data.ipv6Flows > data.flows / 2 ? 'ipv6' : 'ipv4');
  const isReady = !!data;
  // The traffic chooses the first tab; later filters do not change it.
  useEffect(() => void (isReady && useChoices.setState({ tab })), [isReady, tab]);
  const homes = JSON.stringify(data?.homeBlocks ?? []);
  const homeBlocks = useMemo(() => JSON.parse(homes) as WeightedBlock[], [homes]);
  const panes = PANES[direction];
  return (
    <>
      <Toolbar tab={tab} />
      <Loaded query={overview}>
        {() => (
          <div className={styles.sides}>
            {tab === 'world' ? (
              <WorldTab pane={panes[0]} query={query} />
            ) : (
              panes.map((pane) => (
                <Side key={pane.origin + pane.side.realm} {...{ pane, tab, query, homeBlocks }} />
              ))
            )}
            <Ranking panes={tab === 'world' ? panes.slice(0, 1) : panes} {...{ tab, query }} />
          </div>
        )}
      </Loaded>
      <div className={styles.foot}>
        {provides.times && span && <Player span={span} />}
        {tab === 'ipv4' && <PinKey />}
        {data && <Counts overview={data} tab={tab} />}
      </div>
    </>
  );
}

export function MapView(): ReactElement {
  return (
    <View title="IP map" hint={HINTS[useChoices((now) => now.tab) ?? 'ipv4']} needs="addresses">
      <Maps />
    </View>
  );
}
