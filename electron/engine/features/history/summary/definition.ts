/**
 * The one definition of a day's summary. It keeps to what DuckDB and ClickHouse 18 share: no joins, no WITH, no
 * window functions, and no alias that is also the name of a column beneath it.
 */
import { FEWEST_CALLS } from '../../../traffic/behaviours/rhythm';
import { FIRST_USER_PORT } from '@shared/network/protocols';
import { ANY_SERVICE, HEADING } from './rows';

/**
 * - `f_second`: when the flow began, in whole seconds from the start of the day
 * - `f_client`, `f_server`: addresses, of any type that can be grouped
 * - `f_party`: the name that was asked for, or else the server's address
 * - `f_service`: as `serviceOf` packs it
 * - `f_flows`: how many flows the row stands for; `f_served`, `f_failed`: how many of those were which
 * - `f_sent`, `f_received`: bytes
 * - `f_duration`: seconds
 * - `f_direction`: a HEADING, unless the relation has `direction`
 * - `f_last`: when the last of the row's flows began, if that is not `f_second`
 * - `f_call`: what the rows of one call have in common, if that is not `f_second`
 */
type FlowColumn =
  `f_${'second' | 'client' | 'server' | 'party' | 'service' | 'flows' | 'served' | 'failed' | 'sent' | 'received' | 'duration' | 'direction' | 'last' | 'call'}`;

export interface FlowRows {
  /** A table or a bracketed query. */
  from: string;
  /** The values of the columns that `from` lacks. Shards only sum up what is grouped straight from their table. */
  columns?: Partial<Record<FlowColumn, string>>;
  where?: string;
}

/** The flows that begin on one day, and the few things that each database spells in its own way. */
export interface FlowRelation extends FlowRows {
  /** The single rows, where the others are sums already or hold more than calls. */
  calls?: FlowRows;
  /** A HEADING from two addresses. It is worked out once per behaviour, not per flow. */
  direction?(client: string, server: string, isServed: string): string;
  /** A client, server or party as text. */
  text(value: string, column: 'client' | 'server' | 'party'): string;
  /** An unsigned 64-bit hash of some values. */
  hash(values: string[]): string;
  /** A number as text. */
  digits(value: string): string;
  /** An aggregate: the `count` lowest distinct values, as one text with spaces between. */
  lowest(value: string, count: number): string;
}

/** Beyond this, the smallest behaviours of a day are left out, those of visitors first. */
export const MOST_ROWS = 500_000;
export const MOST_TRIED = 32;
const MOST_CALLS = 1000;
/** A handshake and a banner. */
const KNOCK_BYTES = 2000;
/** Whoever sends more without an answer is not looking for one. */
const TRY_BYTES = 1_000_000;

const { inbound, group, external } = HEADING;
const IDENTITY: FlowColumn[] = ['f_client', 'f_party', 'f_service'];

const valuesIn =
  ({ columns = {} }: FlowRows) =>
  (name: FlowColumn): string =>
    columns[name] ?? (name === 'f_last' || name === 'f_call' ? (columns.f_second ?? 'f_second') : name);

function behaviours(relation: FlowRelation): string {
  const { from, where, direction } = relation;
  const of = valuesIn(relation);
  const keys: FlowColumn[] = direction ? IDENTITY : [...IDENTITY, 'f_direction'];
  const server = of('f_server') === of('f_party') ? of('f_party') : `min(${of('f_server')})`;
  return `SELECT ${keys.map((key) => (of(key) === key ? key : `${of(key)} AS ${key}`)).join(', ')},
      ${server} AS b_server, sum(${of('f_flows')}) AS b_flows, sum(${of('f_served')}) AS b_served,
      sum(${of('f_failed')}) AS b_failed, sum(${of('f_sent')}) AS b_sent, sum(${of('f_received')}) AS b_received,
      min(${of('f_second')}) AS b_first, max(${of('f_last')}) AS b_last, max(${of('f_duration')}) AS b_longest
    FROM ${from} ${where ? `WHERE ${where}` : ''} GROUP BY ${keys.join(', ')}`;
}

/**
 * One row per behaviour. Noise loses its client, its party or both, and is summed up:
 * - strays, flows of others, and unanswered calls from outside lose both
 * - answered knocks from outside lose the client
 * - an inside host's few vain calls to a party, and its calls to groups, lose the party
 */
export function summarySql(relation: FlowRelation): string {
  const { text, hash, digits, lowest } = relation;
  const direction = relation.direction?.('f_client', 'b_server', 'b_served > 0') ?? 'f_direction';
  const sums = 'b_flows, b_served, b_failed, b_sent, b_received, b_first, b_last, b_longest';
  const placed = `SELECT ${text('f_client', 'client')} AS p_client, ${text('f_party', 'party')} AS p_party,
      ${text('b_server', 'server')} AS p_server, ${hash(IDENTITY)} AS p_id, ${direction} AS p_direction, f_service, ${sums}
    FROM (${behaviours(relation)})`;

  const isFew = `b_flows < ${FEWEST_CALLS}`;
  const isVoid = `(p_direction = ${external} OR (p_direction = ${inbound} AND b_served = 0)
    OR (p_direction != ${group} AND b_served + b_failed = 0))`;
  const isKnock = `(p_direction = ${inbound} AND ${isFew} AND b_sent > 0 AND b_sent + b_received < ${KNOCK_BYTES})`;
  const isTry = `(p_direction != ${group} AND NOT ${isVoid} AND b_served = 0 AND ${isFew} AND b_sent < ${TRY_BYTES})`;
  const losesParty = `(${isVoid} OR ${isTry} OR p_direction = ${group})`;
  const folded = `SELECT if(${isVoid} OR ${isKnock}, '', p_client) AS client, if(${losesParty}, '', p_party) AS party,
      if(${isVoid} AND f_service >= ${FIRST_USER_PORT}, ${ANY_SERVICE}, f_service) AS service, p_direction AS direction,
      if(${losesParty}, '', p_server) AS n_server, if(${isTry}, p_party, '') AS n_tried, p_id, ${sums}
    FROM (${placed})`;

  return `SELECT client, party, service, direction, min(n_server) AS server, ${digits('min(p_id)')} AS id,
      sum(b_flows) AS flows, sum(b_served) AS served, sum(b_failed) AS failed, sum(b_sent) AS sent,
      sum(b_received) AS received, min(b_first) AS first_second, max(b_last) AS last_second,
      max(b_longest) AS longest, count(*) AS behaviours, ${lowest('n_tried', MOST_TRIED)} AS tried
    FROM (${folded}) GROUP BY client, party, service, direction
    ORDER BY (direction = ${inbound} AND client != ''), sent + received DESC, id LIMIT ${MOST_ROWS}`;
}

/** When some behaviours called. They are named by the ids of `summarySql`, so that no name becomes SQL. */
export function callTimesSql(relation: FlowRelation, ids: string[]): string {
  const { hash, digits, lowest, calls = relation } = relation;
  const of = valuesIn(calls);
  const id = hash(IDENTITY.map(of));
  const conditions = [calls.where, `${id} IN (${ids.map(BigInt).join(', ')})`];
  // Under HAVING, only the candidates' rows are judged.
  const isCall = `max(${of('f_served')} + ${of('f_failed')}) > 0`;
  return `SELECT ${digits('c_id')} AS id, ${lowest('c_second', MOST_CALLS)} AS seconds
    FROM (SELECT ${id} AS c_id, min(${of('f_second')}) AS c_second FROM ${calls.from}
      WHERE ${conditions.filter(Boolean).join(' AND ')} GROUP BY c_id, ${of('f_call')} HAVING ${isCall})
    GROUP BY c_id`;
}
