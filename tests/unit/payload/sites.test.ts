import { describe, expect, test } from 'vitest';
import { decodeStored, encodeStored } from '@engine/base/stored/stored-file';
import { payloadDetector } from '@engine/detect/detectors/payload';
import { shareableFragments } from '@engine/detect/detectors/payload/shareable';
import type { Assessment } from '@engine/detect/kit/detector';
import { assess } from '@engine/detect/tasks';
import { buildSummary, SUMMARY_FORMAT } from '@engine/features/baselines/site-summary';
import { PAYLOAD_DEFAULTS } from '@shared/methods/payloads';
import { sceneOf } from '../../support/traffic';
import {
  alertsOf,
  ATTACKER,
  get,
  INJECTION,
  judge,
  post,
  sceneOfFrames,
  shopFrames,
  shopRequests,
  visit,
} from './shop';

const ATTACK = get(`/item?id=${INJECTION}&view=full`);

test('only abnormal content from outside can be shared, without credentials or inside hosts', async () => {
  const scene = await sceneOfFrames([
    ...shopFrames(shopRequests(1000)),
    ...visit(ATTACK, 100.5),
    ...visit(get('/search?q=%3Cinsider%27s+own+words%3E'), 300.5, { src: '10.0.1.5' }),
    ...visit(get('/search?q=%3Cpartner%27s+own+words%3E'), 400.5, { src: '192.168.7.7' }),
    ...visit(post('/login', 'user=alice&password=%7BTr0ub4dor%263+and+more%7D'), 500.5),
    ...visit(get('/search?q=http%3A%2F%2F10.0.3.3%2Fprivate%2Fadmin'), 700.5),
    ...visit(get('/search?q=%2F%2Fshop.example%2Fprivate%2Fadmin'), 900.5),
  ]);
  const assessment = judge(scene);
  expect(alertsOf(assessment)).toHaveLength(6);
  expect(shareableFragments(scene, assessment.detail.services)).toEqual([
    { text: INJECTION.slice(1), messages: 1, suggested: true },
  ]);
});

describe('another site’s abnormal content', () => {
  const sites = [buildSummary('North', [INJECTION], [])];
  const lasting = () =>
    sceneOfFrames(shopFrames(shopRequests(1000).map((request, at) => (at % 20 === 0 ? ATTACK : request))));

  test('exposes an attack that lasted long enough to become normal, also in a saved model', async () => {
    const scene = await lasting();
    expect(alertsOf(judge(scene))).toHaveLength(0);
    expect(alertsOf(judge(scene, { sites })).map(({ sites, thrownOut }) => [sites, thrownOut])).toEqual(
      Array(50).fill([['North'], true]),
    );
    expect(alertsOf(judge(scene, { sites }, payloadDetector.learn(scene, PAYLOAD_DEFAULTS)))).toHaveLength(
      50,
    );
  });

  test('is ignored where it is ordinary traffic', async () => {
    const assessment = judge(await lasting(), {
      sites: [buildSummary('Hostile', ['User-Agent: Browser/1.0'], [])],
    });
    expect(alertsOf(assessment)).toHaveLength(0);
    expect(assessment.detail.services[0].report.ignoredSites).toEqual(['Hostile']);
  });
});

describe('a site summary', () => {
  const summary = buildSummary('North', [INJECTION], [ATTACKER, '2001:db8::9']);
  const reread = (change) =>
    decodeStored(
      SUMMARY_FORMAT,
      Buffer.from(encodeStored(SUMMARY_FORMAT, { ...summary, ...change })),
      'north',
    );

  test('is read as it was written', () => {
    expect(reread({})).toEqual(summary);
  });

  test.each([
    ['a filter that matches everything', { filter: Buffer.alloc(1024, 255).toString('base64') }],
    ['a filter of an odd size', { filter: Buffer.alloc(1025).toString('base64') }],
    ['a source that is no address', { sources: ['1.2.3.4 or true'] }],
    ['too many sources', { sources: Array(10_001).fill(ATTACKER) }],
    ['control characters in its name', { site: 'North\x1b[2J' }],
  ])('is refused with %s', (_, change) => {
    expect(() => reread(change)).toThrow('north: this is not an Oddflow site summary, or it is damaged');
  });
});

test('a source counts for more the more sites saw it, and no site can accuse an inside host', () => {
  const unanswered = { state: 'S0', dstPackets: 0, dstBytes: 0 };
  const scene = sceneOf([
    { src: ATTACKER, dst: '10.0.0.5', start: 0 },
    { src: '192.0.2.1', dst: '10.0.0.5', start: 1, ...unanswered },
    { src: '192.0.2.2', dst: '10.0.0.5', start: 2, ...unanswered },
    { src: '10.0.0.7', dst: '10.0.0.5', start: 3 },
  ]);
  const sites = [
    { site: 'North', sources: [ATTACKER, ATTACKER, '192.0.2.1', '10.0.0.7'] },
    { site: 'South', sources: [ATTACKER, '192.0.2.2'] },
  ];
  const { flowScores, claims } = assess({ id: 'sighting', scene, parameters: { sites } }) as Assessment;
  expect([...flowScores]).toEqual([13, 8, 8, 0]);
  expect(claims).toMatchObject([
    { title: `${ATTACKER} was also seen at 2 other sites`, severity: 'medium' },
    { title: '2 outside hosts were also seen at other sites', severity: 'low' },
  ]);
});
