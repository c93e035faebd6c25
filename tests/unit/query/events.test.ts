import { expect, test } from 'vitest';
import { allRows } from '@engine/base/columns/rows';
import { hostsApi } from '@engine/features/hosts/handlers';
import { protocolsApi } from '@engine/features/protocols/handlers';
import { matchFilter } from '@engine/features/rules/filter-rules';
import { SqlConsole } from '@engine/features/sql/sql-console';
import { countValues } from '@engine/store/count-values';
import { EventsBuilder, NO_FLOW } from '@engine/traffic/events/event-tables';
import { suppressionFilter } from '@shared/case/suppressions';
import { PLAIN_VOCABULARY } from '@shared/filter/fields';
import { UDP } from '@shared/network/protocols';
import { analysisOver, deskOf } from '../../support/analysis';
import { EPOCH, trafficOf } from '../../support/traffic';

const [HASH, JA3] = ['ab'.repeat(32), 'cd'.repeat(16)];
const flows = trafficOf([
  {
    start: 0,
    src: '10.0.0.1',
    dst: '10.0.0.53',
    proto: UDP,
    dport: 53,
    service: 'dns',
    name: 'a.vendor.example',
  },
  {
    start: 1,
    src: '10.0.0.2',
    dst: '192.0.2.1',
    dport: 80,
    service: 'http',
    name: 'shop.example',
    url: '/',
    reply: 200,
  },
  { start: 2, src: '10.0.0.2', dst: '10.0.0.9', dport: 445, service: 'smb' },
  { start: 3, src: '10.0.0.1', dst: '192.0.2.2', service: 'tls', name: 'b.vendor.example' },
]);
const builder = new EventsBuilder();
const HAPPENINGS = [
  ['dns', 0, { query: 'a.vendor.example', type: 'A', rcode: 'NOERROR' }],
  ['dns', 0, { query: 'x1.tunnel.example', type: 'TXT', rcode: 'NXDOMAIN' }],
  ['dns', 0, { query: 'x2.tunnel.example', type: 'TXT' }],
  [
    'http',
    1,
    { method: 'GET', host: 'shop.example', uri: '/', user_agent: 'WindowsPowerShell/5', status: 200 },
  ],
  ['file', 1, { name: 'Dropper.exe', type: 'program', sha256: HASH, complete: true }],
  ['http', 1, { method: 'POST', uri: '/?status=install', status: 404 }],
  ['smb', 2, { account: 'Ann', path: 'svcctl' }],
  ['tls', 3, { server_name: 'b.vendor.example', ja3: JA3, not_after: EPOCH - 1, self_signed: true }],
  ['link', NO_FLOW, { protocol: 'arp', address: '10.0.0.2', target: '10.0.0.9' }],
] as const;
HAPPENINGS.forEach(([kind, flow, facts], at) =>
  builder.add(kind, { flow, file: 0, record: at + 1, time: EPOCH + at }, facts),
);
const analysis = analysisOver({ ...flows, events: builder.finish() });
const { store } = analysis;
const api = protocolsApi(deskOf(analysis));

test.each([
  ['http.user_agent contains "powershell"', [1]],
  ['dns.type = TXT', [0]],
  ['file.type = program and file.complete', [1]],
  ['account = "ann"', [2]],
  ['url contains "install"', [1]],
  ['http.request.uri contains install and http.response.code = 404 and http.request.method = POST', [1]],
  ['name under tunnel.example or name under shop.example', [0, 1]],
  ['dns.qry.name = x2.tunnel.example and dns.flags.rcode = 3', [0]],
  ['first_name under tunnel.example', []],
  ['party = "tunnel.example" and way = resolver', [0]],
  ['party = "" and way = address', [2]],
  ['name', [0, 1, 3]],
  ['name = ""', [2]],
  ['http.user_agent = ""', [1]],
  ['http.method != DELETE', [1]],
  ['not http.method = GET', [0, 2, 3]],
  ['tls.self_signed and tls.not_after < "2024-01-01"', [3]],
  ['event in {smb, link}', [2]],
])('%s', async (filter, wanted) => expect([...(await store.select(filter))]).toEqual(wanted));

test.each([
  ['dns', 'dns.type = TXT', [1, 2]],
  ['dns', 'name under vendor.example', [0]],
  ['dns', 'dns.type != TXT and src = 10.0.0.1 and udp', [0]],
  ['dns', `time >= ${EPOCH + 2}`, [2]],
  ['dns', 'src = 10.0.0.2', []],
  ['http', 'file.type = program', [0, 1]],
  ['link', 'host = 10.0.0.9', [0]],
  ['link', 'tcp', []],
])('among the %s events, %s', async (kind, filter, wanted) =>
  expect([...(await store.events(kind).select(filter))]).toEqual(wanted),
);

test('pages, sorts and counts events, and gives a flow’s in order', async () => {
  const { total, rows } = await api.eventPage('dns', '', { field: 'dns.query', descending: true }, 0, 2);
  expect([total, rows.map(({ event }) => event)]).toEqual([3, [2, 1]]);
  expect(rows[0].values).toMatchObject({
    src: '10.0.0.1',
    'dns.type': 'TXT',
    'dns.rcode': null,
    time: EPOCH + 2,
  });
  const types = async (rarestFirst) =>
    (await api.eventValues('dns', '', ['dns.type', 'dns.wait'], { limit: 5, rarestFirst })).map(
      ({ values }) => values,
    );
  const [a, txt] = [
    { value: 'A', flows: 1 },
    { value: 'TXT', flows: 2 },
  ];
  expect([await types(true), await types(false)]).toEqual([[[a, txt]], [[txt, a]]]);
  expect((await api.flowEvents(1, 10)).rows.map(({ kind }) => kind)).toEqual(['http', 'file', 'http']);
  expect(await api.eventCounts('src = 10.0.0.2')).toEqual({
    dns: 0,
    http: 2,
    tls: 0,
    smb: 1,
    file: 1,
    link: 1,
  });
});

test('a long list of domains matches as each would', async () => {
  const others = Array.from({ length: 600 }, (_, at) => `name under "${at}.(a+|).example"`);
  const filter = [
    ...others,
    'name under hop.example',
    'name under TUNNEL.example',
    'name under b.vendor.example',
  ].join(' or ');
  expect([...(await store.select(filter))]).toEqual([0, 3]);
});

test('a search among the values finds the last of many', () => {
  const field = { at: (row) => row, labels: { count: 5000, text: (code) => `name${code}` } };
  expect(countValues(field, allRows(5000), 5000, { limit: 5, search: 'E4999' })?.values).toEqual([
    { value: 'name4999', flows: 1 },
  ]);
});

test('SQL has a table for each kind, which joins the flows', async () => {
  const sql = new SqlConsole(() => analysis);
  const { rows } = await sql.run(
    'SELECT http.src, method, http.status, service FROM http JOIN flows USING (flow) ORDER BY 2',
    '',
  );
  expect(rows).toEqual([
    ['10.0.0.2', 'GET', 200, 'http'],
    ['10.0.0.2', 'POST', 404, 'http'],
  ]);
  for (const { name, columns } of await sql.views())
    expect((await sql.run(`FROM ${name}`, '')).columns.map((column) => column.name)).toEqual(columns);
});

test('suppressing a domain spares a socket that also carried other names', async () => {
  const filter = suppressionFilter({ kind: 'domain', value: 'vendor.example' }, PLAIN_VOCABULARY);
  expect([...(await store.select(filter))]).toEqual([3]);
});

test('a rule on a table that the input lacks says so, and one on names needs no events', async () => {
  expect((await matchFilter(analysis, 'not mail.sender = x')).problem).toContain('“Mail”');
  expect([...(await matchFilter(analysisOver(flows), 'not name under vendor.example')).flows]).toEqual([
    1, 2,
  ]);
});

test('a list finds later names, files, hashes and fingerprints, with filters that match the same flows', async () => {
  const text = `tunnel[.]example C:\\Temp\\dropper.exe sha256:${HASH.toUpperCase()} ${JA3} t13d1516h2_8daaf6152771_02713d6af862`;
  const { indicators } = await hostsApi(deskOf(analysis)).lookFor(text);
  expect(indicators.map(({ kind, flows, lacks }) => [kind, flows, lacks].join(' ').trim())).toEqual([
    'domain 1',
    'file 1',
    'sha256 1',
    'ja3 1',
    'ja4 0 JA4',
  ]);
  for (const { filter, flows } of indicators) expect(await store.count(filter)).toBe(flows);
});
