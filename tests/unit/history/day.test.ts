import { expect, test } from 'vitest';
import { alarmsInRows } from '@engine/features/history/judge/day/alarms';
import { HEADING, type SummaryRow } from '@engine/features/history/summary/rows';
import { udp } from '@engine/network/ports';
import { officeDay, pc, row } from '../../support/summaries';

const found = (...rows: SummaryRow[]) =>
  alarmsInRows([...officeDay(0, { visits: 80 }).rows, ...rows]).map(
    ({ severity, title }) => `${severity} ${title}`,
  );
const alarms = (...rows: SummaryRow[]) => found(...rows).filter((line) => !line.startsWith('low'));
const many = (count: number, make: (at: number) => SummaryRow) =>
  Array.from({ length: count }, (_, at) => make(at));

const [DNS, NTP] = udp(53, 123);
const TIMER = { flows: 2880, period: 30, sent: 2e6, received: 2e6 };
const VAIN = { flows: 900, served: 0, failed: 900, sent: 54_000, received: 0 };

test('dead addresses on one odd port are one alarm, but the dead peers of a swarm are none', () => {
  const dead = many(3, (at) => row(pc(1), `203.0.113.${at + 1}`, { ...VAIN, service: 41_234 }));
  expect(found(...dead)).toEqual(['high 10.0.1.1 keeps calling 203.0.113.1 in vain, and 2 more like it']);
  const peers = many(12, (at) => row(pc(1), `192.0.2.${at + 1}`, { service: 30_001 + at }));
  expect(alarms(...dead, ...peers)).toEqual([]);
});

test('a timer is an alarm on a PC and from outside, but not as housekeeping or on an appliance', () => {
  expect(alarms(row(pc(1), '203.0.113.1', TIMER))).toEqual(['medium 10.0.1.1 calls 203.0.113.1 every 30 s']);
  expect(alarms(row('203.0.113.1', pc(1), { ...TIMER, direction: HEADING.inbound }))).toEqual([
    'medium 203.0.113.1 calls 10.0.1.1 every 30 s',
  ]);
  expect(alarms(row(pc(1), '203.0.113.1', { ...TIMER, service: NTP }))).toEqual([]);
  const asks = row(pc(99), '203.0.113.53', { service: DNS });
  expect(found(asks, row(pc(99), '203.0.113.1', TIMER))).toEqual([
    'low 10.0.1.99 calls 203.0.113.1 every 30 s',
  ]);
  expect(alarms(asks, row(pc(99), '203.0.113.1', { ...TIMER, service: 41_234 }))).toHaveLength(1);
});

test('bulk is an upload, or a flood if nothing answers, on the ports of housekeeping too', () => {
  const bulk = { sent: 2e9, received: 1e6 };
  expect(alarms(row(pc(1), '203.0.113.1', bulk))).toEqual(['medium 10.0.1.1 sent 2 GB to 203.0.113.1']);
  expect(
    alarms(row(pc(1), '203.0.113.1', { ...bulk, service: DNS, served: 0, failed: 4, received: 0 })),
  ).toEqual(['high 10.0.1.1 flooded 203.0.113.1 with 2 GB']);
});

test('a connection of hours is an alarm on Telnet, but not on the web', () => {
  expect(alarms(row(pc(1), '203.0.113.1', { minutes: 180, service: 23 }))).toEqual([
    expect.stringContaining('kept a connection to 203.0.113.1 open for 3 h'),
  ]);
  expect(alarms(row(pc(1), '203.0.113.1', { minutes: 180 }))).toEqual([]);
});

test('all the sweeps of one host are one finding', () => {
  const tried = Array.from({ length: 24 }, (_, at) => `10.0.9.${at + 1}`);
  const sweep = (service: number) =>
    row(pc(1), '', { ...VAIN, direction: HEADING.internal, server: '', service, tried, behaviours: 24 });
  expect(found(sweep(445))).toEqual(['medium 10.0.1.1 scanned 24 hosts on TCP port 445']);
  expect(found(...many(100, (at) => sweep(at + 1)))).toEqual([
    expect.stringMatching(/^\w+ 10.0.1.1 scanned .* 123 more sweeps$/),
  ]);
});
