import { describe, expect, test } from 'vitest';
import { analysisOf } from '@engine/app/analysis/analysis';
import { defineSet } from '@engine/features/kit/sets';
import { flowKey } from '@engine/traffic/flow-identity';
import { openingAt } from '@shared/filter/complete';
import { PLAIN_VOCABULARY } from '@shared/filter/fields';
import { filterError } from '@shared/filter/parse';
import { ICMP, UDP } from '@shared/network/protocols';
import { analysisOver, findingsOf, withWork } from '../../support/analysis';
import { trafficOf } from '../../support/traffic';

// EPOCH is 2023-11-14 22:13:20 UTC.
const traffic = trafficOf([
  {
    start: 0,
    src: '10.0.0.9',
    dst: '10.0.0.53',
    proto: UDP,
    dport: 53,
    service: 'dns',
    name: 'b.example.com',
    reply: 4,
  },
  {
    start: 1.000001,
    src: '10.0.0.10',
    dst: '192.0.2.1',
    dport: 80,
    service: 'http',
    name: 'a.test',
    url: '/Setup.EXE',
    reply: 404,
    dstBytes: 2e6,
  },
  {
    start: 2,
    src: '192.0.2.1',
    dst: '10.0.0.9',
    dport: 445,
    state: 'S0',
    srcFlags: 2,
    srcPackets: 1,
    dstBytes: 0,
  },
  { start: 7200, src: '2001:db8::1', dst: '2001:db8::2', dport: 22, duration: 600, tunnel: 2 },
  { start: 7201, src: '10.0.0.9', dst: '192.0.2.7', proto: ICMP, icmpType: 8 },
]);
const products = findingsOf(5, {
  strong: { flows: [2], bits: 20, severity: 'high' },
  weak: { flows: [0, 4], bits: 5.1 },
});
const cluster = {
  flowScores: new Float32Array(5),
  detail: { clusterOfFlow: Int32Array.of(0, 1, 1, 0, 0), clusters: [{ id: 1, key: 'c1f' }] },
};
const analysis = analysisOver(traffic, { ...products, outcomes: { ...products.outcomes, cluster } });
const selectIn =
  ({ store }) =>
  async (filter) => [...(await store.select(filter))];
const select = selectIn(analysis);

test.each([
  ['ip.addr == 10.0.0.0/8 && tcp.port == 445', [2]],
  ['!(ip.src eq 10.0.0.9) && !ipv6', [1, 2]],
  ['192.0.2.7', [4]],
  ['dst in 2001:DB8::/32', [3]],
  ['dns.qry.name contains "EXAMPLE" and rcode = nxdomain', [0]],
  ['http.host', [1]],
  ['http.request.uri matches "\\.exe\\b" and http.response.code >= 400', [1]],
  ['name under “*.example.com”', [0]],
  ['ssh', [3]],
  ['smb', []],
  ['tcp.flags.syn == 1 and tcp.flags.ack == 0', [2]],
  ['icmp.type == 8', [4]],
  ['dport not in (22, 80)', [0, 2, 4]],
  ['dport < 50', [3]],
  ['bytes > 1.5MB or duration >= 10min', [1, 3]],
  ['tunnel = gre', [3]],
  ['inbound or external', [2, 3]],
  ['time = "2023-11-15"', [3, 4]],
  ['time > "2023-11-14T22:13:21.000001Z"', [2, 3, 4]],
  ['frame.time <= "2023-11-14 23:13:21.000001+01:00"', [0, 1]],
  ['time in {1700000002..1700007200}', [2, 3]],
  ['flow in {0 1 2 9 10 11 12 13 14 15}', [0, 1, 2]],
  ['file = "TEST" and record = 2', [1]],
  ['finding = "weak"', [0, 4]],
  ['finding = 1 and severity = high', [2]],
  ['cluster = "c1f"', [1, 2]],
  ['cluster = 1', [2]],
  ['score_lof = 5.1', [0, 4]],
  ['not score_lof > 0', [1, 3]],
  ['score_pending > 0 or finding = "gone"', []],
])('%s', async (filter, flows) => expect(await select(filter)).toEqual(flows));

test('kept results follow thresholds, marks and the time zone', async () => {
  const filters = ['flagged', 'detector = lof', 'marked', 'time = "2023-11-14"'];
  expect(await Promise.all(filters.map(select))).toEqual([[2], [2], [], [0, 1, 2]]);
  const unmoved = await analysis.store.select('tcp');
  const changed = await withWork(analysis, {
    thresholds: { overall: 5, detectors: { lof: 5.1 } },
    annotations: [{ kind: 'flow', key: flowKey(traffic, 3) }],
  });
  const later = analysisOf({ ...changed, settings: { ...changed.settings, timeZone: 'America/Chicago' } });
  expect(await later.store.select('tcp')).toBe(unmoved);
  expect(await Promise.all(filters.map(selectIn(later)))).toEqual([
    [0, 2, 4],
    [0, 2, 4],
    [3],
    [0, 1, 2, 3, 4],
  ]);
  expect(await Promise.all(filters.map(select))).toEqual([[2], [2], [], [0, 1, 2]]);
});

test('a set matches what a view gave it, and is refused once it is gone', async () => {
  await expect(select('set = "misses"')).rejects.toThrow(/is gone/);
  defineSet(traffic, 'misses', Uint32Array.of(1, 4));
  expect(await select('set = "misses"')).toEqual([1, 4]);
});

test('sorts addresses as numbers, texts as texts, and missing values last', async () => {
  const by = async (field, descending, limit?) => [
    ...(await analysis.store.sort('', { field, descending }, limit)),
  ];
  expect(await by('src', false)).toEqual([0, 4, 1, 2, 3]);
  expect(await by('name', false)).toEqual([1, 0, 2, 3, 4]);
  expect(await by('dport', true)).toEqual([2, 1, 0, 3, 4]);
  expect(await by('bytes', true, 1)).toEqual([1]);
});

test('follows new flows, among them a table whose columns hide fixed fields, and none at all', async () => {
  const table = {
    rows: 5,
    numeric: [{ name: 'Flow Bytes/s', values: Float32Array.of(0.1, 2, NaN, 4, 5) }],
    categorical: [
      { name: 'service', codes: Uint32Array.of(0, 1, 1, 0, 1), levels: 2, labels: ['http', 'private'] },
    ],
  };
  const select = selectIn(analysisOver({ ...traffic, table }));
  expect(await select('`Flow Bytes/s` = 0.1 or `Flow Bytes/s` > 4')).toEqual([0, 4]);
  expect(await select('service = http')).toEqual([0, 3]);
  expect(await selectIn(analysisOver(trafficOf([])))('tcp or host = ::1 or name contains a')).toEqual([]);
});

describe('errors', () => {
  test.each([
    ['tcp and dprot = 5', 'dprot', 'dport'],
    ['proto = tpc', 'tpc', 'tcp'],
    ['tcp & udp', '&', 'and'],
    ['evil.example', 'evil.example', 'name contains "evil.example"'],
    ['src = 10.0.0.256', '10.0.0.256', undefined],
    ['dport = 70000', '70000', undefined],
    ['dport in {9..1}', '9..1', undefined],
    ['src > 10.0.0.1', '>', undefined],
    ['(tcp or udp', '(', undefined],
    ['name = "open', '"open', undefined],
    ['name matches "(?=a)"', '"(?=a)"', undefined],
    ['time > "yesterday"', '"yesterday"', undefined],
    ['tcp and', 'and', undefined],
  ])('%s', (filter, spot, suggestion) => {
    const error = filterError(filter)!;
    expect([filter.slice(error.span.start, error.span.end), error.suggestion]).toEqual([spot, suggestion]);
  });
});

test.each([
  ['tcp and dp', 'field', 'dp'],
  ['dport ', 'operator', ''],
  ['not (dport in {22, 4', 'value', '4'],
  ['name = "exa', 'value', 'exa'],
  ['dport in {22} a', 'joiner', 'a'],
])('completion after %s', (text, expects, typed) => {
  expect(openingAt(text, text.length, PLAIN_VOCABULARY)).toMatchObject({ expects, typed });
});
