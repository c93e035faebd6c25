import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { evaluate, flowsOfCell, talliesAt } from '@engine/features/learning/evaluation/evaluate';
import { columnLabels, meaningOf, splitByTime } from '@engine/features/learning/labels/labels';
import { readTruth } from '@engine/features/learning/labels/truth-file';
import { leaksOf } from '@engine/features/learning/study';
import { curveOf } from '@engine/mining/curves';
import { seededRandom } from '@shared/base/random';
import { bayesianDetectionRate, figuresOf, trustInAlarm } from '@shared/methods/evaluation';
import { DEFAULT_TREE } from '@shared/methods/learning';
import { analysisOver, findingsOf } from '../../support/analysis';
import { officeFlows } from '../../support/labelled-office';
import { trafficOf } from '../../support/traffic';

const flow = (start, label = '') => ({ src: '10.0.0.1', dst: '10.0.0.2', start, label, duration: 0 });
const BARS = { thresholds: { detectors: {} }, budget: 0.01 };

describe('curves', () => {
  test('worked example', () => {
    const { auc, averagePrecision, points } = curveOf(Float32Array.of(2, 4), Float32Array.of(1, 3));
    expect(auc).toBe(0.75);
    expect(averagePrecision).toBeCloseTo((1 + 2 / 3) / 2);
    expect(points.map(({ falseAlarmRate, recall }) => [falseAlarmRate, recall])).toEqual([
      [0, 0.5],
      [0.5, 0.5],
      [0.5, 1],
      [1, 1],
    ]);
  });

  test('the area is the share of pairs in the right order, with ties as half', () => {
    const random = seededRandom(5);
    const scores = (count, shift) =>
      Float32Array.from({ length: count }, () =>
        random() < 0.1 ? -Infinity : Math.round(20 * random() + shift),
      ).sort();
    const [positives, negatives] = [scores(150, 4), scores(300, 0)];
    let wins = 0;
    for (const p of positives) for (const n of negatives) wins += p > n ? 1 : p === n ? 0.5 : 0;
    expect(curveOf(positives, negatives).auc).toBeCloseTo(wins / 150 / 300, 12);
  });

  test('Bayesian detection rate', () => {
    expect(bayesianDetectionRate(1e-4, 0.99, 0.01)).toBeCloseTo(0.009804, 6);
    expect(bayesianDetectionRate(2e-5, 1, 1e-5)).toBeCloseTo(0.666671, 6);
    expect(trustInAlarm({ recall: 1, falseAlarms: 0, passed: 300 } as never, 1e-4)).toBeCloseTo(0.0099, 4);
  });
});

describe('labels', () => {
  test.each([
    ['normal', ['BENIGN', 'normal.', '0', 'flow=From-Normal-V42-Grill', 'Non-Attack', 'legitimate']],
    ['attack', ['1', 'abnormal', 'not normal', 'Web Attack – XSS', 'flow=From-Botnet-V42', 'Unknown attack']],
    ['nothing', ['', '-', 'flow=Background-UDP', 'Unknown']],
  ])('%s', (meaning, labels) => expect(labels.map(meaningOf)).toEqual(labels.map(() => meaning)));

  test('unlabelled flows count as normal only where nothing else does', () => {
    expect([...columnLabels(trafficOf([flow(0, 'dos'), flow(1), flow(2, 'Benign')])).ofFlow]).toEqual([
      1, -1, 0,
    ]);
    const { ofFlow, warnings } = columnLabels(trafficOf([flow(0, 'dos'), flow(1)]));
    expect([[...ofFlow], warnings.length]).toEqual([[1, 0], 1]);
  });

  test('a split keeps flows of one moment together', () => {
    expect(splitByTime(trafficOf([0, 1, 1, 2].map((start) => flow(start))), 0.5)).toBe(1);
  });
});

describe('truth files', () => {
  const folder = mkdtempSync(join(tmpdir(), 'oddflow-test-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const traffic = trafficOf([4, 3, 2, 1].map((record, start) => ({ ...flow(start), record })));
  const read = (content) => {
    writeFileSync(join(folder, 'truth'), content);
    return readTruth(join(folder, 'truth'), traffic);
  };

  test('plain, gzipped and with a byte-order mark read alike', () => {
    const text = JSON.stringify({ incidents: { scan: [4, 99], beacon: [1] }, ignore: [3] });
    for (const content of [text, gzipSync(text), `\uFEFF${text}`]) {
      const { classes, ofFlow, warnings } = read(content);
      expect([classes, [...ofFlow]]).toEqual([
        ['normal', 'scan', 'beacon'],
        [1, -1, 0, 2],
      ]);
      expect(warnings).toEqual([expect.stringContaining('1 listed record')]);
    }
  });

  test('what is no truth file, or one for other traffic, is refused', () => {
    for (const content of ['', 'a,b', '{"incidents": {"a": ["1"]}}'])
      expect(() => read(content)).toThrow(/^truth: this is not a truth file/);
    expect(() => read('{"incidents": {"a": [77]}}')).toThrow('another file');
  });
});

describe('evaluating', () => {
  test('counts, incidents and the flows of each error follow the thresholds', async () => {
    const labels = ['dos', 'dos', 'normal', 'normal', '', 'normal', 'dos'];
    const traffic = trafficOf(labels.map((label, at) => flow(at * 1200, label)));
    const analysis = analysisOver(
      traffic,
      findingsOf(7, { right: { flows: [0], bits: 30 }, wrong: { flows: [2, 4], bits: 20 } }),
    );
    const study = { tree: DEFAULT_TREE };
    const evaluation = await evaluate(analysis, study);
    expect(evaluation).toMatchObject({
      attacks: 3,
      normals: 3,
      unlabelled: 1,
      hours: 2,
      incidents: [{ flows: 2 }, { flows: 1 }],
    });

    const { combined } = await talliesAt(analysis, study, BARS);
    expect(combined.findings).toEqual({ wrong: 1, listed: 2 });
    expect(figuresOf(evaluation, combined)).toMatchObject({
      hits: 1,
      misses: 2,
      falseAlarms: 1,
      passed: 2,
      falseAlarmsPerHour: 0.5,
      incidentsCaught: 1,
    });
    const strict = await talliesAt(analysis, study, { ...BARS, thresholds: { detectors: { lof: 25 } } });
    for (const id of ['combined', 'lof'])
      expect(strict[id]).toMatchObject({ falseAlarms: 0, caught: [1, 0] });

    const flowsOf = async (flagged, of) => [
      ...(await flowsOfCell(analysis, study, BARS, { scorer: 'lof', flagged, of })),
    ];
    expect(await flowsOf(true, 'normals')).toEqual([2]);
    expect(await flowsOf(false, 'attacks')).toEqual([1, 6]);
    expect(await flowsOf(false, { incident: 1 })).toEqual([6]);
  });

  test('after a split, the tree knows the seen attack and only the hybrid catches the unseen one', async () => {
    const traffic = trafficOf(officeFlows());
    const analysis = analysisOver(traffic, findingsOf(traffic.flows.count, {}));
    const study = { tree: DEFAULT_TREE, teacher: { kind: 'labels', share: 0.6 } } as const;
    const [evaluation, tallies] = [await evaluate(analysis, study), await talliesAt(analysis, study, BARS)];
    expect(evaluation.attacks + evaluation.normals + evaluation.split!.flows).toBe(traffic.flows.count);
    expect(evaluation.classes.map(({ name, unseen }) => [name, unseen])).toEqual([
      ['normal', false],
      ['guessing', false],
      ['upload', true],
    ]);
    const recalls = (id) =>
      figuresOf(evaluation, tallies[id]).classes.map(({ hits }, at) => hits / evaluation.classes[at].flows);
    expect(recalls('tree')).toEqual([0, 1, 0]);
    expect(recalls('hybrid')).toEqual([0, 1, 1]);
    expect(figuresOf(evaluation, tallies.hybrid).falseAlarmRate).toBeLessThan(0.04);
    const leaks = await leaksOf(analysis, study);
    expect(leaks).toContainEqual({ feature: 'dport', accuracy: 1, learnable: true });
    expect(leaks.map(({ feature }) => feature)).not.toContain('time');
  });
});
