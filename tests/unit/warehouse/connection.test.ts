import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { WarehouseClient } from '@engine/ingest/warehouse/client';
import { identifier, literal } from '@engine/ingest/warehouse/sql';
import { isExposed, warehouseUrl } from '@shared/case/warehouse';
import { CLICKHOUSE, freePorts, READER, startClickHouse, type ClickHouse } from '../../support/clickhouse';
import { BEACON, createFlows, ENDLESS, MIDNIGHT, reading, relayTo, siteFlows } from '../../support/warehouse';

const folder = mkdtempSync(join(tmpdir(), 'oddflow-warehouse-'));
const standIns: Server[] = [];
afterAll(() => {
  for (const standIn of standIns) standIn.close().closeAllConnections();
  rmSync(folder, { recursive: true });
});

async function listening(standIn: Server, scheme = 'http') {
  standIns.push(standIn);
  await once(standIn.listen(0, '127.0.0.1'), 'listening');
  return `${scheme}://127.0.0.1:${(standIn.address() as AddressInfo).port}`;
}

const clientOf = (url: string, access = {}, more = {}) =>
  new WarehouseClient({ url, user: READER.user, table: '', ...more }, { ...READER, ...access });
const answerOf = async (listener: RequestListener) =>
  clientOf(await listening(createServer(listener))).rows('SELECT 1');

describe('the address of a warehouse', () => {
  it('holds no password or setting, and no message repeats one', () => {
    expect(warehouseUrl(' HTTPS://Flows.example:8443/ch/ ')).toBe('https://flows.example:8443/ch');
    for (const wrong of [
      'http://u:secret@flows.example',
      'http://flows.example/?password=secret',
      'tcp://secret',
      'secret',
    ])
      expect(() => warehouseUrl(wrong)).toThrow(/^the address of a warehouse (?!.*secret)/);
  });

  it('is exposed without TLS, except on this machine', () => {
    const urls = [
      'http://flows.example',
      'http://127.0.0.1.example',
      'http://127.0.0.1:8123',
      'https://flows.example',
    ];
    expect(urls.map(isExposed)).toEqual([true, true, false, false]);
  });
});

describe('a server that misbehaves', () => {
  it('gives one line that names it', async () => {
    const [port] = await freePorts(1);
    await expect(clientOf(`http://127.0.0.1:${port}`).rows('SELECT 1')).rejects.toThrow(
      `http://127.0.0.1:${port}: nothing listens there`,
    );
    await expect(answerOf((_, reply) => reply.end('<html>\nHello'))).rejects.toThrow(
      /is not ClickHouse[^\n]*$/,
    );
    await expect(answerOf((_, reply) => reply.write('{"meta":[', () => reply.destroy()))).rejects.toThrow(
      'the connection broke',
    );
    const echo = (_, reply) => reply.writeHead(500).end(`Code: 1. DB::Exception: no ${READER.password}`);
    await expect(answerOf(echo)).rejects.toThrow(/it refused the query$/);
  });

  it('cannot send the client elsewhere', async () => {
    const visited = vi.fn((_, reply) => reply.end());
    const location = await listening(createServer(visited));
    await expect(answerOf((_, reply) => reply.writeHead(307, { location }).end())).rejects.toThrow(
      'is not ClickHouse',
    );
    expect(visited).not.toHaveBeenCalled();
  });

  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(folder, name));
  const request =
    '-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  const hasOpenSsl =
    spawnSync('openssl', ['req', ...request.split(' '), '-keyout', key, '-out', cert]).status === 0;

  it.skipIf(!hasOpenSsl)('is told nothing unless its certificate is trusted', async () => {
    const asked = vi.fn((_, reply) => reply.end('{"meta":[{"name":"one"}],"data":[[1]]}'));
    const url = await listening(
      createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, asked),
      'https',
    );
    await expect(clientOf(url).rows('SELECT 1')).rejects.toThrow('its certificate is not trusted');
    expect(asked).not.toHaveBeenCalled();
    expect(await clientOf(url, {}, { authority: readFileSync(cert, 'utf8') }).rows('SELECT 1')).toEqual([
      { one: 1 },
    ]);
  });
});

describe.skipIf(!CLICKHOUSE)('a real server', () => {
  let server: ClickHouse;
  const running = async () =>
    Number(await server.run("SELECT count() FROM system.processes WHERE query_id LIKE 'oddflow-%'"));
  const untilRunning = (count: number) => expect.poll(running, { timeout: 60_000 }).toBe(count);

  beforeAll(async () => {
    [server] = await startClickHouse();
    await createFlows(
      server,
      'flows',
      [0, 1, 2].flatMap((day) => siteFlows(MIDNIGHT + 86_400 * day)),
    );
  });
  afterAll(() => server?.stop());

  function track(name: string, url: string, ...more: string[]) {
    const flags = [
      '--warehouse',
      url,
      '--table',
      'default.flows',
      '--user',
      READER.user,
      '--data-dir',
      join(folder, 'data'),
    ];
    const env = { ...process.env, ODDFLOW_WAREHOUSE_PASSWORD: READER.password };
    let child;
    const ended = new Promise<{ status: unknown; out: string; err: string }>((resolve) => {
      child = execFile(
        process.execPath,
        [join(BUNDLE_FOLDER, 'oddflow.cjs'), 'track', name, ...flags, ...more],
        { env },
        (error, out, err) => resolve({ status: error?.signal ?? error?.code ?? 0, out, err }),
      );
    });
    return Object.assign(ended, { child });
  }

  const relay = (change) => listening(relayTo(server, change));

  it('takes any name or value as it is', async () => {
    const hostile = '\'`"\\\0\n; -- /* {x:String} 😀';
    expect(await clientOf(server.url).rows(`SELECT ${literal(hostile)} AS ${identifier('`a`\\')}`)).toEqual([
      { '`a`\\': hostile },
    ]);
  });

  it('refuses in plain words', async () => {
    await expect(clientOf(server.url, { password: 'wrong' }).rows('SELECT 1')).rejects.toThrow(
      /refused the user name or the password$/,
    );
    await expect(reading(server, 'flows; DROP TABLE flows', () => {})).rejects.toThrow(
      /it has no such table$/,
    );
    await expect(clientOf(server.url.replace('http', 'https')).rows('SELECT 1')).rejects.toThrow(
      'does not speak HTTPS',
    );
  });

  it('is not believed when it fails after its first rows', async () => {
    const late = 'SELECT number, throwIf(number = 900000) FROM system.numbers';
    await expect(clientOf(server.url).rows(late)).rejects.toThrow(
      /refused the query: .*throwIf|connection broke/,
    );
    await expect(clientOf(server.url).writeCsv(late, new PassThrough().resume())).rejects.toThrow(
      /refused the query: .*throwIf/,
    );
  });

  it('stops a query that takes too long', async () => {
    await expect(clientOf(server.url, { patience: 0.5 }).rows(ENDLESS)).rejects.toThrow(
      'no whole answer within 0.5 s',
    );
    await untilRunning(0);
  });

  it('is tracked with an account that only reads, whose password is kept nowhere', async () => {
    const { status, out, err } = await track('site', server.url, '--json', '-');
    expect([status, err]).toEqual([0, '']);
    const { added, findings } = JSON.parse(out);
    expect(added).toEqual(['2024-03-05', '2024-03-06', '2024-03-07']);
    expect(findings.map(({ title }) => title)).toContainEqual(
      expect.stringContaining(`${BEACON.client} calls ${BEACON.party} every 5 min`),
    );
    const kept = join(folder, 'data/networks/site');
    const files = readdirSync(kept, { recursive: true, encoding: 'utf8' }).filter((name) =>
      name.endsWith('.json'),
    );
    expect([out, ...files.map((name) => readFileSync(join(kept, name), 'utf8'))].join()).not.toContain(
      'of-the-reader',
    );
  });

  it('goes on from the last whole day after the line broke', async () => {
    let summaries = 0;
    const url = await relay((sql) => (sql.includes('AS behaviours') && ++summaries === 2 ? null : sql));
    expect(await track('broken', url)).toEqual({
      status: 1,
      out: '',
      err: `oddflow: ${url}: the connection broke before the answer was whole\n`,
    });
    expect(JSON.parse((await track('broken', url, '--json', '-')).out).added).toEqual([
      '2024-03-06',
      '2024-03-07',
    ]);
  });

  it('stops its query on an interrupt', async () => {
    const run = track('slow', await relay((sql) => (sql.includes('AS behaviours') ? ENDLESS : sql)));
    await expect
      .poll(() => server.run("SELECT count() FROM system.processes WHERE query LIKE 'SELECT sum(sleep%'"), {
        timeout: 60_000,
      })
      .toBe('1');
    run.child.kill('SIGINT');
    expect((await run).status).toBe(130);
    await untilRunning(0);
  });

  it('writes a private slice, and over no other file', async () => {
    const path = join(folder, 'slice.csv');
    const slice = [
      '--slice',
      path,
      '--from',
      '2024-03-06',
      '--to',
      '2024-03-06T01:00',
      '--host',
      BEACON.party,
    ];
    expect((await track('site', server.url, ...slice)).status).toBe(0);
    expect(readFileSync(path, 'utf8').trim().split('\n')).toHaveLength(1 + 12);
    expect(statSync(path).mode & 0o77).toBe(0);
    writeFileSync(path, 'notes');
    expect((await track('site', server.url, ...slice)).err).toContain('left as it is');
  });

  it('is not asked when a password is in the address', async () => {
    const { status, err } = await track('site', server.url.replace('//', '//reader:secret@'));
    expect([status, err.includes('secret')]).toEqual([2, false]);
  });
});
