import { expect, test } from 'vitest';
import { clusterBehaviours } from '@engine/features/clusters/behaviour-clusters';
import { clusterHosts } from '@engine/features/clusters/host-clusters';
import { standingsOf } from '@engine/features/clusters/standings';
import { addressText } from '@engine/traffic/address-book';
import { amidBackground, analyse, background, host, PC, series, STRANGER } from '../../support/behaviours';
import { sceneOf } from '../../support/traffic';

const beacon = (src: string) => series(120, 30, () => ({ src, dport: 8200, srcBytes: 300, dstBytes: 200 }));
const withoutFindings = ({ traffic: { flows } }) =>
  ({
    set: { findings: [], detectors: [], automatic: 8 },
    findingOfFlow: new Int32Array(flows.count).fill(-1),
    flowScores: new Float32Array(flows.count),
  }) as never;
const plantedIn = ({ traffic: { flows } }, { clusters, ofFlow }) =>
  [...new Set<number>(ofFlow.filter((_, flow) => flows.label[flow]))].map((id) => clusters[id - 1]);

test('hosts with the same channel are the first cluster, named by party and service', () => {
  const scene = amidBackground([...beacon(PC), ...beacon('10.1.0.9')]);
  const clustering = clusterBehaviours(scene, analyse(scene));
  expect(plantedIn(scene, clustering)).toMatchObject([{ id: 1, flows: 240, label: `${STRANGER}, TCP 8200` }]);
  expect(clustering.clusters[0].description).toContain(`2 hosts to ${STRANGER}`);
  for (const { id, flows } of clustering.clusters)
    expect(clustering.ofFlow.filter((own) => own === id)).toHaveLength(flows);
  expect(clustering.ofFlow).not.toContain(0);
  expect(new Set(clustering.clusters.map(({ key }) => key)).size).toBe(clustering.clusters.length);
});

test('one odd flow on a busy port has a cluster by its profile alone, and an ordinary one does not', () => {
  const clusterOf = (srcBytes: number) => {
    const scene = amidBackground(series(1, 0, () => ({ dport: 443, srcBytes })));
    return plantedIn(scene, clusterBehaviours(scene, withoutFindings(scene)))[0];
  };
  expect(clusterOf(2e9).description).toBe(`1 flow, ${PC} to ${STRANGER}, TCP 443, sending much`);
  expect(clusterOf(900).flows).toBeGreaterThan(100);
});

test('a cluster keeps its key among other traffic', () => {
  const [first, second] = [background(), background(1200, 5)].map((usual) => {
    const scene = amidBackground(beacon(PC), usual);
    return plantedIn(scene, clusterBehaviours(scene, analyse(scene)))[0].key;
  });
  expect(second).toBe(first);
});

test('peers are one cluster, from which a host that outdoes them sits apart', () => {
  const browsing = (pc: number) =>
    series(30, 50, (at) => ({
      src: host('10.1', pc),
      dst: host('198.18', 1 + at),
      dport: 443,
      srcBytes: pc === 7 && at === 0 ? 5e8 : 900,
    }));
  const scene = sceneOf(Array.from({ length: 12 }, (_, at) => browsing(1 + at)).flat());
  const { clusters, ofHost } = clusterHosts(scene, withoutFindings(scene));
  expect(clusters).toMatchObject([
    { label: PC, island: '12 PCs that browse', flows: 30, isApart: true },
    { label: '11 other PCs that browse', hosts: 11, flows: 330, isApart: false },
  ]);
  expect(clusters[0].description).toContain('500 MB sent');
  expect(addressText(scene.traffic.addresses, ofHost!.indexOf(1))).toBe(PC);
});

test('each finding shows one cluster before any shows a second, and known clusters come last', () => {
  const clusters = ['quiet', 'odd', 'part of first', 'first', 'second', 'known'].map((key, at) => ({
    id: at + 1,
    key,
    flows: key === 'first' ? 2 : 1,
  }));
  const analysis = {
    ranks: Uint16Array.of(0, 0, 1, 1, 1, 2, 3),
    listed: [0, 1, 2].map(() => ({ finding: { severity: 'high' } })),
    findings: { flowScores: Float32Array.of(1, 5, 30, 30, 30, 20, 20) },
    suppressing: { flows: null },
    settings: { parameters: { cluster: { known: ['known'] } } },
  };
  const order = standingsOf(
    { clusters, ofFlow: Int32Array.of(1, 2, 3, 4, 4, 5, 6) } as never,
    analysis as never,
  );
  expect(order.map(({ key }) => key)).toEqual(['first', 'second', 'part of first', 'odd', 'quiet', 'known']);
});
