import { expect, test } from 'vitest';
import { findAddress } from '@engine/traffic/address-book';
import { identitiesOf } from '@engine/traffic/identities/identities';
import { bytesOf, ethernet, framesOf, hex, readCapture, tcpSession, udp } from '../../support/captures';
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

test('without ARP or DHCP, frames tell the hardware address of a neighbour, but not of those behind a router', async () => {
  const frames = [
    [PC, '02aa00000005'],
    ['10.9.0.1', '02aa00000001'],
    ['10.9.0.2', '02aa00000001'],
  ].map(([src, sender], time) => {
    const bytes = ethernet(udp({ src, dst: CONTROLLER, dport: 9 }, 'x'));
    hex(sender).copy(bytes, 6);
    return { time, bytes };
  });
  const traffic = await readCapture(frames);
  const hardwareOf = (address: string) =>
    identitiesOf(traffic).of(findAddress(traffic.addresses, address)).hardware;
  expect([PC, '10.9.0.1'].map(hardwareOf)).toMatchObject([
    [{ value: '02:aa:00:00:00:05', how: 'Its frames' }],
    [],
  ]);
});

test('a NetBIOS registration names the host, and that of its workgroup does not', async () => {
  const registration = (name: string, flags: string) => {
    const encoded = [...name.padEnd(16)].flatMap((letter) => [
      65 + (letter.charCodeAt(0) >> 4),
      65 + (letter.charCodeAt(0) & 15),
    ]);
    const record = hex(`00 0020 0001 c00c 0020 0001 00000e10 0006 ${flags} 0a000005`);
    return udp(
      { src: PC, dst: '10.0.0.255', sport: 137, dport: 137 },
      bytesOf(hex('0001 2910 0001 0000 0000 0001 20'), encoded, record),
    );
  };
  const masterBrowser = `${'CORP'.padEnd(15)}\x1d`;
  const traffic = await readCapture(
    framesOf([
      registration('CORP', '8000'),
      registration(masterBrowser, '0000'),
      registration('DESK-7', '0000'),
    ]),
  );
  expect(identitiesOf(traffic).of(findAddress(traffic.addresses, PC)).names).toMatchObject([
    { value: 'desk-7', how: 'NetBIOS' },
  ]);
});

test('a proxy is not named after what its clients ask for', async () => {
  const request = 'GET / HTTP/1.1\r\nHost: news.example\r\n\r\n';
  const nameOn = async (dport: number) => {
    const traffic = await readCapture(
      tcpSession({ src: PC, dst: LATER, dport }, request, 'HTTP/1.1 204 OK\r\n\r\n'),
    );
    return identitiesOf(traffic).nameOf(findAddress(traffic.addresses, LATER));
  };
  expect([await nameOn(80), await nameOn(3128)]).toEqual(['news.example', '']);
});

test.each(['[fe80::5:ab1e]:5357', '[fe80::a]', '10.0.0.6:80'])('a host is not named %s', async (host) => {
  const request = `GET / HTTP/1.1\r\nHost: ${host}\r\n\r\n`;
  const traffic = await readCapture(
    tcpSession({ src: PC, dst: LATER, dport: 80 }, request, 'HTTP/1.1 204 OK\r\n\r\n'),
  );
  expect(identitiesOf(traffic).nameOf(findAddress(traffic.addresses, LATER))).toBe('');
});
