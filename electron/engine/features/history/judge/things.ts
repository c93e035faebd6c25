import type { Thing } from '@shared/case/network';
import { domainOf, isAddressText } from '../../../network/domains';
import { HEADING, isNoise, type DaySummary, type SummaryRow } from '../summary/rows';

/** A host, service, party, account… on one day. What it `sent` is what left the inside host, if it is one. */
export interface Tally {
  thing: Thing;
  name: string;
  flows: number;
  sent: number;
  received: number;
  /** The hosts that used it. */
  hosts: Set<string>;
  first: number;
  last: number;
  /** Its largest behaviour; none for what only events tell. */
  lead?: SummaryRow;
}

export const thingKey = (thing: Thing | 'alarm', name: string): string => `${thing} ${name}`;

export const serviceName = ({ server, service }: SummaryRow): string => `${server} ${service}`;

/** Names under one registered domain are one party. */
export const partyName = (party: string): string => (isAddressText(party) ? party : domainOf(party));

export const isOutbound = (row: SummaryRow): boolean => row.direction === HEADING.outbound && !isNoise(row);

/** An inside server that is asked about a name, as a resolver is, is only a way to that party. */
const reachesParty = (row: SummaryRow): boolean =>
  isOutbound(row) || (row.direction === HEADING.internal && !isNoise(row) && row.party !== row.server);

const weightOf = (row: SummaryRow): number =>
  (row.sent + row.received) * (row.direction === HEADING.outbound ? 1000 : 1);

/** Of parties, and of visitors. A large site meets millions in a month, and each takes about a kilobyte to follow. */
export const MOST_OUTSIDE = 50_000;

export const isOutside = (thing: string): boolean => thing === 'party' || thing === 'visitor';

/** Whether to count a party or visitor. It is asked again for each row, until it says yes. */
export type Admits = (thing: Thing, key: string) => boolean;

export function firstComers(most = MOST_OUTSIDE): Admits {
  const counts = new Map<Thing, number>();
  return (thing) => (counts.set(thing, (counts.get(thing) ?? 0) + 1).get(thing) as number) <= most;
}

/** Where not all rows can be followed: timers, and then the largest. */
export const foremostFirst = (rows: SummaryRow[], most = MOST_OUTSIDE): SummaryRow[] =>
  rows.length <= most
    ? rows
    : rows.toSorted(
        (a, b) => Math.sign(b.period) - Math.sign(a.period) || b.sent + b.received - a.sent - a.received,
      );

/** What a day shows to exist. An address that was only probed, or that only sent strays, does not. */
export function thingsOf(
  { rows, marks }: Pick<DaySummary, 'rows' | 'marks'>,
  admits: Admits,
): Map<string, Tally> {
  const things = new Map<string, Tally>();
  const names = new Map<string, string>();

  function tallyOf(thing: Thing, name: string, key = thingKey(thing, name)): Tally {
    let tally = things.get(key);
    if (!tally) {
      tally = { thing, name, flows: 0, sent: 0, received: 0, hosts: new Set(), first: Infinity, last: 0 };
      things.set(key, tally);
    }
    return tally;
  }

  function count(thing: Thing, name: string, row: SummaryRow, isServer = false): void {
    const key = thingKey(thing, name);
    if (isOutside(thing) && !things.has(key) && !admits(thing, key)) return;
    const tally = tallyOf(thing, name, key);
    tally.flows += row.flows;
    tally.sent += isServer ? row.received : row.sent;
    tally.received += isServer ? row.sent : row.received;
    if (thing !== 'host' && row.client) tally.hosts.add(thing === 'visitor' ? row.server : row.client);
    tally.first = Math.min(tally.first, row.first);
    tally.last = Math.max(tally.last, row.last);
    if (!tally.lead || weightOf(row) > weightOf(tally.lead)) tally.lead = row;
  }

  const hasBytes = rows.some(({ sent }) => sent > 0);
  for (const row of rows) {
    // A closed port is now and then logged as if it had answered.
    const isService = row.served > row.failed && (row.sent + row.received > 0 || !hasBytes);
    const isInbound = row.direction === HEADING.inbound;
    if (row.client) count(isInbound ? 'visitor' : 'host', row.client, row, isInbound);
    if (row.server && isService && (isInbound || row.direction === HEADING.internal)) {
      count('host', row.server, row, true);
      count('service', serviceName(row), row, true);
    }
    if (!reachesParty(row)) continue;
    if (!names.has(row.party)) names.set(row.party, partyName(row.party));
    count('party', names.get(row.party) as string, row);
  }
  for (const { thing, name, host, uses } of marks) {
    const tally = Object.assign(tallyOf(thing, name), { first: 0, last: Infinity });
    tally.flows += uses;
    tally.hosts.add(host);
  }
  return things;
}
