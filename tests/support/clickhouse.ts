import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Debian puts it in /usr/sbin, which is not on every user's PATH. */
export const CLICKHOUSE = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'clickhouse-server'))
  .find(existsSync);

/** An account that may only read, and may change no setting. */
export const READER = { user: 'reader', password: 'pass wörd:of-the-reader' };

const LOOPBACK = '<networks><ip>127.0.0.1</ip></networks><quota>default</quota>';
const USERS = `<yandex><quotas><default/></quotas>
  <profiles><default/><reader><readonly>1</readonly></reader></profiles>
  <users><default><password/><profile>default</profile>${LOOPBACK}</default>
    <reader><password>${READER.password}</password><profile>reader</profile>${LOOPBACK}</reader></users></yandex>`;

/** All are held until the last is found, so that they differ. */
export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

async function startServer(httpPort: number, more: string) {
  const folder = mkdtempSync(join(tmpdir(), 'oddflow-clickhouse-'));
  writeFileSync(join(folder, 'users.xml'), USERS);
  writeFileSync(
    join(folder, 'config.xml'),
    `<yandex><logger><level>none</level></logger><listen_host>127.0.0.1</listen_host><http_port>${httpPort}</http_port>
      <path>${folder}/data/</path><tmp_path>${folder}/tmp/</tmp_path><mark_cache_size>5368709120</mark_cache_size>
      <users_config>${folder}/users.xml</users_config><default_profile>default</default_profile>${more}</yandex>`,
  );
  const child = spawn(CLICKHOUSE, [`--config-file=${folder}/config.xml`], {
    cwd: folder,
    stdio: 'ignore',
    env: { ...process.env, CLICKHOUSE_WATCHDOG_ENABLE: '0' },
  });
  const kill = () => child.kill('SIGKILL');
  process.on('exit', kill);
  const ended = once(child, 'exit');
  const url = `http://127.0.0.1:${httpPort}`;
  const run = async (body: string) => {
    const reply = await fetch(url, { method: 'POST', body });
    if (!reply.ok) throw new Error(await reply.text());
    return (await reply.text()).trim();
  };
  const stop = async () => {
    kill();
    process.off('exit', kill);
    await ended;
    rmSync(folder, { recursive: true, force: true });
  };
  for (let tries = 0; tries < 600 && child.exitCode === null; tries++) {
    const version = await run('SELECT version()').catch(() => sleep(100));
    if (version) return { url, run, stop, version, pid: child.pid, hasAddressTypes: parseInt(version) >= 21 };
  }
  await stop();
  throw new Error('ClickHouse did not start');
}

export type ClickHouse = Awaited<ReturnType<typeof startServer>>;

/** Servers on loopback, which are the shards of the cluster `site`. */
export async function startClickHouse(shards = 1): Promise<ClickHouse[]> {
  const ports = await freePorts(2 * shards);
  const native = ports.slice(shards);
  const members = native.map(
    (port) => `<shard><replica><host>127.0.0.1</host><port>${port}</port></replica></shard>`,
  );
  const cluster = `<remote_servers><site>${members.join('')}</site></remote_servers>`;
  return Promise.all(
    native.map((port, at) => startServer(ports[at], `<tcp_port>${port}</tcp_port>${cluster}`)),
  );
}
