// Tracks some days of a table, against the server's time for a bare GROUP BY of the same rows.
// usage: npx tsx tests/benchmarks/warehouse.ts [--days 30] [--flows 10000000] [--hosts 2000] [--one-way]
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { CLICKHOUSE, startClickHouse } from '../support/clickhouse';
import { secondsOf } from './cpu-time';

const { values: options } = parseArgs({
  options: {
    days: { type: 'string', default: '30' },
    flows: { type: 'string', default: '10000000' },
    hosts: { type: 'string', default: '2000' },
    'one-way': { type: 'boolean' },
  },
});
const [days, flows, hosts] = [options.days, options.flows, options.hosts].map(Number);
const ODDFLOW = fileURLToPath(new URL('../../dist/node/oddflow.cjs', import.meta.url));
const FIRST_DAY = Date.parse('2024-03-04') / 1000;

/**
 * A campus. Each host calls up to 100 of 5,000 shared parties, the first far more often, and one party of its own.
 * A fifth of all flows are probes from outside, each from another address.
 */
function dayOfFlows(day: number): string {
  const draw = (salt: number, count: number) => `(cityHash64(number, ${day}, ${salt}) % ${count})`;
  const host = draw(1, hosts);
  const choice = `intDiv(${draw(2, 100)} * ${draw(3, 100)}, 100)`;
  const party = `if(${choice} = 50, 0x2d000000 + ${host}, 0x17000000 + 257 * ((${choice} * ${choice} + ${host} % 50) % 5000))`;
  const [probe, inside] = [`number % 5 = 0`, `0x0a000001 + 2 * ${host}`];
  return `SELECT toDateTime(${FIRST_DAY + 86_400 * day} + intDiv(number * 86400, ${flows})) AS ts,
    IPv4NumToString(toUInt32(if(${probe}, 0x40000000 + ${draw(4, 2 ** 29)}, ${inside}))) AS src_ip, toUInt16(32768 + ${draw(5, 28_000)}) AS src_port,
    IPv4NumToString(toUInt32(if(${probe}, ${inside}, ${party}))) AS dst_ip, toUInt16(if(${probe}, 20 + ${draw(6, 100)}, 443)) AS dst_port,
    'tcp' AS proto, ${draw(9, 9000)} / 1000 AS duration, if(${probe}, 'S0', 'SF') AS conn_state,
    toUInt64(if(${probe}, 1, 8)) AS orig_pkts, toUInt64(if(${probe}, 60, 700 + ${draw(7, 2000)})) AS orig_ip_bytes,
    toUInt64(if(${probe}, 0, 12)) AS resp_pkts, toUInt64(if(${probe}, 0, 4000 + ${draw(8, 50_000)})) AS resp_ip_bytes
    FROM numbers(${flows})`;
}

/** As a router exports them: a row for each direction, with addresses as bytes. */
function dayOfRows(day: number): string {
  const end = (side: string, other: string, field: string) => `if(back, ${other}_${field}, ${side}_${field})`;
  const bytes = (text: string) => `IPv6StringToNum(concat('::ffff:', ${text}))`;
  return `SELECT ts, ${bytes(end('src', 'dst', 'ip'))} AS src, ${end('src', 'dst', 'port')} AS sport,
    ${bytes(end('dst', 'src', 'ip'))} AS dst, ${end('dst', 'src', 'port')} AS dport, toUInt8(6) AS protocol,
    ${end('orig', 'resp', 'pkts')} AS packets, ${end('orig', 'resp', 'ip_bytes')} AS bytes
    FROM (${dayOfFlows(day)}) ARRAY JOIN [0, 1] AS back WHERE packets > 0`;
}

if (!CLICKHOUSE) throw new Error('This needs clickhouse-server.');
const [server] = await startClickHouse();
const folder = mkdtempSync(join(tmpdir(), 'oddflow-bench-'));

try {
  const [rowsOf, keys] = options['one-way']
    ? [dayOfRows, 'src, dst, dport']
    : [dayOfFlows, 'src_ip, dst_ip, dst_port'];
  await server.run(
    `CREATE TABLE flows ENGINE = MergeTree() PARTITION BY toDate(ts) ORDER BY ts AS ${rowsOf(0)}`,
  );
  for (let day = 1; day < days; day++) await server.run(`INSERT INTO flows ${rowsOf(day)}`);
  while ((await server.run('SELECT count() FROM system.merges')) !== '0') await server.run('SELECT sleep(1)');

  const bare = await secondsOf(server.pid, async () => {
    for (let day = 0; day < days; day++) {
      const [start, end] = [day, day + 1].map((edge) => `toDateTime(${FIRST_DAY + 86_400 * edge})`);
      await server.run(
        `SELECT ${keys}, count() FROM flows WHERE ts >= ${start} AND ts < ${end} GROUP BY ${keys} FORMAT Null`,
      );
    }
  });
  const peak = join(folder, 'peak.cjs');
  writeFileSync(peak, "process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))");
  const track = ['track', 'campus', '--warehouse', server.url, '--table', 'flows', '--data-dir', folder];
  let usage;
  const tracked = await secondsOf(server.pid, async () => {
    const { stderr } = await promisify(execFile)(process.execPath, ['--require', peak, ODDFLOW, ...track]);
    usage = JSON.parse(stderr.trim().split('\n').at(-1));
  });
  const own = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  const line = (one: number, other: number) => ({
    'bare GROUP BY': +one.toFixed(1),
    'oddflow track': +other.toFixed(1),
    ratio: +(other / one).toFixed(2),
  });
  console.log(`ClickHouse ${server.version}, ${await server.run('SELECT count() FROM flows')} rows`);
  console.table({
    'wall, s': line(bare.wall, tracked.wall),
    'CPU of the server, s': line(bare.cpu, tracked.cpu),
    'CPU with Oddflow’s, s': line(bare.cpu, tracked.cpu + own),
  });
  console.log(`Oddflow’s memory: ${Math.round(usage.maxRSS / 1024)} MB`);
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
