import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { assess } from '@engine/detect/tasks';
import { learnBaseline, loadBaseline } from '@engine/features/baselines/baseline';
import { encodeBaseline } from '@engine/features/baselines/baseline-file';
import type { Assessment } from '@engine/detect/kit/detector';
import { noveltyDetector, type NoveltyDetail } from '@engine/detect/detectors/novelty';
import { DETECTORS } from '@engine/detect/detectors/registry';
import { UserError } from '@shared/base/errors';
import { captureFolder, pcap, tcpSession, writeCapture } from '../../support/captures';
import { inlineRunner } from '../../support/inline-runner';
import { sceneOf } from '../../support/traffic';
import { ODDFLOW } from '../../support/window';
import {
  ATTACKER,
  get,
  INJECTION,
  post,
  sceneOfFrames,
  SERVER,
  shopFrames,
  shopRequests,
  visit,
} from './shop';

const load = (...paths) =>
  loadBaseline(
    paths,
    { timeZone: 'UTC', scratchFolder: captureFolder, home: [], parameters: {} },
    { runner: inlineRunner },
  );
const attack = visit(get(`/item?id=${INJECTION}&view=full`), 50.5);

describe('a saved baseline', () => {
  const SECRETS = ['correcthorse', 'quarterly-plan', 'UNION', 'Browser/1.0'];
  let capture, learned, text;

  beforeAll(async () => {
    const logins = Array.from({ length: 60 }, (_, time) => [
      ...visit(post('/login', 'user=alice&password=correcthorse'), 7 * time + 0.3, { src: '10.0.1.5' }),
      ...tcpSession(
        { src: '10.0.1.5', dst: SERVER, sport: 3000 + time, dport: 21, time },
        'PASS correcthorse\r\n',
        '230 ok\r\n',
        'RETR quarterly-plan\r\n',
      ),
    ]);
    capture = writeCapture(
      pcap([...shopFrames(shopRequests(400)), ...attack, ...logins.flat()]),
      'monday.pcap',
    );
    learned = await load(capture);
    text = encodeBaseline(learned);
  });

  test('is known by its content, and makes every detector score as the traffic itself does', async () => {
    const saved = await load(writeCapture(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'misnamed.pcap'));
    const scene = await sceneOfFrames([...shopFrames(shopRequests(150, 2)), ...attack]);
    const scores = ({ models }) =>
      DETECTORS.map(({ id }) => (assess({ id, scene, model: models[id] }) as Assessment).flowScores);
    expect(learned.warnings).toEqual([]);
    expect(saved.lessons).toEqual(learned.lessons);
    expect(scores(saved)).toEqual(scores(learned));
  });

  test('holds no raw payload, packed or unpacked', async () => {
    const { models } = await load(writeCapture(text));
    expect(models.payload).toHaveProperty('size', 2);
    const holding = (secret) =>
      Object.keys(models).filter((id) =>
        (['latin1', 'utf16le'] as const).some((encoding) =>
          serialize(models[id]).includes(secret, 0, encoding),
        ),
      );
    expect(SECRETS.map((secret) => [secret, text.includes(secret), holding(secret)])).toEqual(
      SECRETS.map((secret) => [secret, false, []]),
    );
  });

  test('is refused if newer, of another kind, or one of two', async () => {
    await expect(load(writeCapture(text.replace('"version": 1', '"version": 2'), 'b'))).rejects.toThrow(
      'b: a newer Oddflow saved this baseline',
    );
    await expect(load(writeCapture(text.replace('"baseline"', '"case"'), 'b'))).rejects.toThrow(
      'b: this is an Oddflow case, not a baseline',
    );
    await expect(load(writeCapture(text), writeCapture(text, 'b'))).rejects.toThrow(
      'b: only one saved baseline',
    );
  });

  test('is refused wherever it is damaged or cut', async () => {
    const places = [...text.matchAll(/\w/g)]
      .map(({ index }) => index)
      .filter((index) => index > text.indexOf('"data"'));
    await fc.assert(
      fc.asyncProperty(fc.nat(places.length - 1), fc.boolean(), async (place, cuts) => {
        const at = places[place];
        const damaged = text.slice(0, at) + (cuts ? '' : (text[at] === '7' ? '3' : '7') + text.slice(at + 1));
        await expect(load(writeCapture(damaged))).rejects.toThrow(UserError);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test('is made and updated on the command line, which overwrites nothing else', () => {
    const oddflow = (...args) =>
      spawnSync(process.execPath, [ODDFLOW, ...args, '--threads', '1'], { encoding: 'utf8' });
    const [out, tuesday] = [join(captureFolder, 'week'), writeCapture(pcap(attack), 'tuesday.pcap')];
    expect(oddflow('baseline', capture, '--out', out).stdout).toContain('521 flows from 1 file');
    expect(oddflow('baseline', tuesday, '--update', out, '--out', out).stdout).toContain(
      '522 flows from 2 files',
    );
    expect(oddflow('analyze', tuesday, '--baseline', out).stdout).toContain(
      `${ATTACKER} sent SQL injection to /item`,
    );
    expect(oddflow('baseline', capture, '--out', tuesday)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('left as it is'),
    });
    expect(readFileSync(tuesday)).toEqual(pcap(attack));
  }, 60_000);
});

describe('novelty', () => {
  const usual = Array.from({ length: 30 }, (_, at) => [
    { src: `10.0.1.${at}`, dst: `192.0.2.${at}`, start: at },
    { src: `10.0.1.${at}`, dst: '10.0.0.5', dport: 445, start: at },
  ]).flat();
  const today = sceneOf([
    ...usual,
    { src: '10.0.9.9', dst: '192.0.2.1', start: 100 },
    { src: '10.0.1.1', dst: '10.0.0.5', dport: 3389, start: 101 },
    { src: '10.0.1.2', dst: '2001:db8::7', dport: 6667, start: 102 },
    { src: '198.51.100.1', dst: '10.0.8.8', dport: 23, start: 103, state: 'S0', dstPackets: 0, dstBytes: 0 },
  ]);
  const novelties = (model) => assess({ id: 'novelty', scene: today, model }) as Assessment<NoveltyDetail>;
  const labels = ({ detail }: Assessment<NoveltyDetail>) =>
    Object.values(detail.lists).map(({ items }) => items.map(({ label }) => label));

  test('lists new hosts, services, peers and ports, but no address that was only probed', async () => {
    const assessment = novelties((await learnBaseline(sceneOf(usual), {}, inlineRunner)).models.novelty);
    expect(labels(assessment)).toEqual([
      ['10.0.9.9'],
      ['10.0.0.5 TCP port 3389'],
      ['2001:db8::7'],
      [],
      [],
      ['TCP port 6667'],
    ]);
    expect([...assessment.flowBits!.subarray(59)].map((bits) => bits.toFixed(2))).toEqual([
      '0.00',
      '5.04',
      '1.58',
      '5.00',
      '0.00',
    ]);
    expect(noveltyDetector.explain!(today, assessment, 60)).toBe(
      '10.0.9.9 is not in the baseline; 1 of the 32 inside hosts is new.',
    );
  });

  test('finds nothing new after an update, and needs a baseline', () => {
    expect(
      labels(novelties(noveltyDetector.learn(today, {}, noveltyDetector.learn(sceneOf(usual), {})))),
    ).toEqual([[], [], [], [], [], []]);
    expect(novelties(undefined)).toEqual({ abstains: 'there is no baseline' });
  });
});
