import {
  FIRST_ROWS,
  type HostProfile,
  type HostTableName,
  type RowsWanted,
  type ServiceRow,
  type Top,
} from '@shared/api/hosts';
import type { TimeRange } from '@shared/base/time';
import { plural } from '@shared/base/units';
import type { Identity } from '@shared/traffic/identity';
import { makerOf } from '../../network/makers';
import { identitiesOf } from '../../traffic/identities/identities';
import { textAt } from '../../traffic/text-dictionary';
import type { Traffic } from '../../traffic/traffic';
import type { Analysis } from '../kit/analysis';
import { firstRows } from '../kit/listing';
import { serverNameTest, Volumes, type HostColumns } from './directory';
import { hostTables } from './host-tables';

const NAMES_LISTED = 12;

/** From the first start to the last end of some flows. */
export function spanOf({ flows, provides }: Traffic, rows: Uint32Array): TimeRange | null {
  let [start, end] = [Infinity, -Infinity];
  for (let at = 0; at < rows.length; at++) {
    start = Math.min(start, flows.start[rows[at]]);
    end = Math.max(end, flows.start[rows[at]] + (flows.duration[rows[at]] || 0));
  }
  return provides.times && rows.length > 0 ? { start, end } : null;
}

/** A few words from what the host did, as no capture says what a host is. */
function roleOf(offered: Top<ServiceRow>, used: Top<ServiceRow>): string {
  const answered = ({ rows }: Top<ServiceRow>): ServiceRow[] =>
    rows.filter(
      ({ flows, failed, sent, received, port }) =>
        flows > failed && sent > 0 && received > 0 && !port.startsWith('icmp'),
    );
  const few = (rows: ServiceRow[]): string => {
    const names = [...new Set(rows.map(({ service, port }) => service || port))];
    return (
      names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${plural(names.length - 3, 'other')}` : '')
    );
  };
  const [serves, uses] = [answered(offered), answered(used)];
  if (serves.length > 0)
    return `Server of ${few(serves)}${uses.length > 0 ? `; client of ${few(uses)}` : ''}`;
  if (uses.length > 0) return `Client of ${few(uses)}`;
  if (used.total > 0) return `Only sends to ${few(used.rows)}`;
  return offered.total > 0 ? `Only called, on ${few(offered.rows)}` : '';
}

/** Logs name servers only in their flows. */
function identityOf(traffic: Traffic, host: number, rows: Uint32Array): Identity {
  const { flows, texts } = traffic;
  const namesItsServer = serverNameTest(traffic);
  const codes = new Set<number>();
  for (let at = 0; at < rows.length && codes.size < NAMES_LISTED; at++)
    if (flows.dst[rows[at]] === host && namesItsServer(rows[at])) codes.add(flows.name[rows[at]]);
  const identity = identitiesOf(traffic).of(host);
  const isNew = (name: string): boolean => !identity.names.some(({ value }) => value.toLowerCase() === name);
  const called = [...codes].map((code) => textAt(texts, code)).filter(isNew);
  return {
    ...identity,
    names: [...identity.names, ...called.map((value) => ({ value, how: 'Named in its traffic' }))],
  };
}

/** `rows` are flows in which the host takes part. */
export function hostProfile(
  analysis: Analysis,
  hosts: HostColumns,
  host: number,
  rows: Uint32Array,
  wanted: Partial<Record<HostTableName, RowsWanted>>,
): HostProfile {
  const { traffic, ranks, listed } = analysis;
  const { flows } = traffic;
  const total = new Volumes(1, flows, ranks);
  const takesPart = new Uint8Array(listed.length + 1);
  for (let at = 0; at < rows.length; at++) {
    total.add(0, rows[at], flows.src[rows[at]] === host);
    takesPart[ranks[rows[at]]] = 1;
  }
  const [facts, tables] = [hosts.of(host), hostTables(analysis, hosts, host, rows)];
  const peerList = firstRows(tables.peerList, wanted.peerList ?? FIRST_ROWS);
  const identity = identityOf(traffic, host, rows);
  const everyPort = { order: null, count: tables.used.size };
  return {
    ...facts,
    ...total.of(0),
    peers: peerList.total,
    role:
      facts.side === 'group'
        ? 'Multicast, broadcast or unspecified address'
        : roleOf(firstRows(tables.offered, everyPort), firstRows(tables.used, everyPort)),
    identity,
    makers: Object.fromEntries(identity.hardware.map(({ value }) => [value, makerOf(value)])),
    span: spanOf(traffic, rows),
    peerList,
    offered: firstRows(tables.offered, wanted.offered ?? FIRST_ROWS),
    used: firstRows(tables.used, wanted.used ?? FIRST_ROWS),
    asked: firstRows(tables.asked, wanted.asked ?? FIRST_ROWS),
    findings: listed
      .filter(
        ({ finding }, at) => takesPart[at + 1] || (finding.flows === 0 && finding.subject === facts.address),
      )
      .map(({ finding }) => finding.key),
  };
}
