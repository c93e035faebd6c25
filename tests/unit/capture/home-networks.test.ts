import { expect, test } from 'vitest';
import { inferHomeNetworks } from '@engine/traffic/home-networks';
import { trafficOf, type FlowSpec } from '../../support/traffic';

const many = (count: number, flow: (at: number) => Partial<FlowSpec>) =>
  Array.from({ length: count }, (_, at) => ({ start: at, ...flow(at) }) as FlowSpec);
const anywhere = (at: number) => `${20 + (at % 70)}.${at % 251}.3.4`;
const UNANSWERED = { state: 'S0', dstPackets: 0 };
const homeOf = (...groups: FlowSpec[][]) => inferHomeNetworks(trafficOf(groups.flat()));

test('an office has the private blocks that it uses, however popular an outside network is', () => {
  const stray = many(1, () => ({ src: '198.51.100.1', dst: '203.0.113.1' }));
  expect(
    homeOf(
      many(200, (at) => ({ src: `10.1.0.${at}`, dst: `93.184.1.${at}` })),
      stray,
    ),
  ).toEqual(['10.0.0.0/8']);
});

test('a campus with two public blocks, under scanning', () => {
  const block = (at: number) => `${at % 3 ? '131.10' : '152.7'}.${(at * 37) % 256}.9`;
  const browsing = many(600, (at) => ({ src: block(at), dst: anywhere(at) }));
  const scans = many(3000, (at) => ({ src: anywhere(at % 6), dst: block(at >> 1), ...UNANSWERED }));
  expect(homeOf(browsing, scans)).toEqual(['131.10.0.0/16', '152.7.0.0/16']);
});

test('an exposed server stands alone, without the neighbours that probe it', () => {
  const dst = '64.1.2.3';
  expect(homeOf(many(100, (at) => ({ src: at < 9 ? `64.1.${at + 9}.1` : anywhere(at), dst })))).toEqual([
    '64.1.2.3/32',
  ]);
});

test('between two parties, home is the client that was served or the target of the scan', () => {
  expect(homeOf(many(5, (at) => ({ src: '64.1.2.3', dst: `93.184.1.${at}` })))).toEqual(['64.1.2.3/32']);
  expect(homeOf(many(5, (at) => ({ src: '64.1.2.3', dst: `93.184.1.${at}`, ...UNANSWERED })))).toEqual([
    '93.184.1.0/24',
  ]);
});

test('an IPv6 prefix is found beside private IPv4', () => {
  const four = many(500, (at) => ({ src: '192.168.1.5', dst: anywhere(at) }));
  const six = many(9, (at) => ({ src: '2001:db8:5:1::abc', dst: `2a0${at}::1` }));
  expect(homeOf(four, six)).toEqual(['2001:db8:5:1::/64', '192.168.0.0/16']);
});

test('local addresses that a flood forges are not at home', () => {
  const flood = (at) => ({
    src: at < 9 ? `100.64.${at}.7` : anywhere(at),
    dst: '10.0.0.80',
    ...UNANSWERED,
    srcPackets: 1,
  });
  expect(homeOf(many(1000, flood))).toEqual(['10.0.0.0/8']);
  expect(homeOf(many(1000, flood), [{ src: '10.0.0.80', dst: '100.64.0.1', start: 0 }])).toContain(
    '100.64.0.0/10',
  );
});
