import { expect, test } from 'vitest';
import { graphApi } from '@engine/features/graph/handlers';
import { sumOf } from '@shared/base/statistics';
import { allOf } from '@shared/filter/write';
import { analysisOver, deskOf, findingsOf } from '../support/analysis';
import { host, series, UNANSWERED } from '../support/behaviours';
import { sceneOf } from '../support/traffic';

/** One PC calls a control server, 3,000 use one file server, 12 of them browse, and 500 strangers knock. */
const FLOWS = [
  { start: -1, src: '10.1.3.7', dst: '203.0.113.9', dport: 4444 },
  ...series(3000, 1, (at) => ({ src: host('10.1', at), dst: '10.2.0.1', dport: 445 })),
  ...series(12 * 30, 1, (at) => ({
    src: host('10.1', at % 12),
    dst: host('20.0', at),
    name: `www.site${Math.floor(at / 12)}.example`,
  })),
  ...series(500, 1, (at) => ({
    ...UNANSWERED,
    src: `${30 + (at % 50)}.0.0.${1 + (at >> 2)}`,
    dst: '10.2.0.1',
    dport: 23,
  })),
];
const scene = sceneOf(FLOWS);
const control = scene.traffic.flows.dport.indexOf(4444);
const analysis = analysisOver(scene.traffic, {
  scene,
  ...findingsOf(FLOWS.length, { control: { flows: [control], bits: 30, severity: 'high' } }),
});
const api = graphApi(deskOf(analysis));
const QUERY = { filter: '', rows: 24 };

test('thousands of hosts fit a few rows, by peer group and subnet, and a finding keeps its own line', async () => {
  const { clients, parties, edges } = await api.graph(QUERY);
  for (const nodes of [clients, parties]) {
    expect(nodes.length + new Set(nodes.map(({ heading }) => heading)).size).toBeLessThanOrEqual(QUERY.rows);
    expect(sumOf(nodes, ({ flows }) => flows)).toBe(FLOWS.length);
  }
  expect(
    clients.filter(({ section }) => section === 'inside').map(({ heading, title }) => `${heading}: ${title}`),
  ).toEqual([
    '10.1.0.0/20: 10.1.3.7',
    '10.1.0.0/20: 2,987 hosts that stay inside',
    '10.1.0.0/20: 12 PCs that browse',
  ]);
  expect(
    edges
      .filter(({ findings }) => findings.length > 0)
      .map(({ client, party, flows }) => [clients[client].title, parties[party].title, flows]),
  ).toEqual([['10.1.3.7', '203.0.113.9', 1]]);
});

test.each(['', 'dport != 445'])(
  'every node and line opens just the flows that it counts, within “%s”',
  async (filter) => {
    const query = { filter, rows: 12 };
    const { clients, parties, edges } = await api.graph(query);
    const parts = [
      ...clients.map(({ key, flows }) => ({ client: key, flows })),
      ...parties.map(({ key, flows }) => ({ party: key, flows })),
      ...edges.map(({ client, party, flows }) => ({
        client: clients[client].key,
        party: parties[party].key,
        flows,
      })),
    ];
    for (const part of parts)
      expect(await analysis.store.count(allOf(filter, await api.graphFilter(query, part)))).toBe(part.flows);
  },
);

test('a group that is opened shows its hosts', async () => {
  const group = (await api.graph(QUERY)).clients.find(({ title }) => title === '12 PCs that browse')!;
  const filter = await api.graphFilter(QUERY, { client: group.key });
  const { clients } = await api.graph({ ...QUERY, filter });
  expect(clients.map(({ title }) => title)).toEqual(Array.from({ length: 12 }, (_, at) => host('10.1', at)));
  expect((await api.graphDetail(QUERY, { client: group.key })).services).toEqual([
    { name: 'TCP port 443', flows: 360 },
    { name: 'TCP port 445', flows: 12 },
  ]);
});
