import { expect, test } from 'vitest';
import { inventoryApi } from '@engine/features/inventory/handlers';
import { takeInventory } from '@engine/features/inventory/inventory';
import { UDP } from '@shared/network/protocols';
import { analysisOver, deskOf } from '../../support/analysis';
import { amidBackground, host, PC, REFUSED, series, STRANGER } from '../../support/behaviours';
import { sceneOf } from '../../support/traffic';

function inventory(...specs: object[]) {
  const scene = amidBackground(specs.map((spec) => ({ src: PC, dst: STRANGER, start: 50, ...spec })));
  const { uses } = takeInventory(scene, Uint32Array.from(scene.traffic.flows.src.keys()));
  return uses.map(
    ({ kind, what, host, offers, knownBy }) =>
      `${kind}: ${what} ${offers ? 'at' : 'from'} ${host}, by ${knownBy}`,
  );
}

test('lists each kind of use, and how it is known', () => {
  const swarm = series(40, 5, (at) => ({ dst: host('20.1', at), dport: 20_000 + at, dstBytes: 9e4 }));
  const uses = [
    { proto: UDP, dport: 51820 },
    { name: 'connect.ngrok-agent.com' },
    { dport: 2200, service: 'ssh' },
    { dst: '10.0.0.9', dport: 110, logins: 1 },
  ];
  expect(inventory(...uses, ...swarm)).toEqual([
    'vpn: WireGuard from 10.1.0.7, by port',
    'tunnel: ngrok from 10.1.0.7, by name',
    'remote: SSH from 10.1.0.7, by content',
    'sharing: A swarm of peers from 10.1.0.7, by behaviour',
    'login: Mail or web login at 10.0.0.9, by content',
  ]);
});

test('leaves out probes, mere look-ups, and a port whose content says otherwise', () => {
  const lookup = { proto: UDP, dport: 53, name: 'www.teamviewer.com' };
  expect(inventory({ ...REFUSED, dport: 23 }, lookup, { dport: 9001, service: 'http' })).toEqual([]);
});

test('a count opens just the flows that it counts', async () => {
  const ssh = (start: number, more = {}) => ({ src: PC, dst: STRANGER, start, dport: 22, ...more });
  const scene = sceneOf([
    ssh(1),
    ssh(2),
    ssh(3, { service: 'http' }),
    ssh(4, { dport: 2200, service: 'ssh' }),
  ]);
  const analysis = analysisOver(scene.traffic, { scene });
  const api = inventoryApi(deskOf(analysis));
  const { uses } = await api.policyInventory('');
  const filters = await Promise.all(uses.map((use) => api.inventoryFilter('', use)));
  expect(uses.map(({ flows }) => flows)).toEqual([2, 1]);
  expect(await Promise.all(filters.map((filter) => analysis.store.count(filter)))).toEqual([2, 1]);
  expect(filters[1]).toContain('service = "ssh"');
});
