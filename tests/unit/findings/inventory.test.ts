import { expect, test } from 'vitest';
import { takeInventory } from '@engine/features/inventory/inventory';
import { UDP } from '@shared/network/protocols';
import { amidBackground, host, PC, REFUSED, series, STRANGER } from '../../support/behaviours';

function inventory(...specs: object[]) {
  const scene = amidBackground(specs.map((spec) => ({ src: PC, dst: STRANGER, start: 50, ...spec })));
  const { uses } = takeInventory(scene, Uint32Array.from(scene.traffic.flows.src.keys()));
  return uses.map(
    ({ kind, what, host, offers, knownBy }) =>
      `${kind}: ${what} ${offers ? 'at' : 'from'} ${host}, by ${knownBy}`,
  );
}

test('lists each kind of use, and how it is known', () => {
  const swarm = series(40, 5, (at) => ({ dst: host('20.1', at), dport: 20_000 + at }));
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
