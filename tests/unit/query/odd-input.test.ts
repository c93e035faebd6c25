import { describe, expect, test } from 'vitest';
import { csvText } from '@engine/base/csv';
import { trafficColumns } from '@engine/features/flows/flows-csv';
import { flowsApi } from '@engine/features/flows/handlers';
import { readIndicators } from '@engine/features/hosts/indicators';
import { flowDetail } from '@engine/features/packets/flow-detail';
import { matchFilter } from '@engine/features/rules/filter-rules';
import { SqlConsole } from '@engine/features/sql/sql-console';
import { weighSuppressions } from '@engine/features/suppressions/suppressions';
import { textAt } from '@engine/traffic/text-dictionary';
import { quote } from '@shared/filter/write';
import { readBlockList } from '@shared/network/blocks';
import { analysisOver, deskOf, findingsOf } from '../../support/analysis';
import { readText } from '../../support/tables';
import { trafficOf } from '../../support/traffic';

const web = { start: 0, src: '10.0.0.1', dst: '192.0.2.1' };

test('a byte that is not UTF-8 breaks no filter, query, rule or suppression', async () => {
  const traffic = trafficOf([
    { ...web, name: 'caf?.example', url: '/a?' },
    { ...web, name: 'shop.example', url: '?b' },
  ]);
  // The two halves of "é" end one URL and begin the next, so that only each by itself is faulty.
  const { bytes } = traffic.texts;
  for (const byte of [0xe9, 0xc3, 0xa9]) bytes[bytes.indexOf(0x3f)] = byte;
  const analysis = analysisOver(traffic, findingsOf(2, {}));
  const shown = textAt(traffic.texts, traffic.flows.name[0]);
  expect([...(await analysis.store.select(`name = ${quote(shown)} and url contains "/a"`))]).toEqual([0]);
  const { rows } = await new SqlConsole(() => analysis).run('SELECT url FROM flows ORDER BY flow', '');
  expect(rows).toEqual([['/a\uFFFD'], ['\uFFFDb']]);
  expect([...(await matchFilter(analysis, 'name under shop.example')).flows]).toEqual([1]);
  const { effects } = await weighSuppressions(analysis, [{ id: 'a', kind: 'domain', value: 'example' }]);
  expect(effects.a).toMatchObject({ flows: 2, problem: undefined });
});

describe('a filter that cannot match says why', () => {
  const { store } = analysisOver(trafficOf([web]), findingsOf(1, {}));
  test.each([
    ['cluster = 9999', 'There is no cluster 9999: this case has 1.'],
    ['cluster = "0ld"', 'The cluster "0ld" is gone'],
    ['rule = nope', 'No enabled rule has the name or id "nope".'],
    ['tcp.flags.syn == 1', 'It needs TCP flags, which this input does not have.'],
    ['http.method = GET', 'It needs the table “HTTP”'],
    ['detector = payload', 'The detector "payload" has not run.'],
  ])('%s', async (filter, why) => expect(await store.doubts(filter)).toEqual([expect.stringContaining(why)]));
  test('and one that merely finds nothing does not', async () =>
    expect(await store.doubts('cluster = 1 and dport = 22')).toEqual([]));
});

test.each([
  ['time <= "2023-11-14"', 1],
  ['time < "2023-11-14"', 0],
  ['time > "2023-11-14"', 0],
  ['time in {"2023-11-01".."2023-11-14"}', 1],
])('a date is its whole day: %s', async (filter, flows) =>
  expect(await analysisOver(trafficOf([web])).store.count(filter)).toBe(flows),
);

test('traffic with a group crosses no border', async () => {
  const { store } = analysisOver(
    trafficOf([
      web,
      { ...web, dst: '239.255.255.250' },
      { ...web, src: '0.0.0.0', dst: '255.255.255.255' },
      { ...web, src: '192.0.2.9', dst: '224.0.0.1' },
    ]),
  );
  const selected = ['outbound', 'internal', 'external', 'inbound'].map(async (filter) => [
    ...(await store.select(filter)),
  ]);
  expect(await Promise.all(selected)).toEqual([[0], [1, 2], [3], []]);
});

test('a table without a column of packets shows no count of them', async () => {
  const traffic = await readText(
    'time,src_ip,dst_ip,dst_port,src_bytes,dst_bytes\n1700000000,10.0.0.1,192.0.2.1,443,900,5000',
  );
  const analysis = analysisOver(traffic);
  const api = flowsApi(deskOf(analysis));
  expect((await api.flowPage('', null, 0, 1)).rows[0].values).toMatchObject({ packets: null, bytes: 5900 });
  expect((await api.flowFields()).filled).not.toContain('packets');
  expect([traffic.packetCount, trafficColumns(traffic).src_packets(0)]).toEqual([0, 1]);
  expect(flowDetail(traffic, 0).ends[0]).toMatchObject({ packets: NaN, bytes: 900 });
  expect(await analysis.store.count('packets >= 0')).toBe(0);
});

test('a spreadsheet that splits at semicolons finds no formula either', () => {
  expect(csvText([['a;=1+1;', 'lof;scan', '=1']])).toBe(`"a;'=1+1;",lof;scan,'=1\n`);
});

test.each([
  ['IP:79.124.62.34 and **218.75.31.110**.', ['address 79.124.62.34', 'address 218.75.31.110'], []],
  ['104.152.52.1-104.152.52.255', ['network 104.152.52.1-104.152.52.255'], []],
  ['10.1.1.0 - 10.1.1.255, 10.2.*.*', ['network 10.1.1.0/24', 'network 10.2.0.0/16'], []],
  ['10.1.1.1 - 192.0.2.1', ['address 10.1.1.1', 'address 192.0.2.1'], []],
  ['45.140.0.0/255.255.0.0', ['network 45.140.0.0/16'], []],
  ['dropper.exe from *.bad.com, e.g. today', ['file dropper.exe', 'domain bad.com'], []],
  [
    '[192.0.2.1] 192.0.2.256 10.0.0.0/33 c2.corpnet',
    ['address 192.0.2.1'],
    ['192.0.2.256', '10.0.0.0/33', 'c2.corpnet'],
  ],
  [`bad.com ${'a'.repeat(40)}`, ['domain bad.com'], ['a'.repeat(40)]],
])('a list: %s', (text, wanted, unread) => {
  const read = readIndicators(text);
  expect([read.wanted.map(({ kind, text }) => `${kind} ${text}`), read.unread]).toEqual([wanted, unread]);
});

test.each([
  ['10.1.1.0 255.255.255.0', ['10.1.1.0/24'], []],
  ['10.1.0.0 0.0.255.255; fd00::/8\n10.2.0.1', ['10.1.0.0/16', 'fd00::/8', '10.2.0.1/32'], []],
  ['10.1.1.4-9', ['10.1.1.4/30', '10.1.1.8/31'], []],
  ['10.1.1.0 255.0.255.0', [], ['10.1.1.0/255.0.255.0']],
])('home networks: %s', (text, blocks, unread) => expect(readBlockList(text)).toEqual({ blocks, unread }));
