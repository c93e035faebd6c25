import { expect, test } from 'vitest';
import { clusterDetector, type ClusterDetail } from '@engine/detect/detectors/cluster';
import { portraitPainter } from '@engine/detect/detectors/cluster/describe';
import type { Assessment } from '@engine/detect/kit/detector';
import { tasks } from '@engine/features/clusters/tasks';
import { centresOf } from '@engine/mining/clusters/k-prototypes';
import { columnNamed } from '@engine/mining/dataset';
import { projectPoints } from '@engine/mining/distance/projection';
import { FEATURE } from '@engine/traffic/features';
import { UNANSWERED } from '../../support/behaviours';
import { campusFlows } from '../../support/campus';
import { sceneOf } from '../../support/traffic';

const scene = sceneOf(campusFlows(3000));
const { detail } = clusterDetector.score(scene, {
  parameters: clusterDetector.defaults,
}) as Assessment<ClusterDetail>;
const centres = centresOf(detail.groundwork.points, detail.clusterOfPoint, detail.clusters.length + 1);
const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

test('points that lie in a plane keep their distances when projected', () => {
  const coordinates = Float64Array.of(0, 0, 7, 3, 0, 7, 3, 4, 7);
  const points = { count: 3, dimensions: 3, categories: 0, coordinates, weights: new Float64Array(3) };
  const [a, b, c] = projectPoints(points, [0, 1, 2]).map(([x, y]) => ({ x, y }));
  expect([apart(a, b), apart(b, c), apart(a, c)].map((length) => length.toFixed(6))).toEqual([
    '3.000000',
    '4.000000',
    '5.000000',
  ]);
});

test('every cluster lies on the island of its service, clear of the others', () => {
  const { bubbles, islands } = tasks.layout({ clusters: detail.clusters, centres });
  expect(bubbles).toHaveLength(detail.clusters.length);
  for (const bubble of bubbles) {
    const island = islands.find(({ label }) => label === detail.clusters[bubble.id - 1].label)!;
    expect(apart(bubble, island) + bubble.r).toBeLessThan(island.r);
    for (const other of bubbles)
      if (other !== bubble) expect(apart(bubble, other)).toBeGreaterThan(bubble.r + other.r);
  }
});

test('traffic that is all noise has an empty layout', () => {
  const layout = tasks.layout({ clusters: [], centres });
  expect(layout).toMatchObject({ bubbles: [], islands: [] });
});

test('a profile accounts for every flow, and bears a cluster with none', () => {
  const { flows } = scene.traffic;
  const lookUps = Uint32Array.from(flows.dport.keys()).filter((flow) => flows.dport[flow] === 53);
  const { numbers, categories, graphs } = tasks.profile({
    scene,
    traits: detail.groundwork.data,
    groups: [lookUps, new Uint32Array()],
  });
  for (const { shares } of numbers)
    expect(shares.map((bins) => sum(bins).toFixed(6))).toEqual(['1.000000', '1.000000', '0.000000']);
  expect(columnNamed(categories, FEATURE.dport).values).toEqual([
    { text: '53', shares: [lookUps.length / 3000, 1, 0] },
  ]);
  const [{ sources, destinations, links }, empty] = graphs;
  expect(destinations).toEqual([{ address: '10.0.0.53', hosts: 1, flows: lookUps.length, inside: true }]);
  expect(sum(sources.map(({ hosts }) => hosts))).toBe(new Set(lookUps.map((flow) => flows.src[flow])).size);
  expect(links.map((link) => link.flows)).toEqual(sources.map((source) => source.flows));
  expect(empty.links).toEqual([]);
});

test('a description states as a fact only what holds for every flow', () => {
  const calls = (count: number, more) =>
    Array.from({ length: count }, (_, at) => ({
      src: '10.0.0.1',
      dst: '192.0.2.1',
      start: at,
      dport: 443,
      ...more,
    }));
  const mixed = sceneOf([...calls(15, UNANSWERED), ...calls(5, { dport: 80, srcBytes: 90_000 })]);
  const { data, space } = (
    clusterDetector.score(mixed, { parameters: clusterDetector.defaults }) as Assessment<ClusterDetail>
  ).detail.groundwork;
  const describe = (members: Uint32Array) => portraitPainter(mixed, data, space)(members).description;
  const all = Uint32Array.from(mixed.traffic.flows.dport.keys());
  expect(describe(all)).toMatch(
    /^20 flows, 10.0.0.1 to 192.0.2.1, TCP 443 \(75%\), unanswered \(75%\), typically \d+ B/,
  );
  expect(describe(all.filter((flow) => mixed.traffic.flows.dport[flow] === 443))).toMatch(
    /TCP 443, unanswered, about \d+ B/,
  );
});

test('multicast goes to a group: it is not outbound, and has not failed', () => {
  const search = (start) => ({ ...UNANSWERED, start, src: '10.0.0.1', proto: 17, dport: 1900 });
  const ssdp = sceneOf(
    Array.from({ length: 20 }, (_, at) => ({ ...search(at), dst: at % 2 ? '239.255.255.250' : '224.0.0.1' })),
  );
  const { data, space } = (
    clusterDetector.score(ssdp, { parameters: clusterDetector.defaults }) as Assessment<ClusterDetail>
  ).detail.groundwork;
  const all = Uint32Array.from(ssdp.traffic.flows.dport.keys());
  const { categories } = tasks.profile({ scene: ssdp, traits: data, groups: [all] });
  expect(['Direction', 'Outcome'].map((name) => columnNamed(categories, name).values[0].text)).toEqual([
    'to a group',
    'no answer due',
  ]);
  expect(portraitPainter(ssdp, data, space)(all).description).toMatch(/to 2 groups, UDP 1900, about/);
});
