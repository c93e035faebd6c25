import { describe, expect, test } from 'vitest';
import { industrialFunction } from '@engine/network/industrial';
import { alarms, between, onLink, times, type Happening } from '../../support/happenings';

const [GATEWAY, VICTIM, INTRUDER] = ['10.0.0.1', '10.0.0.5', '10.0.0.66'];
const macOf = (address: string) => `0c:${address.split('.')[3].padStart(2, '0')}:00:00:00:01`;
const arp = (at: number, action: string, address: string, target: string, mac = macOf(address)) =>
  onLink(at, { protocol: 'arp', action, address, target, mac, frame_mac: mac });
const exchange = (at: number, asker: string, holder: string, mac?: string) => [
  arp(at, 'ask', asker, holder),
  arp(at + 0.01, 'answer', holder, asker, mac),
];
const sends = (at: number, address: string) =>
  onLink(at, { protocol: 'frame', action: 'send', address, mac: macOf(address) });
const forwards = (at: number, router: string) =>
  onLink(at, { protocol: 'frame', action: 'forward', mac: macOf(router) });
const grant = (at: number, server: string, gateway: string) =>
  between(
    server,
    VICTIM,
    at,
    'link',
    { protocol: 'dhcp', action: 'offer', mac: macOf(VICTIM), target: server, gateway, resolver: gateway },
    68,
  );
const named = (at: number, query: string, protocol = 'llmnr') =>
  between(INTRUDER, VICTIM, at, 'dns', { protocol, query, rcode: 'NOERROR', answers: INTRUDER }, 5355);
const discover = (at: number, mac: string, frame_mac: string) =>
  between(
    '0.0.0.0',
    '255.255.255.255',
    at,
    'link',
    { protocol: 'dhcp', action: 'discover', mac, frame_mac },
    68,
  );

const [MASTER, STANDBY, DEVICE] = ['10.0.0.10', '10.0.0.11', '10.0.0.30'];
const ask = (from: string, at: number, code: number, protocol = 'modbus', more = {}) =>
  between(from, DEVICE, at, 'industrial', { ...industrialFunction(protocol, code), ...more }, 502);
const polling = (from: string, start: number, count: number, code = 3, protocol = 'modbus') =>
  times(count, (at) => ask(from, start + at, code, protocol));

const CASES: [name: string, title: RegExp, attack: Happening[], twin: Happening[]][] = [
  [
    'a host between two others, but not a failover',
    /10.0.0.66 \(0c:66:00:00:00:01\) claimed 10.0.0.1 and 10.0.0.5 in ARP/,
    [
      ...exchange(0, INTRUDER, GATEWAY),
      ...exchange(0, INTRUDER, VICTIM),
      ...times(9, (at) => [
        arp(10 + 2 * at, 'answer', GATEWAY, VICTIM, macOf(INTRUDER)),
        arp(10 + 2 * at, 'answer', VICTIM, GATEWAY, macOf(INTRUDER)),
      ]),
    ],
    [
      ...times(5, (at) => exchange(30 * at, VICTIM, GATEWAY)),
      arp(5, 'ask', STANDBY, VICTIM),
      ...times(5, (at) => [
        arp(200 + at, 'announce', GATEWAY, GATEWAY, macOf(STANDBY)),
        ...exchange(230 + 30 * at, VICTIM, GATEWAY, macOf(STANDBY)),
      ]),
    ],
  ],
  [
    'pushed claims whose owners are never heard, but not proxy ARP',
    /claimed 10.0.0.1 and 10.0.0.5 in ARP/,
    times(9, (at) => [
      arp(2 * at, 'answer', GATEWAY, VICTIM, macOf(INTRUDER)),
      arp(2 * at, 'answer', VICTIM, GATEWAY, macOf(INTRUDER)),
    ]),
    times(40, (at) => exchange(9 * at, VICTIM, `10.0.9.${1 + (at % 8)}`, macOf(GATEWAY))),
  ],
  [
    'a claim that the gateway’s own frames contradict, but not a virtual router’s',
    /10.0.0.66 \(0c:66:00:00:00:01\) claimed 10.0.0.1 in ARP/,
    [sends(0, GATEWAY), sends(0, INTRUDER), ...exchange(5, VICTIM, GATEWAY, macOf(INTRUDER))],
    [sends(0, GATEWAY), ...exchange(5, VICTIM, GATEWAY, '00:00:5e:00:01:07')],
  ],
  [
    'one forged answer from a host that then asks for the address itself, but not local proxy ARP',
    /10.0.0.66 \(0c:66:00:00:00:01\) claimed 10.0.0.20 in ARP/,
    [arp(5, 'answer', '10.0.0.20', VICTIM, macOf(INTRUDER)), arp(9, 'ask', INTRUDER, '10.0.0.20')],
    [...exchange(5, VICTIM, '10.0.0.20', macOf(GATEWAY)), arp(6, 'ask', GATEWAY, '10.0.0.20')],
  ],
  [
    'one forged answer for a gateway that was forwarding, but not a question that the sensor missed',
    /claimed 10.0.0.1 in ARP/,
    [
      forwards(0, GATEWAY),
      arp(1, 'ask', INTRUDER, VICTIM),
      arp(9, 'answer', GATEWAY, VICTIM, macOf(INTRUDER)),
    ],
    [forwards(0, STANDBY), arp(1, 'ask', STANDBY, VICTIM), arp(9, 'answer', GATEWAY, VICTIM, macOf(STANDBY))],
  ],
  [
    'a sweep, but not by a router',
    /10.0.0.66 swept 250 addresses with ARP/,
    times(250, (at) => arp(at / 100, 'ask', INTRUDER, `10.0.0.${at + 2}`)),
    times(250, (at) => arp(at / 100, 'ask', GATEWAY, `10.0.0.${at + 2}`)),
  ],
  [
    'a rogue DHCP server, but not a second one that agrees',
    /10.0.0.66 seems to be a rogue DHCP server/,
    [grant(0, INTRUDER, INTRUDER), grant(1, GATEWAY, GATEWAY)],
    [grant(0, MASTER, GATEWAY), grant(1, STANDBY, GATEWAY)],
  ],
  [
    'starvation, but not a floor that starts up',
    /90 new hardware addresses flooded DHCP/,
    times(90, (at) => discover(at / 9, macOf(`0.0.0.${at}`), macOf(INTRUDER))),
    times(90, (at) => discover(at / 9, `0c:00:00:00:00:${at}`, `0c:00:00:00:00:${at}`)),
  ],
  [
    'poisoned names, but not a host’s own and its workgroup’s',
    /10.0.0.66 answered LLMNR or NBNS calls/,
    ['filesrv', 'printr', 'wpad'].map((name, at) => named(at, name)),
    [named(0, 'desk-7'), named(1, 'desk-7', 'nbns'), named(2, 'workgroup', 'nbns')],
  ],
  [
    'a stranger’s write, but not an operator’s',
    /10.0.0.66 sent a write command to 10.0.0.30 over Modbus/,
    [...polling(MASTER, 0, 600), ask(INTRUDER, 300, 5)],
    [...polling(MASTER, 0, 600), ...times(3, (at) => ask(MASTER, 100 + 150 * at, 5))],
  ],
  [
    'a new master that writes, but not one that takes over',
    /10.0.0.11 sent a write command/,
    [...polling(MASTER, 0, 600), ...polling(STANDBY, 300, 200, 6)],
    [
      ...polling(MASTER, 0, 300),
      ...polling(MASTER, 0, 300, 6),
      ...polling(STANDBY, 302, 300),
      ...polling(STANDBY, 302, 300, 6),
    ],
  ],
  [
    'a stop amid polling, but not the setting of a clock',
    /stops, restarts or reprograms 10.0.0.30 over S7/,
    [...polling(MASTER, 0, 100, 4, 's7'), ask(MASTER, 50, 0x29, 's7')],
    [...polling(MASTER, 0, 100, 1, 'dnp3'), ask(MASTER, 50, 2, 'dnp3')],
  ],
  [
    'a scan of units, but not a master that is set up wrongly',
    /scanned the functions or addresses of 10.0.0.30/,
    times(60, (at) =>
      ask(INTRUDER, at, 3, 'modbus', { target: `unit ${at}`, error: 'GATEWAY_PATH_UNAVAILABLE' }),
    ),
    times(600, (at) =>
      ask(MASTER, at, 3, 'modbus', { target: `unit ${at % 20}`, error: 'GATEWAY_PATH_UNAVAILABLE' }),
    ),
  ],
];

const DETECTORS = ['arp', 'impostor', 'industrial'];

describe.each(CASES)('%s', (_, title, attack, twin) => {
  test('is told', () =>
    expect(alarms(DETECTORS, attack)).toMatchObject([{ title: expect.stringMatching(title) }]));
  test('the twin is quiet', () => expect(alarms(DETECTORS, twin)).toEqual([]));
});
