import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { replaceFile } from '@engine/base/stored/replace-file';
import { NetworkStore } from '@engine/features/history/store/network-store';
import { summariseFlows } from '@engine/features/history/summary/from-scene';
import { HEADING, rangeOfDay } from '@engine/features/history/summary/rows';
import { inferHome } from '@engine/features/history/warehouse/home';
import { addWarehouseDays, sliceOf } from '@engine/features/history/warehouse/with-table';
import { Database } from '@engine/store/database';
import { buildScene } from '@engine/traffic/behaviours/scene';
import { networks } from '@shared/network/addresses';
import { CLICKHOUSE, startClickHouse, type ClickHouse } from '../../support/clickhouse';
import { flowLines, lines, readText } from '../../support/tables';
import {
  BEACON,
  createFlows,
  DAY,
  FLOW_COLUMNS,
  HOME,
  inOrder,
  insert,
  MIDNIGHT,
  reading,
  siteFlows,
  summaryIn,
} from '../../support/warehouse';

const folder = mkdtempSync(join(tmpdir(), 'oddflow-warehouse-'));
const database = new Database();
const flows = siteFlows();
const range = rangeOfDay(DAY, 'UTC');
let server: ClickHouse;
let shards: ClickHouse[] = [];
let expected;

const csvOf = (rows) => lines(Object.keys(rows[0]).join(), ...rows.map((row) => Object.values(row).join()));

async function summaryOfText(text: string) {
  const scene = buildScene(await readText(text), HOME);
  const all = Uint32Array.from({ length: scene.traffic.flows.count }, (_, flow) => flow);
  return inOrder((await summariseFlows(scene, database, all, { day: DAY, start: MIDNIGHT })).rows);
}

async function sliceIn(name: string, slice) {
  const path = join(folder, 'slice.csv');
  await reading(server, name, async (table) => replaceFile(path, await sliceOf(table, slice)));
  return readFileSync(path, 'utf8');
}

/** A table of some schema, whose `values` are made from plain one-way rows. */
async function createFrom(table: string, columns: string, values: string, rows = oneWay(flows)) {
  const plain =
    'ts DateTime, a String, b String, p UInt16, q UInt16, ip UInt8, n UInt64, size UInt64, bits UInt8, rate UInt64';
  await createFlows(server, `${table}_plain`, rows, plain);
  await server.run(`CREATE TABLE ${table} (${columns}) ENGINE = MergeTree() ORDER BY tuple()`);
  await server.run(`INSERT INTO ${table} SELECT ${values} FROM ${table}_plain`);
}

const oneWay = (rows) =>
  rows.flatMap((row) => {
    const both = {
      ts: row.ts,
      ip: row.proto === 'tcp' ? 6 : 17,
      bits: row.proto !== 'tcp' ? 0 : row.resp_pkts ? 0x1b : 2,
      rate: 0,
    };
    return [
      {
        ...both,
        a: row.src_ip,
        b: row.dst_ip,
        p: row.src_port,
        q: row.dst_port,
        n: row.orig_pkts,
        size: row.orig_ip_bytes,
      },
      {
        ...both,
        a: row.dst_ip,
        b: row.src_ip,
        p: row.dst_port,
        q: row.src_port,
        n: row.resp_pkts,
        size: row.resp_ip_bytes,
      },
    ].filter(({ n }) => n > 0);
  });

const ipv6Type = () => (server.hasAddressTypes ? 'IPv6' : 'FixedString(16)');
const mapped = (text: string) =>
  `IPv6StringToNum(if(position(${text}, ':') > 0, ${text}, concat('::ffff:', ${text})))`;
const padded = (text: string) =>
  `toFixedString(if(position(${text}, ':') > 0, substring(${mapped(text)}, 1, 16), substring(${mapped(text)}, 13, 4)), 16)`;

const createAkvorado = (table: string, rows?) =>
  createFrom(
    table,
    `TimeReceived DateTime, SamplingRate UInt64, ExporterAddress ${ipv6Type()}, SrcAddr ${ipv6Type()}, DstAddr ${ipv6Type()},
      Proto UInt32, SrcPort UInt16, DstPort UInt16, Bytes UInt64, Packets UInt64`,
    `ts, rate, IPv6StringToNum('::1'), ${mapped('a')}, ${mapped('b')}, ip, p, q, size, n`,
    rows,
  );

describe.skipIf(!CLICKHOUSE)('summaries in ClickHouse', () => {
  beforeAll(async () => {
    shards = await startClickHouse(2);
    expected = await summaryOfText(csvOf(flows));
    [server] = shards;
    await createFlows(server, 'flows', [...siteFlows(MIDNIGHT - 86_400), ...flows]);
  });
  afterAll(async () => {
    await Promise.all([database.close(), ...shards.map(({ stop }) => stop())]);
    rmSync(folder, { recursive: true });
  });

  it('are those of the same flows in a file, with the scanners in two rows', async () => {
    const rows = await summaryIn(server, 'default.flows');
    expect(rows).toEqual(expected);
    expect(rows.find(({ party }) => party === BEACON.party)).toMatchObject({ flows: 288, period: 300 });
    expect(rows.filter(({ client }) => client === '').map((row) => row.flows)).toEqual([250, 250]);
  });

  it('judge every state and size as a file does', async () => {
    const rows = [];
    for (const conn_state of ['S0', 'S1', 'SF', 'REJ', 'RSTO', 'RSTR', 'RSTOS0', 'RSTRH', 'SH', 'SHR', 'OTH'])
      for (const [orig_pkts, orig_ip_bytes] of [
        [1, 60],
        [3, 180],
        [5, 3000],
      ])
        for (const resp_pkts of [0, 1, 4])
          for (const proto of ['tcp', 'udp'])
            rows.push({
              ...{ ...flows[0], src_ip: `10.1.0.${rows.length + 1}`, proto, conn_state },
              ...{ orig_pkts, orig_ip_bytes, resp_pkts, resp_ip_bytes: 52 * resp_pkts },
            });
    await createFlows(server, 'states', rows);
    expect(await summaryIn(server, 'states')).toEqual(await summaryOfText(csvOf(rows)));
  });

  it('time a visitor, keep a flood and a long connection, and take no notice or repeated SYN for a call', async () => {
    const [call] = flows;
    const vain = {
      ...call,
      conn_state: 'S0',
      orig_pkts: 1,
      orig_ip_bytes: 60,
      resp_pkts: 0,
      resp_ip_bytes: 0,
    };
    const each = (count: number, make) => Array.from({ length: count }, (_, n) => make(n));
    const rows = [
      ...each(50, (n) => ({
        ...call,
        ts: MIDNIGHT + 600 * n,
        src_ip: '192.0.2.7',
        src_port: 40_000 + n,
        dst_ip: '10.0.0.80',
      })),
      ...each(120, (n) => ({
        ...vain,
        ts: MIDNIGHT + 200 * (n >> 2) + [0, 7, 15, 31][n & 3],
        src_port: 40_000 + (n >> 2),
      })),
      ...each(30, (n) => ({
        ...vain,
        proto: 'icmp',
        conn_state: 'OTH',
        src_port: 3,
        dst_port: 3,
        dst_ip: `192.0.2.${n + 1}`,
      })),
      { ...vain, src_ip: '10.0.0.8', proto: 'udp', orig_pkts: 1e6, orig_ip_bytes: 1e9 },
      { ...call, src_ip: '10.0.0.9', duration: 7230 },
    ];
    await createFlows(server, 'kinds', rows);
    const summary = await summaryIn(server, 'kinds');
    expect(summary).toMatchObject([
      { client: '', flows: 30, failed: 0 },
      { ...BEACON, failed: 120, period: 200 },
      { client: '10.0.0.8', party: BEACON.party, sent: 1e9 },
      { client: '10.0.0.9', minutes: 120 },
      { client: '192.0.2.7', period: 600 },
    ]);
    const zeek = csvOf(rows).replace(
      'src_ip,src_port,dst_ip,dst_port',
      'id.orig_h,id.orig_p,id.resp_h,id.resp_p',
    );
    expect(summary).toEqual(await summaryOfText(zeek));
  });

  it('are the same from two shards under a Distributed table', async () => {
    for (const [at, shard] of shards.entries())
      await createFlows(
        shard,
        'part',
        flows.filter((_, row) => row % 2 === at),
      );
    await server.run(`CREATE TABLE spread (${FLOW_COLUMNS}) ENGINE = Distributed(site, default, part)`);
    expect(await summaryIn(server, 'spread')).toEqual(expected);

    const columns =
      'ts DateTime, src String, dst String, sport UInt16, dport UInt16, proto UInt8, packets UInt64, bytes UInt64';
    const rows = oneWay(flows).map(({ ts, a, b, p, q, ip, n, size }) => ({
      ts,
      src: a,
      dst: b,
      sport: p,
      dport: q,
      proto: ip,
      packets: n,
      bytes: size,
    }));
    for (const [at, shard] of shards.entries())
      await createFlows(
        shard,
        'half',
        rows.filter((_, row) => row % 2 === at),
        columns,
      );
    await server.run(`CREATE TABLE halves (${columns}) ENGINE = Distributed(site, default, half)`);
    expect(await summaryIn(server, 'halves')).toEqual(expected);
  });

  it('read Akvorado, whose rows have one direction each', async () => {
    await createAkvorado('akvorado');
    expect(await reading(server, 'akvorado', ({ preset }) => preset)).toBe('Akvorado');
    expect(await summaryIn(server, 'akvorado')).toEqual(expected);
  });

  it('read goflow2, by the time at which flows began, and slice it', async () => {
    const [time, timeOf] = server.hasAddressTypes
      ? ['DateTime64(9)', (sql) => `toDateTime64(${sql}, 9)`]
      : ['UInt64', (sql) => `toUInt64(${sql}) * 1000000000`];
    await createFrom(
      'goflow',
      `time_received_ns ${time}, time_flow_start_ns ${time}, sampling_rate UInt64, sampler_address FixedString(16), src_addr FixedString(16),
        dst_addr FixedString(16), proto UInt32, src_port UInt32, dst_port UInt32, bytes UInt64, packets UInt64, tcp_flags UInt32`,
      `${timeOf('ts + p % 97')}, ${timeOf('ts')}, rate, toFixedString('', 16), ${padded('a')}, ${padded('b')}, ip, p, q, size, n, bits`,
    );
    expect(await summaryIn(server, 'goflow')).toEqual(expected);
    expect(await summaryOfText(await sliceIn('goflow', { range, hosts: [] }))).toEqual(expected);
  });

  it('read RITA, with the sizes that include headers', async () => {
    const text = server.hasAddressTypes ? 'LowCardinality(String)' : 'String';
    await server.run(`CREATE TABLE conn (import_time DateTime, zeek_uid FixedString(16), ts DateTime, src ${ipv6Type()}, dst ${ipv6Type()},
      src_port UInt16, dst_port UInt16, proto ${text}, conn_state ${text}, duration Float64, icmp_type Int32, src_bytes Int64, dst_bytes Int64,
      src_ip_bytes Int64, dst_ip_bytes Int64, src_packets Int64, dst_packets Int64) ENGINE = MergeTree() ORDER BY (src, dst, ts)`);
    await server.run(`INSERT INTO conn SELECT now(), toFixedString('', 16), ts, ${mapped('src_ip')}, ${mapped('dst_ip')}, src_port, dst_port,
      proto, conn_state, duration, -1, 1, 1, orig_ip_bytes, resp_ip_bytes, orig_pkts, resp_pkts FROM flows`);
    expect(await summaryIn(server, 'conn')).toEqual(expected);
  });

  it('scale sampled rows, and take no missing answer for a failure', async () => {
    const row = {
      ts: MIDNIGHT + 5,
      a: '10.0.0.1',
      b: '198.51.100.1',
      p: 50_000,
      q: 443,
      ip: 6,
      n: 1,
      size: 1400,
      bits: 0,
      rate: 1000,
    };
    const download = { ...row, a: '198.51.100.2', b: '10.0.0.1', p: 443, q: 50_001, rate: 500 };
    await createAkvorado('sampled', [row, download, { ...row, b: '198.51.100.3', size: 52 }]);
    expect(await summaryIn(server, 'sampled')).toMatchObject([
      { client: '', served: 0, failed: 0, sent: 52_000 },
      { party: '198.51.100.1', served: 1, sent: 1_400_000, received: 0 },
      { party: '198.51.100.2', served: 1, sent: 0, received: 700_000 },
    ]);
    expect((await summaryIn(server, 'sampled', { sampling: '10' }))[1].sent).toBe(14_000);
  });

  it('take the slices of one long connection for one call, and error notices for no sweep', async () => {
    const slices = Array.from({ length: 200 }, (_, n) => ({ ...flows[0], ts: MIDNIGHT + 60 * n }));
    const [row] = oneWay(slices);
    const notices = [1, 2, 3].map((n) => ({
      ...row,
      b: `192.0.2.${n}`,
      ip: 1,
      p: 0,
      q: 0x303,
      n: 1,
      size: 56,
    }));
    await createAkvorado('cut', [...oneWay(slices), ...notices]);
    expect(await summaryIn(server, 'cut')).toMatchObject([
      { client: '', flows: 3, failed: 0 },
      { ...BEACON, flows: 1, served: 1, sent: 180_000, period: 0 },
    ]);
  });

  it('read NULLs, names, times as text or milliseconds, and a mapping of hostile names', async () => {
    const hostile = "x`); DROP TABLE flows; --'\\ é";
    const quoted = `\`${hostile.replace(/[`\\]/g, '\\$&')}\``;
    await server.run(`CREATE TABLE ${quoted} (stamp String, ms UInt64, ${quoted} Nullable(String), dst Nullable(String),
      dport Nullable(Int32), proto Enum8('TCP' = 1), bytes Nullable(Float64), sni String, action String) ENGINE = Memory`);
    const row = {
      stamp: `${DAY} 01:00:09`,
      ms: 1000 * (MIDNIGHT + 9),
      [hostile]: '10.0.0.1',
      dst: '198.51.100.1',
      dport: 443,
      proto: 'TCP',
      bytes: 5000,
      sni: '',
      action: 'allow',
    };
    await insert(server, quoted, [
      row,
      { ...row, sni: "It's.example", bytes: null },
      { ...row, [hostile]: null },
      { ...row, dport: 25, action: 'DENY' },
    ]);
    for (const start of ['stamp', 'ms']) {
      const mapping = { header: [], columns: { src: hostile, start }, timeZone: 'Europe/Prague' };
      expect(await summaryIn(server, `default.${hostile}`, { mapping })).toMatchObject([
        { client: '', direction: HEADING.external },
        { client: '10.0.0.1', party: '', failed: 1, tried: ['198.51.100.1'] },
        { party: '198.51.100.1', first: 9, sent: 5000, served: 1 },
        { party: "it's.example", server: '198.51.100.1', sent: 0 },
      ]);
    }
    await expect(summaryIn(server, `default.${hostile}`)).rejects.toThrow(
      'no column was recognised as the source address',
    );
    const mapping = { header: [], columns: { src: 'sni', start: 'ms' } };
    await expect(summaryIn(server, `default.${hostile}`, { mapping })).rejects.toThrow(
      'do not both hold addresses',
    );
  });

  it('infer a public home network, from addresses that are numbers', async () => {
    await server.run(`CREATE TABLE campus ENGINE = Memory AS SELECT toDateTime(${MIDNIGHT} + number) AS ts,
      toUInt32(IPv4StringToNum('192.0.2.0') + number % 200) AS src, toUInt32(IPv4StringToNum('11.0.0.1') + 65536 * number) AS dst FROM numbers(900)`);
    expect((await reading(server, 'campus', (table) => inferHome(table, range, 900)))[0]).toBe(
      '192.0.2.0/24',
    );
  });

  it('give a slice that reads as the same flows, and refuse one that no case holds', async () => {
    const slice = { range, hosts: networks('10.0.0.3', 'fd00::/64') };
    const wanted = flows.filter(({ src_ip }) => ['10.0.0.3', 'fd00::5'].includes(src_ip));
    expect(flowLines(await readText(await sliceIn('flows', slice))).sort()).toEqual(
      flowLines(await readText(csvOf(wanted))).sort(),
    );
    await expect(reading(server, 'flows', (table) => sliceOf(table, slice, 50))).rejects.toThrow(
      'choose a host or fewer hours',
    );
  });

  it('add the days that a history lacks, in its zone, and leave today', async () => {
    const at = (hours: number) => ({ ...flows[0], ts: MIDNIGHT + 3600 * hours });
    await createFlows(server, 'growing', [{ ...flows[0], ts: 100_000 }, at(1), at(20), at(49), at(9000)]);
    const network = new NetworkStore(folder, 'site');
    await network.change((record) => ({
      ...record,
      settings: { ...record.settings, timeZone: 'Asia/Kolkata' },
    }));
    const add = (hours: number) =>
      reading(server, 'growing', (table) =>
        addWarehouseDays(network, table, { now: MIDNIGHT + 3600 * hours }),
      );
    expect(await add(50)).toEqual(['2024-03-05', '2024-03-06']);
    expect(await add(51)).toEqual([]);
    expect(await add(70)).toEqual(['2024-03-07']);
    // Nothing later showed that the collector had caught up.
    await insert(server, 'growing', [at(60), at(72)]);
    await network.removeDay('2024-03-05');
    expect(await add(73)).toEqual(['2024-03-05', '2024-03-07']);
    expect((await network.read()).days.map(({ isWhole, parts }) => [isWhole, parts[0].flows])).toEqual([
      [true, 1],
      [true, 1],
      [true, 2],
    ]);
  });
});
