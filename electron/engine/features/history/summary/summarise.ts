import { formatCount } from '@shared/base/units';
import type { Day } from '@shared/case/network';
import { PROGRAM_LOGIN, REMOTE_LOGIN } from '../../../network/ports';
import { FEWEST_CALLS, findRhythm, isJitter, TIMER_BITS } from '../../../traffic/behaviours/rhythm';
import { callTimesSql, MOST_ROWS, summarySql, type FlowRelation } from './definition';
import { HEADING, isNoise, type DaySummary, type SummaryRow } from './rows';

/** A database that holds a day's flows. */
export interface SummarySource extends FlowRelation {
  /** Rows by column name. Numbers may come as text. */
  query(sql: string): Promise<Iterable<Record<string, unknown>>>;
  /** Turns what `text` gave into a name, or into an address as Oddflow writes it. It never gets an empty text. */
  read(text: string): string;
}

/** Their ids must fit in a query of 256 KB, which is ClickHouse's usual limit. */
const MOST_CANDIDATES = 8000;
/** A party that more hosts call on one service belongs to a program that the site runs. */
export const FEW_CLIENTS = 3;
/** Connections closer together than this are one call. */
const ONE_CALL_SECONDS = 2;
const FEWEST_JITTERED = 24;
/** A handshake and a goodbye, with nothing between them. */
const EMPTY_CALL_BYTES = 180;

function rowOf(record: Record<string, unknown>, { read }: SummarySource): SummaryRow {
  const text = (value: unknown): string => (value === '' ? '' : read(value as string));
  return {
    client: text(record.client),
    party: text(record.party),
    service: Number(record.service),
    direction: Number(record.direction),
    server: text(record.server),
    flows: Number(record.flows),
    served: Number(record.served),
    failed: Number(record.failed),
    sent: Number(record.sent),
    received: Number(record.received),
    first: Number(record.first_second),
    last: Number(record.last_second),
    minutes: Math.floor(Number(record.longest) / 60) || 0,
    behaviours: Number(record.behaviours),
    tried: (record.tried as string).split(' ').filter(Boolean).map(text).sort(),
    period: 0,
    jitter: 0,
  };
}

/** Gives the number of inside hosts that call a row's party. */
export function clientCounter(rows: SummaryRow[]): (row: SummaryRow) => number {
  const clients = new Map<string, Set<string>>();
  for (const row of rows) {
    if (row.direction === HEADING.outbound && !isNoise(row))
      clients.set(row.party, (clients.get(row.party) ?? new Set<string>()).add(row.client));
  }
  return ({ party }) => clients.get(party)?.size ?? 0;
}

/** From outside, steady knocking is probing or guessing. */
const isExchange = ({ flows, served, sent, service }: SummaryRow): boolean =>
  2 * served >= flows &&
  sent >= EMPTY_CALL_BYTES * flows &&
  !REMOTE_LOGIN.has(service) &&
  !PROGRAM_LOGIN.has(service);

/** The behaviours whose call times are worth fetching: frequent calls out to parties that few hosts use, then calls in. */
function candidatesAmong(rows: SummaryRow[]): SummaryRow[] {
  const clientsOf = clientCounter(rows);
  const frequent = rows
    .filter((row) => row.flows >= FEWEST_CALLS && !isNoise(row))
    .sort((a, b) => b.flows - a.flows);
  return [
    ...frequent.filter((row) => row.direction === HEADING.outbound && clientsOf(row) <= FEW_CLIENTS),
    ...frequent.filter((row) => row.direction === HEADING.inbound && isExchange(row)),
  ];
}

/** Among many candidates some look regular by chance, so each must show more. */
function rhythmIn(seconds: number[], candidates: number): Partial<SummaryRow> {
  const calls = seconds.filter((second, at) => at === 0 || second - seconds[at - 1] >= ONE_CALL_SECONDS);
  if (calls.length < FEWEST_CALLS) return {};
  const gaps = Float64Array.from(calls.slice(1), (second, at) => second - calls[at]);
  const { period, tolerance, beats, bits } = findRhythm(gaps, 1);
  if (bits < TIMER_BITS + Math.log2(candidates)) return {};
  // Whole seconds spread the gaps of any timer a little.
  const isJittered = tolerance > 0.02 && tolerance * period > 4 && beats >= FEWEST_JITTERED && isJitter(gaps);
  return { period, jitter: isJittered ? tolerance : 0 };
}

/** Runs the definition. Only the summary and the call times of candidates leave the database. */
export async function summariseDay(day: Day, source: SummarySource): Promise<DaySummary> {
  const ids = new Map<SummaryRow, string>();
  for (const record of await source.query(summarySql(source)))
    ids.set(rowOf(record, source), record.id as string);
  const rows = [...ids.keys()];
  const wanted = candidatesAmong(rows);
  const candidates = new Map(wanted.slice(0, MOST_CANDIDATES).map((row) => [ids.get(row) as string, row]));
  if (candidates.size > 0) {
    for (const { id, seconds } of await source.query(callTimesSql(source, [...candidates.keys()])))
      Object.assign(
        candidates.get(id as string) ?? {},
        rhythmIn((seconds as string).split(' ').map(Number), candidates.size),
      );
  }
  const cut = `Only the ${formatCount(MOST_ROWS)} largest behaviours of ${day} were kept.`;
  const untimed = `Of ${formatCount(wanted.length)} behaviours of ${day} that might be timers, the ${formatCount(MOST_CANDIDATES)} busiest were timed.`;
  const caveats = [
    ...(rows.length >= MOST_ROWS ? [cut] : []),
    ...(wanted.length > MOST_CANDIDATES ? [untimed] : []),
  ];
  return { day, rows, marks: [], alarms: null, caveats };
}
