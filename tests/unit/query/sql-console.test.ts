import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { SqlConsole } from '@engine/features/sql/sql-console';
import { EXAMPLES, TABLE_EXAMPLES } from '../../../renderer/sql/examples';
import { analysisOver, findingsOf } from '../../support/analysis';
import { trafficOf } from '../../support/traffic';

const HOSTILE = `x'); DROP VIEW flows; --`;
const HALF_YEAR = 180 * 86400;
const traffic = trafficOf([
  { start: 0, src: '10.0.0.1', dst: '2001:db8::1', name: HOSTILE, srcPackets: 1, dstPackets: 3 },
  { start: HALF_YEAR, src: '10.0.0.2', dst: '192.0.2.1', state: 'S0', srcPackets: 1, dstPackets: 0 },
]);
const analysis = analysisOver(traffic, {
  ...findingsOf(2, { scan: { flows: [1], bits: 20 } }),
  settings: { timeZone: 'Europe/Berlin' },
});
const sqlConsole = new SqlConsole(() => analysis);
const rowsOf = async (sql, filter = '') => (await sqlConsole.run(sql, filter)).rows;

test('shows flows as plain text and signed numbers, in local time with its summer time', async () => {
  expect(
    await rowsOf(
      'SELECT time, proto, dst, name, src_packets - dst_packets, finding FROM flows ORDER BY flow;',
    ),
  ).toEqual([
    ['2023-11-14 23:13:20', 'tcp', '2001:db8::1', HOSTILE, -2, null],
    ['2024-05-13 00:13:20', 'tcp', '192.0.2.1', null, 1, 1],
  ]);
  const joined =
    'SELECT src, key, lof FROM selected JOIN findings ON rank = finding JOIN scores USING (flow) -- why';
  expect(await rowsOf(joined, 'failed')).toEqual([['10.0.0.2', 'scan', 20]]);
  expect(await rowsOf(joined, 'not failed')).toEqual([]);
});

test('every example runs, and every view has the columns that it names', async () => {
  for (const sql of Object.values({ ...EXAMPLES, ...TABLE_EXAMPLES }))
    expect((await sqlConsole.run(sql, '')).columns.length, sql).toBeGreaterThan(1);
  for (const { name, columns } of await sqlConsole.views())
    expect((await sqlConsole.run(`FROM ${name}`, '')).columns.map((column) => column.name)).toEqual(columns);
});

test('cuts a long result, but not its export', async () => {
  const { rows, isCut } = await sqlConsole.run('FROM range(7000)', '');
  expect([rows.length, isCut]).toEqual([5000, true]);
  expect([...(await sqlConsole.allRows('FROM range(7000)', '')).rows]).toHaveLength(7000);
  await expect(sqlConsole.allRows('FROM range(2000000)', '')).rejects.toThrow(/up to 1,000,000 rows/);
});

test('changes nothing', async () => {
  for (const sql of [
    'DELETE FROM store.flow',
    'SELECT 1; DROP TABLE store.flow',
    `SELECT 1'); DROP TABLE store.flow; --`,
    'CREATE TEMP TABLE t AS SELECT 1',
    'SET enable_external_access = true',
    'COMMIT',
  ])
    await expect(rowsOf(sql), sql).rejects.toThrow(/only reads|syntax error|unterminated/);
  expect(await rowsOf('SELECT count(*) FROM flows')).toEqual([[2]]);
});

test('reaches no file and no server', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'oddflow-test-'));
  writeFileSync(join(folder, 'private.csv'), 'a\n1\n');
  let requests = 0;
  const server = createServer((_, response) => (requests++, response.end('a\n1\n'))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  try {
    for (const sql of [
      `FROM read_csv('${folder}/private.csv')`,
      `FROM '${folder}/private.csv'`,
      `FROM glob('${folder}/*')`,
      `FROM read_text('${url}/a.csv')`,
      `COPY (SELECT 1) TO '${folder}/out.csv'`,
      `ATTACH '${folder}/new.db'`,
      `INSTALL httpfs FROM '${url}'`,
    ])
      await expect(rowsOf(sql), sql).rejects.toThrow(/only reads|reaches no file/);
    expect([requests, readdirSync(folder)]).toEqual([0, ['private.csv']]);
  } finally {
    server.close();
    rmSync(folder, { recursive: true });
  }
});

test('filters are answered while a query runs, and it can be cancelled', async () => {
  const endless = expect(rowsOf('SELECT sum(hash(range)) FROM range(1000000000000)')).rejects.toThrow(
    'Cancelled.',
  );
  await setTimeout(200);
  expect([...(await analysis.store.select('dst = 192.0.2.1'))]).toEqual([1]);
  sqlConsole.cancel();
  await endless;
});

test('a query that ignores the cancellation costs only its thread', async () => {
  const stuck = expect(
    rowsOf(`SELECT levenshtein(repeat('a', 900000), repeat('b', 900000))`),
  ).rejects.toThrow('Cancelled.');
  await setTimeout(500);
  const waiting = analysis.store.select('src = 10.0.0.1');
  sqlConsole.cancel();
  await stuck;
  expect([...(await waiting)]).toEqual([0]);
  expect(await rowsOf('SELECT count(*) FROM flows')).toEqual([[2]]);
});
