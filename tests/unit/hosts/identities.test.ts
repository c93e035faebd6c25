import { expect, test } from 'vitest';
import { findAddress } from '@engine/traffic/address-book';
import { identitiesOf } from '@engine/traffic/identities/identities';
import { between, onLink, trafficWith, type Happening } from '../../support/happenings';
import { EPOCH } from '../../support/traffic';

const [PC, LATER, CONTROLLER] = ['10.0.0.5', '10.0.0.6', '10.0.0.2'];
const mac = '02:00:00:00:00:05';
const logOn = (from: string, at: number, account: string, result = 'success') =>
  between(from, CONTROLLER, at, 'login', { protocol: 'kerberos', request: 'AS', account, result }, 88);
const lease = (at: number, address: string, holder = mac) =>
  onLink(at, { protocol: 'dhcp', action: 'ack', address, mac: holder });

const MORNING = [
  onLink(0, { protocol: 'dhcp', action: 'discover', mac, host_name: 'Desk-7' }),
  lease(1, PC),
  logOn(PC, 2, 'DESK-7$'),
  logOn(PC, 3, 'ada'),
  logOn(PC, 4, 'adda', 'failure'),
  logOn(PC, 9, 'ADA'),
  between(PC, CONTROLLER, 5, 'login', {
    protocol: 'ntlm',
    server_name: 'dc.corp.example',
    client_software: 'Windows 10.0 build 22621',
  }),
];

function identityIn(happenings: Happening[], address: string) {
  const traffic = trafficWith(happenings);
  return identitiesOf(traffic).of(findAddress(traffic.addresses, address));
}

test('a host has its name, hardware address, user, system and role, with how and when', () => {
  expect(identityIn(MORNING, PC)).toMatchObject({
    names: [{ value: 'Desk-7', how: 'DHCP, Kerberos', first: EPOCH + 1, last: EPOCH + 2 }],
    hardware: [{ value: mac, how: 'DHCP' }],
    accounts: [{ value: 'ada', how: 'Kerberos', first: EPOCH + 3, last: EPOCH + 9 }],
    systems: [{ value: 'Windows 11, build 22621' }],
    roles: [{ value: 'workstation' }],
  });
  expect(identityIn(MORNING, CONTROLLER)).toMatchObject({
    names: [{ value: 'dc.corp.example' }],
    accounts: [],
    roles: [{ value: 'controller', how: 'Issues Kerberos tickets' }],
  });
});

const MOVED = [...MORNING, lease(100, LATER), { at: 101, flow: { src: LATER, dst: '198.51.100.1' } }];

test('a new lease is the same host', () => {
  expect(identityIn(MOVED, LATER)).toMatchObject({
    names: [{ value: 'Desk-7' }],
    accounts: [{ value: 'ada' }],
    otherAddresses: [{ value: PC }],
  });
});

test('but it does not take on the users of whoever gets the old address', () => {
  const handedOn = [...MOVED, lease(200, PC, '02:00:00:00:00:09'), logOn(PC, 201, 'bob')];
  expect(identityIn(handedOn, LATER).accounts).toEqual([]);
  expect(identityIn(handedOn, PC).hardware).toHaveLength(2);
});
