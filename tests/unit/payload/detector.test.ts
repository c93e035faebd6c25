import { beforeAll, describe, expect, test } from 'vitest';
import { payloadDetector } from '@engine/detect/detectors/payload';
import { assess } from '@engine/detect/tasks';
import { seededRandom } from '@shared/base/random';
import { PAYLOAD_DEFAULTS } from '@shared/methods/payloads';
import { TCP } from '@shared/network/protocols';
import { pcap, tcpSession } from '../../support/captures';
import { EPOCH } from '../../support/traffic';
import {
  alertsOf,
  ATTACKER,
  get,
  INJECTION,
  judge,
  sceneOfFrames,
  SERVER,
  shopFrames,
  shopRequests,
  visit,
} from './shop';

const ATTACKS = [
  `/item?id=${INJECTION}&view=full`,
  '/item?id=1234&view=../../etc/passwd',
  '/search?q=%3Cscript%3E',
];
const learn = (scene, earlier?) => payloadDetector.learn(scene, PAYLOAD_DEFAULTS, earlier);

describe('on the capture alone', () => {
  let scene;
  beforeAll(async () => {
    const attacks = ATTACKS.flatMap((target, at) => visit(get(target), 100.1 + at / 10));
    scene = await sceneOfFrames([...shopFrames(shopRequests(1200), { gap: 0.25 }), ...attacks]);
  });

  test('five minutes are enough to make one finding of one attacker', () => {
    const assessment = judge(scene);
    expect(alertsOf(assessment).map(({ client, thrownOut, status }) => [client, thrownOut, status])).toEqual(
      Array(3).fill([ATTACKER, true, 200]),
    );
    expect(assessment.flowScores.filter((score) => score >= assessment.threshold)).toHaveLength(3);
    expect(assessment.claims).toMatchObject([
      {
        title: `${ATTACKER} sent unusual requests to ${SERVER} TCP port 80`,
        severity: 'medium',
        stage: 'inbound-exploit',
        subject: SERVER,
      },
    ]);
  });

  test('another sensor’s alert on the same flow adds to it, and one from another day does not', () => {
    const [{ flow }] = alertsOf(judge(scene));
    const alert = {
      signature: 'SQL injection',
      proto: TCP,
      src: SERVER,
      sport: 80,
      dst: ATTACKER,
      dport: scene.traffic.flows.sport[flow],
    };
    const withAlert = (time) =>
      judge({ ...scene, traffic: { ...scene.traffic, alerts: [{ ...alert, time: EPOCH + time }] } })
        .claims![0];
    expect(withAlert(101).bits).toBeCloseTo(withAlert(90_000).bits + 12);
    expect([withAlert(101).severity, withAlert(90_000).severity]).toEqual(['high', 'medium']);
  });
});

describe('with a baseline', () => {
  let model;
  beforeAll(async () => {
    const polluted = shopRequests(1500).toSpliced(700, 0, ...Array(20).fill(get(ATTACKS[0])));
    model = learn(await sceneOfFrames(shopFrames(polluted)));
  });

  test('a single request is judged, and an attack that was in the baseline is still one', async () => {
    expect(alertsOf(judge(await sceneOfFrames(visit(get(ATTACKS[0]), 0)), {}, model))).toMatchObject([
      { seenAsAbnormal: true, votes: null },
    ]);
  });

  test('each request of a connection is judged, and gets its own answer', async () => {
    const answer = (status) => `HTTP/1.1 ${status} Status\r\nContent-Length: 0\r\n\r\n`;
    const frames = tcpSession(
      { src: ATTACKER, dst: SERVER, dport: 80, segmentBytes: 20 },
      get('/'),
      answer(200),
      get(ATTACKS[0]),
      answer(500),
    );
    expect(alertsOf(judge(await sceneOfFrames(frames), {}, model))).toMatchObject([{ part: 1, status: 500 }]);
  });

  test('a crowd of attackers is one finding, of low severity if all were refused', async () => {
    const frames = Array.from({ length: 40 }, (_, at) =>
      visit(get(ATTACKS[0]), at, { src: `192.0.2.${at}`, status: 403 }),
    ).flat();
    expect(judge(await sceneOfFrames(frames), {}, model).claims).toMatchObject([
      { title: expect.stringMatching(/^40 hosts/), severity: 'low' },
    ]);
  });

  test('clearing an alert makes its like normal, and nothing else', async () => {
    const targets = ['/item?id=1111&view=print', '/item?id=2222&view=print', ATTACKS[0]];
    const scene = await sceneOfFrames(shopFrames(targets.map((target) => get(target))));
    const alerts = alertsOf(judge(scene, {}, model));
    expect(alerts).toHaveLength(3);
    const after = judge(scene, { cleared: [alerts[0].digest] }, model);
    expect(after.detail.services[0].notes.map(({ state }) => state)).toEqual(['cleared', 'learned', 'alert']);
    expect([...after.flowScores].map((score) => score >= 1)).toEqual([false, false, true]);
  });
});

describe('a drifting site', () => {
  const DAY = 86_400;
  const withNewPage = (requests) =>
    requests.map((request, at) => (at % 5 === 0 ? get('/offers?sort=price') : request));

  test('raises alerts when a page is added, and stops as the window moves on', async () => {
    const requests = [...shopRequests(3456), ...withNewPage(shopRequests(2304, 2))];
    const scene = await sceneOfFrames([
      ...shopFrames(requests, { gap: 300 }),
      ...visit(get(ATTACKS[0]), 19.5 * DAY + 0.5),
    ]);
    const assessment = judge(scene);
    const days = alertsOf(assessment)
      .filter(({ client }) => client !== ATTACKER)
      .map(({ time }) => (time - EPOCH) / DAY);
    expect(assessment.detail.services[0].report.training.calibration.slices.length).toBeGreaterThan(25);
    expect(Math.min(...days)).toBeCloseTo(12);
    expect(Math.max(...days)).toBeLessThan(16);
    expect(alertsOf(assessment).at(-1)?.client).toBe(ATTACKER);
  });

  test('is followed by updating its baseline, or through the capture if asked', async () => {
    const first = learn(await sceneOfFrames(shopFrames(shopRequests(1500))));
    const today = await sceneOfFrames(shopFrames(withNewPage(shopRequests(1500, 2))));
    expect(alertsOf(judge(today, {}, first))).toHaveLength(300);
    expect(alertsOf(judge(today, { selfUpdate: true }, first)).length).toBeLessThan(200);
    expect(alertsOf(judge(today, {}, learn(today, first)))).toHaveLength(0);
  });
});

test('shellcode stands out on a service that is not HTTP', async () => {
  const session = (src, time, file) =>
    tcpSession(
      { src, dst: SERVER, sport: 2000 + time, dport: 21, time },
      'TYPE I\r\n',
      '200\r\n',
      `RETR ${file}\r\n`,
      '226\r\n',
    );
  const usual = Array.from({ length: 300 }, (_, at) =>
    session(`10.0.1.${at % 9}`, 2 * at, `reports/week-${at % 50}.csv`),
  );
  const assessment = judge(
    await sceneOfFrames([
      ...usual.flat(),
      ...session(ATTACKER, 301, `${'\x90'.repeat(200)}\x31\xc0\x50\x68//sh`),
    ]),
  );
  expect(alertsOf(assessment)).toMatchObject([{ client: ATTACKER, part: 1 }]);
  expect(
    alertsOf(assessment)[0]
      .remarks.map(({ text }) => text)
      .join(),
  ).toMatch(/5-byte sequences.*byte 0x90|byte 0x90.*5-byte sequences/);
  expect(assessment.claims![0].bits).toBeGreaterThan(8);
});

describe('abstains, saying why,', () => {
  const reason = async (frames) =>
    (assess({ id: 'payload', scene: await sceneOfFrames(frames) }) as { abstains: string }).abstains;

  test('on encrypted content of an unknown protocol', async () => {
    const random = seededRandom(1);
    const noise = () => Array.from({ length: 200 }, () => Math.floor(random() * 256));
    const frames = Array.from({ length: 150 }, (_, time) =>
      tcpSession({ src: ATTACKER, dst: SERVER, sport: 2000 + time, dport: 7000, time }, noise()),
    );
    expect(await reason(frames.flat())).toMatch(/150 flows because their content is encrypted/);
  });

  test('on scarce content', async () => {
    expect(await reason(shopFrames(shopRequests(60)))).toMatch(
      /60 flows because their service has too few messages/,
    );
  });

  test('on content that the snap length cut', async () => {
    expect(await reason(pcap(shopFrames(shopRequests(150)), { snapLength: 96 }))).toMatch(/snap length/);
  });

  test('on browsing', async () => {
    expect(await reason(shopFrames(shopRequests(150), { src: '10.0.1.5', dst: '192.0.2.80' }))).toMatch(
      /outside the home networks/,
    );
  });
});
