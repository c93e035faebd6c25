import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { CaseStore } from '@engine/app/case/case-store';
import { clientOn } from '../../support/engine-client';
import { writeFlowLog } from '../../support/logs';
import { newFolder, startServer, stopServer } from '../../support/window';

describe('oddflow serve', () => {
  const folder = newFolder();
  const data = join(folder, 'data');
  let running: Awaited<ReturnType<typeof startServer>>;

  beforeAll(async () => void (running = await startServer(['--data-dir', data, writeFlowLog(folder)])));
  afterAll(async () => {
    await stopServer(running.server);
    rmSync(folder, { recursive: true, force: true });
  });

  async function statusOf(path: string, headers = {}) {
    const { port } = new URL(running.address);
    const [response] = await once(get({ host: '127.0.0.1', port, path, headers }), 'response');
    return response.resume().statusCode;
  }
  const socketAt = (address, options = {}) =>
    new WebSocket(`${address.replace('http', 'ws')}engine`, options).on('error', () => {});

  test('answers only with the token, under its own name, to its own page', async () => {
    const { pathname, hostname, origin } = new URL(running.address);
    expect(hostname).toBe('127.0.0.1');
    expect(await statusOf(pathname)).toBe(200);
    expect(await statusOf('/')).toBe(403);
    expect(await statusOf(`/${'x'.repeat(pathname.length - 2)}/`)).toBe(403);
    expect(await statusOf(pathname, { host: 'rebound.example' })).toBe(403);
    expect(await statusOf(pathname, { origin: 'http://other.example' })).toBe(403);
    expect(await statusOf(`${pathname}..%2Fnode%2Foddflow.cjs`)).toBe(404);
    for (const socket of [
      socketAt(`${origin}/`),
      socketAt(running.address, { origin: 'http://other.example' }),
    ]) {
      await expect(once(socket, 'open')).rejects.toThrow('403');
    }
  });

  test('keeps an upload inside the data folder, whatever its name', async () => {
    const response = await fetch(`${running.address}uploads/${encodeURIComponent('../../out.csv')}`, {
      method: 'PUT',
      body: 'a,b',
    });
    expect(await response.json()).toMatchObject({ name: 'out.csv' });
    const [upload] = readdirSync(join(data, 'uploads'));
    expect(readFileSync(join(data, 'uploads', upload, 'out.csv'), 'utf8')).toBe('a,b');
  });

  async function connectTo(address) {
    const socket = socketAt(address);
    await once(socket, 'open');
    const client = clientOn(
      (receive) => (socket.on('message', (text) => receive(String(text))), (text) => socket.send(text)),
    );
    return { socket, ...client };
  }

  const endings = process.platform === 'linux' ? (['SIGTERM', 'SIGKILL'] as const) : [];
  test.each(endings)('saves and leaves no process behind when its starter gets %s', async (signal) => {
    const kept = join(folder, signal);
    const { address, server } = await startServer(['--data-dir', kept, writeFlowLog(folder)], {});
    const { api, settled, socket } = await connectTo(address);
    const { id } = await settled();
    await api.changeCasework({ title: 'Last words' });
    await Promise.all([once(socket, 'close'), stopServer(server, signal)]);
    expect((await new CaseStore(kept).load(id)).work.title).toBe('Last words');
  });

  test('leaves a whole case when it is killed while saving', async () => {
    const { api, settled } = await connectTo(running.address);
    const { id } = await settled();
    const store = new CaseStore(data);
    await api.changeCasework({ title: 'Safe' });
    await vi.waitUntil(async () => (await store.load(id).catch(() => null))?.work.title === 'Safe', 30_000);
    for (let edit = 1; edit <= 10; edit++) await api.changeCasework({ summary: 'x'.repeat(edit * 1e6) });
    await stopServer(running.server, 'SIGKILL');
    const { work } = await store.load(id);
    expect([work.title, work.summary.length % 1e6]).toEqual(['Safe', 0]);
  });
});
