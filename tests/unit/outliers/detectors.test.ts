import { describe, expect, test } from 'vitest';
import { clusterDetector } from '@engine/detect/detectors/cluster';
import { hasRun, type Detector } from '@engine/detect/kit/detector';
import type { Scene } from '@engine/traffic/behaviours/scene';
import { isolationDetector } from '@engine/detect/detectors/isolation';
import { lofDetector } from '@engine/detect/detectors/lof';
import { calibrateOutliers } from '@engine/detect/kit/outliers/calibration';
import { campusFlows } from '../../support/campus';
import { blobs } from '../../support/datasets';
import { sceneOf } from '../../support/traffic';

const USUAL = campusFlows(3000);
const PLANTED = { src: '10.1.0.7', dst: '198.18.0.1', label: 'planted' };
const TRANSFER = { duration: 3000, srcPackets: 600_000, dstPackets: 300_000, srcBytes: 9e8, dstBytes: 2e7 };

function run<Model, Parameters, Detail>(
  detector: Detector<Model, Parameters, Detail>,
  scene: Scene,
  options = {},
) {
  const outcome = detector.score(scene, { parameters: detector.defaults, ...options });
  if (!hasRun(outcome)) throw new Error(outcome.abstains);
  return outcome;
}

const planted = ({ traffic: { flows } }: Scene) =>
  [...flows.label.keys()].filter((flow) => flows.label[flow] !== 0);
const series = (count: number, spec: object) =>
  Array.from({ length: count }, (_, at) => ({ ...PLANTED, start: 100 + 85 * at, ...spec }));

function tableScene(table) {
  const scene = sceneOf(USUAL.slice(0, table.rows));
  return { ...scene, features: table, traffic: { ...scene.traffic, table } };
}

describe.each([lofDetector, isolationDetector] as Detector[])('$id', (detector) => {
  test('flags a huge transfer on a strange port, and says why', () => {
    const scene = sceneOf([...USUAL, ...series(1, { ...TRANSFER, dport: 4444 })]);
    const assessment = run(detector, scene);
    const [flow] = planted(scene);
    expect(assessment.flowScores[flow]).toBeGreaterThan(assessment.threshold);
    expect(assessment.flowBits![flow]).toBeGreaterThan(9);
    expect(detector.explain!(scene, assessment, flow)).toMatch(/lasted 50 min|carried 920 MB/);
  });

  test('is silent on an ordinary flow between the same hosts', () => {
    const scene = sceneOf([...USUAL, ...series(1, { duration: 0.2 })]);
    const { flowScores, threshold } = run(detector, scene);
    expect(flowScores[planted(scene)[0]]).toBeLessThan(threshold);
    expect(flowScores.filter((score) => score >= threshold).length).toBeLessThan(30);
  });

  test('with a baseline flags what is new however often it repeats, and not what the baseline knows', () => {
    const transfers = series(40, { ...TRANSFER, dport: 4444 });
    const scene = sceneOf([...campusFlows(3000, 2), ...transfers]);
    const [flow] = planted(scene).slice(-1);
    const clean = structuredClone(detector.learn(sceneOf(USUAL), detector.defaults));
    const against = run(detector, scene, { model: clean });
    expect(against.flowScores[flow]).toBeGreaterThan(against.threshold);
    const knowing = run(detector, scene, { model: detector.learn(scene, detector.defaults, clean) });
    expect(knowing.flowBits![flow]).toBeLessThan(against.flowBits![flow] - 1);
  });

  test('explains a row of a table by its columns', () => {
    const table = blobs(600, 1);
    table.numeric[1].values[5] = 5000;
    const scene = tableScene(table);
    expect(detector.explain!(scene, run(detector, scene), 5)).toMatch(/y is 5,000 \(/);
  });

  test('abstains from a handful of flows', () => {
    expect(detector.score(sceneOf(USUAL.slice(0, 5)), { parameters: detector.defaults })).toEqual({
      abstains: 'the input has fewer than 50 flows',
    });
  });
});

test('bits are the rarity of a score, and the threshold passes √n of n', () => {
  const scores = Float32Array.from({ length: 256 }, (_, at) => 1 + at);
  const { flowBits, threshold } = calibrateOutliers(scores, scores, 0);
  expect([flowBits![0], flowBits![128], flowBits![255]]).toEqual([0, 1, 8]);
  expect(scores.filter((score) => score >= threshold)).toHaveLength(16);
  expect(calibrateOutliers(scores, scores, 500).threshold).toBe(500);
});

describe('cluster', () => {
  const many = campusFlows(8000);
  const calls = series(20, { dport: 8200, srcPackets: 1, dstPackets: 1, srcBytes: 50, dstBytes: 40 });
  const scene = sceneOf([...many, ...calls]);
  const first = run(clusterDetector, scene);
  const [flow] = planted(scene).slice(-1);
  const odd = first.detail.clusters[first.detail.clusterOfFlow[flow] - 1];
  const rerun = (changes: object, previous = first.detail) =>
    run(clusterDetector, scene, { parameters: { ...clusterDetector.defaults, ...changes }, previous });

  test('describes and flags a small odd group, and lists clusters by surprise', () => {
    expect(odd.description).toBe('20 flows, 10.1.0.7 to 198.18.0.1, TCP 8200, about 90 B');
    expect(first.flowScores[flow]).toBeGreaterThanOrEqual(first.threshold);
    const bits = first.detail.clusters.map((cluster) => cluster.bits);
    expect(bits).toEqual(bits.toSorted((a, b) => b - a));
  });

  test('is silent when the same hosts browse', () => {
    const twin = sceneOf([...many, ...series(20, { duration: 0.2 })]);
    const { flowScores, threshold } = run(clusterDetector, twin);
    expect(planted(twin).filter((member) => flowScores[member] >= threshold)).toEqual([]);
  });

  test('counts every flow once, and gives noise no score', () => {
    const { clusters, clusterOfFlow } = first.detail;
    for (const { id, flows } of clusters)
      expect(clusterOfFlow.filter((own) => own === id)).toHaveLength(flows);
    expect(first.flowScores[clusterOfFlow.indexOf(0)]).toBeNaN();
    expect(new Set(clusters.map(({ key }) => key)).size).toBe(clusters.length);
  });

  test('keeps a key among other traffic', () => {
    const { clusters } = run(clusterDetector, sceneOf([...campusFlows(2000, 5), ...calls.slice(2)])).detail;
    expect(clusters.find(({ label }) => label === 'TCP 8200')?.key).toBe(odd.key);
  });

  test('takes a known cluster out of the evidence, and changes nothing else', () => {
    const { flowScores, flowBits, threshold, detail } = rerun({ known: [odd.key] });
    expect([flowScores[flow], flowBits![flow], threshold]).toEqual([0, 0, first.threshold]);
    expect(detail.clusters).toEqual(first.detail.clusters);
  });

  test('reclusters from the stored graph, with the result of a fresh run', () => {
    const { detail } = rerun({ eps: 14, minPts: 15 });
    expect(detail.groundwork.graph).toBe(first.detail.groundwork.graph);
    expect(detail.clusters).not.toEqual(first.detail.clusters);
    expect(detail.clusters).toEqual(
      run(clusterDetector, scene, { parameters: { ...clusterDetector.defaults, eps: 14, minPts: 15 } }).detail
        .clusters,
    );
    expect(rerun({ k: 10 }).detail.groundwork.graph?.k).toBe(10);
  });

  test('with k-prototypes leaves no noise', () => {
    const { clusters, clusterOfFlow } = rerun({ method: 'k-prototypes', prototypes: 5 }).detail;
    expect(clusters).toHaveLength(5);
    expect(clusterOfFlow.includes(0)).toBe(false);
  });

  test('describes the clusters of a table by its columns', () => {
    const { clusters } = run(clusterDetector, tableScene(blobs(600, 1))).detail;
    expect(clusters.at(-1)?.description).toMatch(
      /^\d+ rows, kind [abc], [xy] about [\d.]+, [xy] about [\d.]+$/,
    );
  });

  test('takes a single flow for noise', () => {
    expect(run(clusterDetector, sceneOf(calls.slice(0, 1))).detail.clusters).toEqual([]);
  });
});
