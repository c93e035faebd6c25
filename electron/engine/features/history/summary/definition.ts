/**
 * The one definition of a day's summary. It keeps to what DuckDB and ClickHouse 18 share: no joins, no WITH, no
 * window functions, and no alias that is also the name of a column beneath it.
 */
import { FEWEST_CALLS } from '../../../traffic/behaviours/rhythm';
import { FIRST_USER_PORT } from '@shared/network/protocols';
import { ANY_SERVICE, HEADING } from './rows';

/** The flows that begin on one day, and the few things that each database spells in its own way. */
export interface FlowRelation {
  /**
   * A table or a bracketed query with these columns:
   * - `f_second`: when the flow began, in whole seconds from the start of the day
   * - `f_client`, `f_server`: addresses, of any type that can be grouped
   * - `f_party`: the name that was asked for, or else the server's address
   * - `f_service`: as `serviceOf` packs it
   * - `f_flows`: how many flows the row stands for; `f_served`, `f_failed`: how many of those were which
   * - `f_sent`, `f_received`: bytes
   * - `f_direction`: a HEADING, unless there is `direction`
   */
  from: string;
  /** A HEADING from two addresses. It is worked out once per behaviour, not per flow. */
  direction?(client: string, server: string): string;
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

const { inbound, group, external } = HEADING;
const IDENTITY = ['f_client', 'f_party', 'f_service'];

function behaviours({ from, direction }: FlowRelation): string {
  const keys = [...IDENTITY, ...(direction ? [] : ['f_direction'])].join(', ');
  return `SELECT ${keys}, min(f_server) AS b_server, sum(f_flows) AS b_flows, sum(f_served) AS b_served,
      sum(f_failed) AS b_failed, sum(f_sent) AS b_sent, sum(f_received) AS b_received,
      min(f_second) AS b_first, max(f_second) AS b_last
    FROM ${from} GROUP BY ${keys}`;
}

/**
 * One row per behaviour. Noise loses its client, its party or both, and is summed up:
 * - strays, flows of others, and unanswered calls from outside lose both
 * - answered knocks from outside lose the client
 * - an inside host's few vain calls to a party, and its calls to groups, lose the party
 */
export function summarySql(relation: FlowRelation): string {
  const { text, hash, digits, lowest } = relation;
  const direction = relation.direction?.('f_client', 'b_server') ?? 'f_direction';
  const sums = 'b_flows, b_served, b_failed, b_sent, b_received, b_first, b_last';
  const placed = `SELECT ${text('f_client', 'client')} AS p_client, ${text('f_party', 'party')} AS p_party,
      ${text('b_server', 'server')} AS p_server, ${hash(IDENTITY)} AS p_id, ${direction} AS p_direction, f_service, ${sums}
    FROM (${behaviours(relation)})`;

  const isFew = `b_flows < ${FEWEST_CALLS}`;
  const isVoid = `(p_direction = ${external} OR (p_direction = ${inbound} AND b_served = 0)
    OR (p_direction != ${group} AND b_served + b_failed = 0))`;
  const isKnock = `(p_direction = ${inbound} AND ${isFew} AND b_sent > 0 AND b_sent + b_received < ${KNOCK_BYTES})`;
  const isTry = `(p_direction != ${group} AND NOT ${isVoid} AND b_served = 0 AND ${isFew})`;
  const losesParty = `(${isVoid} OR ${isTry} OR p_direction = ${group})`;
  const folded = `SELECT if(${isVoid} OR ${isKnock}, '', p_client) AS client, if(${losesParty}, '', p_party) AS party,
      if(${isVoid} AND f_service >= ${FIRST_USER_PORT}, ${ANY_SERVICE}, f_service) AS service, p_direction AS direction,
      if(${losesParty}, '', p_server) AS n_server, if(${isTry}, p_party, '') AS n_tried, p_id, ${sums}
    FROM (${placed})`;

  return `SELECT client, party, service, direction, min(n_server) AS server, ${digits('min(p_id)')} AS id,
      sum(b_flows) AS flows, sum(b_served) AS served, sum(b_failed) AS failed, sum(b_sent) AS sent,
      sum(b_received) AS received, min(b_first) AS first_second, max(b_last) AS last_second,
      count(*) AS behaviours, ${lowest('n_tried', MOST_TRIED)} AS tried
    FROM (${folded}) GROUP BY client, party, service, direction
    ORDER BY (direction = ${inbound} AND client != ''), sent + received DESC, id LIMIT ${MOST_ROWS}`;
}

/** When some behaviours called. They are named by the ids of `summarySql`, so that no name becomes SQL. */
export function callTimesSql({ from, hash, digits, lowest }: FlowRelation, ids: string[]): string {
  return `SELECT ${digits('c_id')} AS id, ${lowest('f_second', MOST_CALLS)} AS seconds
    FROM (SELECT ${hash(IDENTITY)} AS c_id, f_second FROM ${from} WHERE f_served + f_failed > 0)
    WHERE c_id IN (${ids.map((id) => BigInt(id)).join(', ')}) GROUP BY c_id`;
}
