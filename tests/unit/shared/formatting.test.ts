import { expect, test } from 'vitest';
import {
  formatAddress,
  formatNetwork,
  networkContains,
  parseAddress,
  parseNetwork,
} from '@shared/network/addresses';
import { timeTicks } from '@shared/charts/ticks';
import { isoTime } from '@shared/base/time';
import { formatCount, formatBytes, formatDuration, formatShare } from '@shared/base/units';

test('addresses are written as RFC 5952 asks', () => {
  const written = ['2001:0DB8:0:0:1:0:0:1', '2001:db8:0:1:1:1:1:1', '192.0.2.1'].map((text) =>
    formatAddress(parseAddress(text)!),
  );
  expect(written).toEqual(['2001:db8::1:0:0:1', '2001:db8:0:1:1:1:1:1', '192.0.2.1']);
  expect(['10.1', '0x7f.0.0.1', '10.0.0.256', ''].map(parseAddress)).toEqual([null, null, null, null]);
});

test('networks hold their own addresses only', () => {
  const network = parseNetwork('10.20.7.9/22')!;
  expect(formatNetwork(network)).toBe('10.20.4.0/22');
  expect(
    ['10.20.7.255', '10.20.8.0', '::a14:400'].map((text) => networkContains(network, parseAddress(text)!)),
  ).toEqual([true, false, false]);
});

test('amounts are rounded for reading, never to nothing or to all', () => {
  expect([0, 999, 999.9, 1_428_400_364].map(formatBytes)).toEqual(['0 B', '999 B', '1 kB', '1.4 GB']);
  expect([0.02, 20, 300, 86_400].map(formatDuration)).toEqual(['20 ms', '20 s', '5 min', '24 h']);
  expect([0.00001, 0.9999, 1].map(formatShare)).toEqual(['<0.01%', '99.9%', '100%']);
  expect(isoTime(1300475167.096535)).toBe('2011-03-18T19:06:07.096535Z');
});

test('time ticks fall on the round hours of the zone', () => {
  const start = Date.parse('2024-03-04T00:00:00Z') / 1000;
  expect(timeTicks({ start, end: start + 86_400 }, 400, 'Asia/Kolkata').map(({ label }) => label)).toEqual([
    '06:00',
    '12:00',
    '18:00',
    '5 Mar',
  ]);
});

test('counts are written as Intl would', () => {
  const intl = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
  const values = [0, 7, 999, 999.5, 1000, 44_097, -1_234_567.5, -12, 2 ** 53, Infinity, -Infinity, NaN];
  expect(values.map(formatCount)).toEqual(values.map((value) => intl.format(value)));
});
