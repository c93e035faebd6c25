import { useMemo } from 'react';
import type { MapQuery, MapSide, Measure } from '@shared/api/map';
import type { TimeRange } from '@shared/base/time';
import { capitalised, formatBits, formatBytes, formatCompact } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import { isIpv4, type Network } from '@shared/network/addresses';
import { caseStore } from '../stores/case-store';
import { go, useFilter, useSelection, type Clause } from '../stores/selection';

export const TABS = { ipv4: 'IPv4', ipv6: 'IPv6', world: 'World' };
export type Tab = keyof typeof TABS;

export const MEASURES: Record<Measure, { title: string; format: (value: number) => string }> = {
  flows: { title: 'Flows', format: formatCompact },
  bytes: { title: 'Bytes', format: formatBytes },
  failures: { title: 'Failures', format: formatCompact },
  surprise: { title: 'Surprise', format: formatBits },
};

/** What a search found. A new object makes the map go there again. */
export interface Target {
  network: Network;
  realm: MapSide['realm'];
}

interface Choices {
  /** Null leaves it to the traffic. */
  tab: Tab | null;
  measure: Measure;
  /** The stretch of time that is being played. */
  during: TimeRange | null;
  target: Target | null;
}

/** What is the map's own. Direction, port and selections are chips of the shared filter. */
export const useChoices = caseStore<Choices>(
  { tab: null, measure: 'flows', during: null, target: null },
  { name: 'map', fields: ['tab', 'measure'] },
);

export function goTo(target: Target): void {
  useChoices.setState({ target, tab: isIpv4(target.network.words) ? 'ipv4' : 'ipv6' });
}

/** One half of the view. `origin` is that of the chip which holds its selection. */
export interface Pane {
  origin: string;
  title: string;
  /** One word that tells it from the other half. */
  brief: string;
  side: MapSide;
}

export const DIRECTIONS = {
  all: 'All',
  inbound: 'Inbound',
  outbound: 'Outbound',
  internal: 'Internal',
  external: 'Outside only',
};
export type Direction = keyof typeof DIRECTIONS;

const PANE_ORIGINS = ['map-left', 'map-right'];
const REALMS = { home: 'Inside', outside: 'Outside' };
const ROLES = { src: 'sources', dst: 'targets', host: 'hosts' };

function panesOf(...sides: [MapSide['realm'], MapSide['end']][]): Pane[] {
  return sides.map(([realm, end], at) => ({
    origin: PANE_ORIGINS[at],
    title: `${REALMS[realm]} ${ROLES[end]}`,
    brief: sides[0][0] === sides[1][0] ? capitalised(ROLES[end]) : REALMS[realm],
    side: { realm, end },
  }));
}

export const PANES: Record<Direction, Pane[]> = {
  all: panesOf(['outside', 'host'], ['home', 'host']),
  inbound: panesOf(['outside', 'src'], ['home', 'dst']),
  outbound: panesOf(['outside', 'dst'], ['home', 'src']),
  internal: panesOf(['home', 'src'], ['home', 'dst']),
  external: panesOf(['outside', 'src'], ['outside', 'dst']),
};

const isDirection = ({ text }: Clause): boolean => text !== 'all' && Object.hasOwn(DIRECTIONS, text);
const isSelection = ({ origin = '' }: Clause): boolean => PANE_ORIGINS.includes(origin);

export function useDirection(): Direction {
  return useSelection(({ clauses }) => (clauses.findLast(isDirection)?.text ?? 'all') as Direction);
}

/** Selections go, as the sides now mean something else. */
export function setDirection(direction: Direction): void {
  const kept = useSelection
    .getState()
    .clauses.filter((clause) => !isDirection(clause) && !isSelection(clause));
  go({ clauses: direction === 'all' ? kept : [...kept, { text: direction }] });
}

export function useMapQuery(): MapQuery {
  const filter = useFilter();
  const context = useSelection(({ clauses }) =>
    allOf(...clauses.filter((clause) => !isSelection(clause)).map(({ text }) => text)),
  );
  const during = useChoices((choices) => choices.during);
  return useMemo(() => ({ context, filter, during }), [context, filter, during]);
}
