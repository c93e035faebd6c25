import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { FileHandles } from '@engine/app/file-handles';
import { mapApi } from '@engine/features/map/handlers';
import { homeBlocks } from '@engine/features/map/home-blocks';
import { RegionFiles } from '@engine/features/regions/region-files';
import { gatherIpSpace } from '@engine/features/report/gather/ip-space';
import { seededRandom } from '@shared/base/random';
import { ALL_IPV4, blockAt, networkOfBlock } from '@shared/charts/ip-space';
import {
  formatIpv4,
  formatNetwork,
  networkContains,
  networks,
  parseAddress,
} from '@shared/network/addresses';
import { analysisOver, deskOf, findingsOf } from '../../support/analysis';
import { writeMmdb } from '../../support/mmdb';
import { EPOCH, sceneOf, type FlowSpec } from '../../support/traffic';
import { newFolder } from '../../support/window';

const HOME = ['10.0.0.0/8', '128.101.0.0/16', 'fd00::/8'];
const random = seededRandom(3);
const below = (count) => Math.floor(random() * count);
const anyOf = (...makers) => makers[below(makers.length)]();
const ipv4 = () =>
  anyOf(
    () => `10.0.${below(3)}.${below(20)}`,
    () => `128.${100 + below(2)}.7.${below(9)}`,
    () => `8.8.8.${below(9)}`,
    () => formatIpv4(below(2 ** 32)),
  );
const ipv6 = () =>
  anyOf(
    () => `fd00::${1 + below(40)}`,
    () => `2001:db8:${1 + below(30)}::${1 + below(3)}`,
    () => '::1',
  );

const FLOWS: FlowSpec[] = Array.from({ length: 1500 }, (_, start) => {
  const address = start % 5 === 0 ? ipv6 : ipv4;
  const [dport, state] = [[22, 80, 443][below(3)], below(3) ? 'SF' : 'S0'];
  return { start, src: address(), dst: address(), dport, state, srcBytes: below(600), dstBytes: below(5000) };
});
FLOWS.push({
  start: 1500,
  src: '10.0.0.1',
  dst: '8.8.4.4',
  dport: 443,
  state: 'SF',
  srcBytes: 1,
  dstBytes: 1,
  name: 'dns.example',
});
const SURPRISING = [3, 50, 51, 700, 1201];

const folder = newFolder();
const files = new FileHandles();
const scene = sceneOf(FLOWS, HOME);
const analysis = analysisOver(scene.traffic, {
  scene,
  ...findingsOf(FLOWS.length, { odd: { flows: SURPRISING, bits: 40 } }),
});
const newApi = () => mapApi(deskOf(analysis, { files, dataFolder: folder }));
const api = newApi();
afterAll(() => rmSync(folder, { recursive: true }));

const parsed = {};
const parse = (text) => (parsed[text] ??= networks(text)[0]);
const isIn = (block, address) => networkContains(parse(block), parse(address).words);
const realmOf = (address) =>
  isIn('224.0.0.0/4', address) ? 'group' : HOME.some((home) => isIn(home, address)) ? 'home' : 'outside';
const hasFailed = ({ state, dst }: FlowSpec) => state === 'S0' && !isIn('224.0.0.0/4', dst);
const endsOf = (flow, { realm, end }) =>
  (end === 'host' ? [flow.src, flow.dst] : [flow[end]]).filter((address) => realmOf(address) === realm);

/** The reference: goes through the flows one by one. */
function naiveTotals(flows: FlowSpec[], side, belongs: (address: string) => boolean) {
  const kept = flows.filter((flow) => endsOf(flow, side).some(belongs));
  return {
    hosts: new Set(kept.flatMap((flow) => endsOf(flow, side).filter(belongs))).size,
    flows: kept.length,
    failures: kept.filter(hasFailed).length,
    bytes: kept.reduce((sum, flow) => sum + Number(flow.srcBytes) + Number(flow.dstBytes), 0),
    surprise: kept.some(({ start }) => SURPRISING.includes(start)) ? 40 : 0,
  };
}

const ALL = { context: '', filter: '', during: null };
const QUERY = {
  context: 'dport != 22',
  filter: 'dport = 443',
  during: { start: EPOCH + 50, end: EPOCH + 1201 },
};
const CONTEXT = FLOWS.filter(({ dport }) => dport !== 22);
const LIT = FLOWS.filter(({ dport, start }) => dport === 443 && start >= 50 && start < 1201);
const SIDES = (['outside', 'home'] as const).flatMap((realm) =>
  (['src', 'dst', 'host'] as const).map((end) => ({ realm, end })),
);
const OUTSIDE = SIDES[2];

describe.each(SIDES)('the $realm side by $end', (side) => {
  test.each([
    ['flows', { ...ALL_IPV4, cellPrefix: 4 }],
    ['surprise', { ...ALL_IPV4, cellPrefix: 2 }],
    ['bytes', { base: 0x08000000, prefix: 6, cellPrefix: 30 }],
    ['failures', { base: 0x80640000, prefix: 15, cellPrefix: 32 }],
  ] as const)('has the reference’s cells of %s', async (measure, area) => {
    const cells = await api.mapCells(QUERY, side, measure, [area]);
    const present = CONTEXT.flatMap((flow) => endsOf(flow, side))
      .filter((address) => isIn(formatNetwork(networkOfBlock(area)), address))
      .map((address) => parseAddress(address)![3])
      .sort((a, b) => a - b);
    const bases = [...new Set(present.map((address) => blockAt(address, area.cellPrefix).base))];
    expect(bases.length).toBeGreaterThan(1);
    const expected = bases.map((base) => {
      const members = present.filter((address) => blockAt(address, area.cellPrefix).base === base);
      const totals = naiveTotals(LIT, side, (address) =>
        isIn(`${formatIpv4(base)}/${area.cellPrefix}`, address),
      );
      return [members[0], members.at(-1), totals.flows, totals.failures, totals[measure]];
    });
    const { first, last, flows, failures, value } = cells;
    expect(
      [...first].map((_, at) => [first, last, flows, failures, value].map((column) => column[at])),
    ).toEqual(expected);
  });

  test('has an IPv6 tree whose nodes hold what the reference counts, and divide their parents', async () => {
    const nodes = await api.mapTree(QUERY, side, '::/0');
    expect(nodes.length).toBeGreaterThan(3);
    for (const node of nodes) {
      expect(node).toMatchObject(
        naiveTotals(LIT, side, (address) => address.includes(':') && isIn(node.block, address)),
      );
      const children = nodes.filter(
        ({ depth, from, to }) => depth === node.depth + 1 && from > node.from - 1e-9 && to < node.to + 1e-9,
      );
      if (children.length === 0) continue;
      expect(children.length).toBeGreaterThan(1);
      expect(children.reduce((sum, { hosts }) => sum + hosts, 0)).toBe(node.hosts);
      expect(children.reduce((sum, { from, to }) => sum + to - from, 0)).toBeCloseTo(node.to - node.from);
    }
  });
});

test('counts sources, destinations and flows', async () => {
  expect(await api.mapOverview(QUERY)).toMatchObject({
    sources: new Set(LIT.map(({ src }) => src)).size,
    destinations: new Set(LIT.map(({ dst }) => dst)).size,
    flows: LIT.length,
    failures: LIT.filter(hasFailed).length,
    ipv6Flows: LIT.filter(({ src }) => src.includes(':')).length,
  });
  expect((await api.mapOverview({ ...ALL, filter: 'flagged' }))?.flows).toBe(SURPRISING.length);
  expect(await api.mapPorts('dport < 80')).toEqual([{ port: 22, flows: FLOWS.length - CONTEXT.length }]);
});

test.each(SIDES)('ranks the blocks of the $realm side by $end as the reference does', async (side) => {
  for (const kind of ['ipv4', 'ipv6'] as const) {
    const { rows } = await api.mapRanking(QUERY, side, kind, {
      order: { by: 'bytes', descending: true },
      count: 5,
    });
    expect(rows.length).toBeGreaterThan(0);
    expect(rows.map(({ bytes }) => bytes)).toEqual(rows.map(({ bytes }) => bytes).sort((a, b) => b - a));
    for (const row of rows)
      expect(row).toMatchObject(naiveTotals(LIT, side, (address) => isIn(row.key, address)));
  }
});

test('a control server comes before any amount of scanning and gets a pin, and a group is on no side', async () => {
  const noise = Array.from({ length: 200 }, (_, start) => ({
    start,
    src: `193.0.6.${start}`,
    dst: '10.0.0.9',
    state: 'S0',
  }));
  const calls = ['8.8.8.8', '239.255.255.250'].map((dst, at) => ({ start: 200 + at, src: '10.0.0.1', dst }));
  const noisy = sceneOf([...noise, ...calls]);
  const findings = findingsOf(202, {
    scan: { flows: [...noise.keys()], bits: 40 },
    control: { flows: [200], bits: 20, severity: 'high' },
  });
  const map = mapApi(
    deskOf(analysisOver(noisy.traffic, { scene: noisy, ...findings }), { files, dataFolder: folder }),
  );
  expect((await map.mapRanking(ALL, OUTSIDE, 'ipv4')).rows).toMatchObject([
    { key: '8.8.8.8', gravity: 3 },
    { key: '193.0.6.0/24', hosts: 200, gravity: 1 },
  ]);
  expect(await map.mapPins(ALL, OUTSIDE)).toMatchObject([
    { address: 0x08080808, findings: [{ key: 'control' }] },
  ]);
  expect(await map.mapPins({ ...ALL, filter: 'failed' }, OUTSIDE)).toEqual([]);
});

test('describes a block, and finds hosts by address, block or name', async () => {
  const block = await api.mapBlock(ALL, OUTSIDE, '8.8.4.0/24');
  expect(block.busiest).toEqual([{ address: '8.8.4.4', name: 'dns.example', flows: 1 }]);
  expect(block.regions.country).toEqual({ key: 'US', name: 'United States' });
  expect(await api.mapSearch(' DNS.example ')).toEqual({ block: '8.8.4.4', realm: 'outside', hosts: 1 });
  expect(await api.mapSearch('128.101.7.77/24')).toEqual({
    block: '128.101.7.0/24',
    realm: 'home',
    hosts: 9,
  });
  expect(await api.mapSearch('2001:db8:ffff::1')).toMatchObject({ hosts: 0 });
  await expect(api.mapSearch('10.0.0.256')).rejects.toThrow('is no address or block');
});

test.each([
  [['10.0.0.0/8'], ['10.20.0.1', '10.20.9.200'], ['10.20.0.0/20']],
  [
    ['10.0.0.0/8', '10.1.0.0/16'],
    ['10.1.0.1', '10.200.3.4'],
    ['10.1.0.0/24', '10.200.3.0/24'],
  ],
  [['10.0.0.0/8'], Array.from({ length: 12 }, (_, site) => `10.${site}.0.1`), ['10.0.0.0/12']],
  [['147.32.81.167/32', '192.168.0.0/16'], ['147.32.81.167'], ['147.32.81.160/28']],
])('the home networks %j with %j are shown as %j', (home, hosts, expected) => {
  const blocks = homeBlocks(
    sceneOf(
      hosts.map((src, start) => ({ src, dst: '8.8.8.8', start })),
      home,
    ),
  );
  expect(blocks.map((block) => formatNetwork(networkOfBlock(block)))).toEqual(expected);
});

test('a stray address gets a small square, but a lone busy host does not', () => {
  const flows = Array.from({ length: 30 }, (_, start) => ({
    start,
    src: `10.1.0.${start}`,
    dst: '10.2.0.1',
  }));
  const blocks = homeBlocks(sceneOf([...flows, { start: 0, src: '10.3.0.1', dst: '8.8.8.8' }]));
  expect(blocks.map(({ isMinor }) => isMinor)).toEqual([false, false, true]);
});

test('a report maps the sides that have hosts, and no inside under pseudonyms', () => {
  const titles = (of, pseudonymise) =>
    gatherIpSpace(of, pseudonymise)?.sides.map(({ title }) => title.slice(0, 8));
  expect(titles(analysis, false)).toEqual(['Outside ', 'The home']);
  expect(titles(analysis, true)).toEqual(['Outside ']);
  const closed = sceneOf(['10.0.0.2', '224.0.0.251'].map((dst, start) => ({ src: '10.0.0.1', dst, start })));
  expect(titles(analysisOver(closed.traffic, { scene: closed }), false)).toEqual(['The home']);
  expect(titles(analysisOver(closed.traffic, { scene: closed }), true)).toBeUndefined();
});

describe('location data', () => {
  const load = (kind, path) => api.loadRegions(kind, files.issue(path));
  const KEYS = { '8.8.8.0/29': 'AS64500', '128.0.0.0/2': 'AS64500', '32.0.0.0/3': 'AS64501' };
  const keyOf = (address) => Object.entries(KEYS).find(([block]) => isIn(block, address))?.[1] ?? '';
  const systems = writeMmdb(join(folder, 'systems.mmdb'), {
    '8.8.8.0/29': { autonomous_system_number: 64500, autonomous_system_organization: 'First' },
    '128.0.0.0/2': { autonomous_system_number: 64500, autonomous_system_organization: 'First' },
    // As 32 bits, 2001:db8:: would fall in here.
    '32.0.0.0/3': { asn: 'AS64501', as_name: 'Second' },
  });

  test('the user’s AS numbers sum and filter as the reference does, and outlive the engine', async () => {
    const bundled = await api.mapRanking(ALL, OUTSIDE, 'asn');
    expect(bundled.rows.map(({ name }) => name)).toContain('AS15169 Google LLC');
    const { store } = analysisOver(analysis.traffic, {
      scene: analysis.scene,
      regions: new RegionFiles(folder),
    });
    expect(await store.select('asn = 15169 and country = us')).toEqual(
      await store.select('host in {8.8.8.0/24, 8.8.4.0/24}'),
    );
    await load('asn', systems);
    const { source, rows } = await newApi().mapRanking(QUERY, OUTSIDE, 'asn');
    expect(source).toEqual({ type: 'Test-DB', builtAt: Date.UTC(2024, 4, 1) / 1000, isOwn: true });
    expect(rows.map(({ name }) => name).sort()).toEqual(['AS64500 First', 'AS64501 Second', 'Unknown']);
    for (const row of rows) {
      const belongs = (address) => keyOf(address) === row.key;
      expect(row).toMatchObject(naiveTotals(LIT, OUTSIDE, belongs));
      for (const end of ['src', 'dst', 'host'] as const) {
        const selected = await store.select(await api.regionFilter('asn', row.key, end));
        expect(selected.length).toBe(naiveTotals(FLOWS, { realm: 'outside', end }, belongs).flows);
      }
    }
  });

  test('a bad file is refused by name and changes nothing; removing a good one restores the bundled data', async () => {
    const names = async () => (await api.mapRanking(ALL, OUTSIDE, 'country')).rows.map(({ name }) => name);
    await load(
      'country',
      writeMmdb(join(folder, 'own.mmdb'), { '8.0.0.0/8': { country: { iso_code: 'IS' } } }),
    );
    const whole = readFileSync(systems);
    const bad = {
      'empty.mmdb': [Buffer.alloc(0), 'not a whole'],
      'cut.mmdb': [whole.subarray(0, whole.length / 2), 'not a whole'],
      'hollow.mmdb': [Buffer.from(whole).fill(0xff, 0, 60), 'damaged'],
      'other.mmdb': [whole, 'holds no countries'],
    } as const;
    for (const [name, [bytes, complaint]] of Object.entries(bad)) {
      writeFileSync(join(folder, name), bytes);
      await expect(load('country', join(folder, name))).rejects.toThrow(
        new RegExp(`^${name}: .*${complaint}`),
      );
    }
    expect(await names()).toEqual(['Unknown', 'Iceland']);
    await api.removeRegions('country');
    expect(await names()).toContain('United States');
  });
});
