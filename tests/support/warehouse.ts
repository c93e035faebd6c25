import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { keyOf, rangeOfDay } from '@engine/features/history/summary/rows';
import { summariseDay } from '@engine/features/history/summary/summarise';
import { warehouseSource } from '@engine/features/history/warehouse/source';
import { withTable } from '@engine/features/history/warehouse/with-table';
import { READER, type ClickHouse } from './clickhouse';

export const DAY = '2024-03-05';
export const MIDNIGHT = Date.parse(DAY) / 1000;
export const HOME = ['10.0.0.0/8', 'fd00::/8'];
export const BEACON = { client: '10.0.0.7', party: '203.0.113.9' };

export const FLOW_COLUMNS = `ts DateTime, src_ip String, src_port UInt16, dst_ip String, dst_port UInt16, proto String,
  duration Float64, conn_state String, orig_pkts UInt64, orig_ip_bytes UInt64, resp_pkts UInt64, resp_ip_bytes UInt64`;

/** A small site's day: browsing, a beacon, a sweep, a backup, visitors, scanners and broadcasts. */
export function siteFlows(midnight = MIDNIGHT) {
  const flows = [];
  const add = (second, src_ip, dst_ip, dst_port, more = {}) =>
    flows.push({
      ...{ ts: midnight + second, src_ip, src_port: 50_000 + flows.length, dst_ip, dst_port, proto: 'tcp' },
      ...{
        duration: 1,
        conn_state: 'SF',
        orig_pkts: 6,
        orig_ip_bytes: 900,
        resp_pkts: 7,
        resp_ip_bytes: 4000,
      },
      ...more,
    });
  const unanswered = { conn_state: 'S0', orig_pkts: 1, orig_ip_bytes: 60, resp_pkts: 0, resp_ip_bytes: 0 };
  const datagram = { proto: 'udp', orig_pkts: 1, orig_ip_bytes: 76, resp_pkts: 1, resp_ip_bytes: 76 };
  for (let n = 0; n < 288; n++) add(17 + 300 * n, BEACON.client, BEACON.party, 8443);
  for (let n = 0; n < 400; n++)
    add((n * n * 7919) % 86_000, `10.0.0.${1 + (n % 8)}`, `198.51.100.${1 + (n % 5)}`, 443);
  for (let n = 0; n < 20; n++) add(4000 + n, '10.0.0.3', `10.0.9.${n + 1}`, 445, unanswered);
  for (let n = 0; n < 500; n++)
    add(170 * n, `192.0.${2 + (n >> 7)}.${1 + (n & 127)}`, '10.0.0.80', n % 2 ? 23 : 20_000 + n, unanswered);
  for (let n = 0; n < 3; n++)
    add(900 * n * n, '10.0.0.2', '198.51.100.123', 123, { ...datagram, src_port: 123 });
  add(7200, '10.0.0.4', '10.0.0.80', 22, { orig_pkts: 9000, orig_ip_bytes: 12_000_000 });
  add(8000, '192.0.2.200', '10.0.0.80', 443);
  add(9000, 'fd00::5', '2001:db8::ffff:1', 443);
  add(9500, '10.0.0.5', '224.0.0.251', 5353, { ...unanswered, proto: 'udp' });
  add(9600, '10.0.0.5', '10.0.0.255', 138, { ...unanswered, proto: 'udp' });
  return flows;
}

export const insert = (server: ClickHouse, table: string, rows: object[]) =>
  server.run(`INSERT INTO ${table} FORMAT JSONEachRow\n${rows.map((row) => JSON.stringify(row)).join('\n')}`);

export async function createFlows(server: ClickHouse, table: string, rows: object[], columns = FLOW_COLUMNS) {
  await server.run(`CREATE TABLE ${table} (${columns}) ENGINE = MergeTree() ORDER BY ts`);
  if (rows.length > 0) await insert(server, table, rows);
}

/** As the account that may only read. */
export const reading = (
  server: { url: string },
  table: string,
  use,
  { access = {}, ...more } = {} as Record<string, unknown>,
) =>
  withTable(
    { url: server.url, user: READER.user, table, ...more },
    { ...READER, timeZone: 'UTC', ...(access as object) },
    use,
  );

export const ENDLESS =
  'SELECT sum(sleep(0.05)) FROM (SELECT number FROM system.numbers) WHERE number % 65536 = 0';

/** Passes the queries on, as `change` leaves them. Null drops the line. */
export const relayTo = (server: ClickHouse, change: (sql: string) => string | null) =>
  createServer((request, reply) => {
    const pass = async () => {
      const body = change(await text(request));
      if (body === null) return reply.destroy();
      const answer = await fetch(server.url + request.url, {
        method: 'POST',
        body,
        headers: { authorization: request.headers.authorization },
      });
      reply.writeHead(answer.status).end(await answer.text());
    };
    pass().catch(() => reply.destroy());
  });

export const inOrder = (rows) =>
  rows.toSorted((a, b) => `${keyOf(a)} ${a.direction}`.localeCompare(`${keyOf(b)} ${b.direction}`));

export const summaryIn = (server: { url: string }, table: string, more = {}) =>
  reading(
    server,
    table,
    async (opened) =>
      inOrder((await summariseDay(DAY, warehouseSource(opened, rangeOfDay(DAY, 'UTC'), HOME))).rows),
    more,
  );
