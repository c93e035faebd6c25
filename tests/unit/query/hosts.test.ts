import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { heaviest } from '@engine/base/columns/heaviest';
import { hostsApi } from '@engine/features/hosts/handlers';
import { readIndicators } from '@engine/features/hosts/indicators';
import { findAddress } from '@engine/traffic/address-book';
import { findText } from '@engine/traffic/text-dictionary';
import { ICMP, UDP } from '@shared/network/protocols';
import { analysisOver, deskOf, findingsOf } from '../../support/analysis';
import { host as hostIn } from '../../support/behaviours';
import { trafficOf } from '../../support/traffic';

const traffic = trafficOf([
  {
    start: 0,
    src: '10.0.0.1',
    dst: '10.0.0.53',
    proto: UDP,
    dport: 53,
    service: 'dns',
    name: 'c2.bad.example',
  },
  { start: 1, src: '10.0.0.1', dst: '192.0.2.9', dport: 4444 },
  { start: 2, src: '10.0.0.2', dst: '192.0.2.9', service: 'tls', name: 'notbad.example' },
  { start: 3, src: '10.0.0.2', dst: '10.0.0.1', dport: 22, service: 'ssh' },
  { start: 4, src: '10.0.0.1', dst: '10.0.0.2', dport: 23, state: 'S0', dstBytes: 0 },
]);
traffic.hostNames = {
  address: Uint32Array.of(findAddress(traffic.addresses, '192.0.2.9')),
  name: Uint32Array.of(findText(traffic.texts, 'c2.bad.example')),
};
const analysis = analysisOver(traffic, findingsOf(5, { control: { flows: [1], bits: 20 } }));
const api = hostsApi(deskOf(analysis));

test('lists flagged hosts first, counts a peer once for both directions, and searches', async () => {
  const list = async (...query) =>
    (await api.hostList(...query)).rows.map(({ address, flows, peers }) => `${address} ${flows} ${peers}`);
  expect(await list('', 'all', '')).toEqual([
    '10.0.0.1 4 3',
    '192.0.2.9 2 2',
    '10.0.0.2 3 2',
    '10.0.0.53 1 1',
  ]);
  expect(await list('udp', 'inside', '10.0.0.32/27')).toEqual(['10.0.0.53 1 1']);
  expect(await list('', 'all', 'BAD.example')).toEqual(['192.0.2.9 2 2']);
});

test('profiles a host as it sees its traffic', async () => {
  const host = await api.hostProfile('10.0.0.1', '');
  expect(host).toMatchObject({
    role: 'Server of ssh; client of tcp/4444, dns',
    sent: 3 * 900 + 5000,
    received: 2 * 5000 + 900,
    findings: ['control'],
  });
  expect(host.peerList.rows.map(({ address, others }) => [address, others])).toEqual([
    ['10.0.0.2', 1],
    ['10.0.0.53', 0],
    ['192.0.2.9', 1],
  ]);
  for (const { filter, flows } of host.used.rows)
    expect(await analysis.store.select(`src = 10.0.0.1 and ${filter}`)).toHaveLength(flows);
  const { names } = (await api.hostProfile('192.0.2.9', '')).identity;
  expect(names.map(({ value }) => value)).toEqual(['c2.bad.example', 'notbad.example']);
  expect(await api.hostProfile('10.9.9.9', '')).toBeNull();
});

test('reads indicators as reports and feeds write them', () => {
  const pasted = [
    '\uFEFFtype,value',
    '# 203.0.113.1 is a comment',
    'ip,"192[.]0[.]2[.]9:4444"',
    'It called hxxps[://]user@Bad[.]Example:8443/a.php?b=1, then evil(dot)test.',
    '10.1.2.3/16; [2001:DB8::1]:443 | fe80::/10 hxxp://198.51.100.1/8',
    '*.bücher.example. bad.example',
  ].join('\r\n');
  const { wanted, unread } = readIndicators(pasted);
  expect(wanted.map(({ text }) => text).join(' ')).toBe(
    '192.0.2.9 bad.example evil.test 10.1.0.0/16 2001:db8::1 fe80::/10 198.51.100.1 xn--bcher-kva.example',
  );
  expect(unread).toEqual(['type,value']);
});

test('finds indicators, with filters that match just the flows counted', async () => {
  const { indicators } = await api.lookFor('absent.example bad[.]example 10.0.0.0/30 10.0.0.53');
  expect(indicators.map(({ text, flows }) => `${text} ${flows}`)).toEqual([
    '10.0.0.0/30 5',
    'bad.example 2',
    '10.0.0.53 1',
    'absent.example 0',
  ]);
  expect(indicators[1].hosts).toEqual({ total: 1, rows: ['10.0.0.1'] });
  for (const { filter, flows } of indicators) expect(await analysis.store.select(filter)).toHaveLength(flows);
});

test('the heaviest are those that a full sort gives', () => {
  const weights = Array.from({ length: 500 }, (_, code) => (code * 7919) % 23);
  const sorted = [...weights.keys()]
    .filter((code) => weights[code] > 0)
    .sort((a, b) => weights[b] - weights[a]);
  expect(heaviest(500, (code) => weights[code], 30)).toEqual({
    total: sorted.length,
    rows: sorted.slice(0, 30),
  });
});

test('an address in a Host header is no name, and a ping without a reply has failed, but no multicast', async () => {
  const ping = { src: '10.0.0.1', proto: ICMP, icmpType: 8, state: 'OTH' };
  const odd = trafficOf([
    { start: 0, src: '10.0.0.1', dst: '10.0.0.2', service: 'http', name: '10.000.000.2' },
    { start: 1, src: '10.0.0.1', dst: '10.0.0.2', service: 'http', name: 'shop.example' },
    { start: 2, ...ping, dst: '10.0.0.3', dstPackets: 1 },
    { start: 3, ...ping, dst: '10.0.0.4', dstPackets: 0 },
    { start: 4, ...ping, dst: '10.0.0.5', dstPackets: 0, icmpType: 3 },
    { start: 5, src: '10.0.0.1', dst: '239.255.255.250', proto: 17, dport: 1900, state: 'S0', dstPackets: 0 },
  ]);
  const other = analysisOver(odd, findingsOf(6, {}));
  const { rows } = await hostsApi(deskOf(other)).hostList('', 'all', '10.0.0.2');
  expect(rows).toMatchObject([{ name: 'shop.example' }]);
  expect([...(await other.store.select('failed'))]).toEqual([3]);
});

test('hosts and peers are sorted and exported whole, and groups are no outside hosts', async () => {
  const calls = Array.from({ length: 5000 }, (_, at) => ({
    start: at,
    src: '10.0.0.1',
    dst: hostIn('20.1', at % 2500),
  }));
  const quiet = { start: 6000, src: '10.0.0.1', dst: '100.0.0.1', srcBytes: 1.8e9 };
  const groups = ['239.255.255.250', '255.255.255.255'].map((dst) => ({
    ...quiet,
    dst,
    proto: UDP,
    dstPackets: 0,
  }));
  const many = analysisOver(trafficOf([...calls, quiet, ...groups]), findingsOf(5003, {}));
  const offer = async (_, write) => {
    const out = new PassThrough();
    const [written] = await Promise.all([text(out), write(out).then(() => out.end())]);
    return written.trim().split('\n');
  };
  const hosts = hostsApi(deskOf(many, { offer }));
  const first = async (scope, by, descending) =>
    (await hosts.hostList('', scope, '', { order: { by, descending }, count: 3 })).rows.map(
      ({ address }) => address,
    );

  expect((await first('outside', 'received', true))[0]).toBe('100.0.0.1');
  expect((await first('outside', 'flows', false))[0]).toBe('100.0.0.1');
  expect(await first('all', 'address', true)).toEqual(['100.0.0.1', '20.1.9.195', '20.1.9.194']);
  expect(await first('group', 'address', false)).toEqual(['239.255.255.250', '255.255.255.255']);

  const peers = await hosts.exportHostTable('10.0.0.1', '', 'peerList', { by: 'address', descending: false });
  expect(peers).toHaveLength(1 + 2503);
  expect(peers[11]).toBe('20.1.0.10,,outside,2,0,1800,10000,0');
});
