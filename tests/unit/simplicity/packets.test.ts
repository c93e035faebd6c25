import { serialize } from 'node:v8';
import { beforeAll, expect, test } from 'vitest';
import { describeEvent } from '@engine/features/simplicity/describe-event';
import { buildScene } from '@engine/traffic/behaviours/scene';
import { bitsOf } from '@shared/methods/simplicity';
import { dnsMessages, readCapture, tcpSession, udpExchange } from '../../support/captures';
import { learn, score } from './scenes';

let scene;
beforeAll(async () => {
  const lookUps = Array.from({ length: 20 }, (_, host) =>
    udpExchange(
      { src: `10.0.0.${host + 1}`, dst: '10.0.0.53', dport: 53, time: host },
      ...dnsMessages('intranet.example', '10.0.0.80'),
    ),
  );
  const login = [
    '',
    '220 FTP ready\r\n',
    'USER alice\r\n',
    '331 Go on\r\n',
    'PASS swordfish\r\n',
    '230 In\r\n',
  ];
  const frames = [
    ...lookUps.flat(),
    ...tcpSession({ src: '10.0.0.1', dst: '10.0.0.21', dport: 21, time: 30 }, ...login),
    ...tcpSession(
      { src: '10.0.0.1', dst: '10.0.0.80', dport: 80, time: 40 },
      'GET /?key=swordfish HTTP/1.1\r\nHost: a\r\n\r\n',
      'HTTP/1.1 200 OK\r\n\r\n',
    ),
  ];
  scene = buildScene(await readCapture(frames));
});

function everyEvent() {
  const { detail } = score(scene);
  return Array.from(detail.bits, (_, event) => describeEvent(scene.traffic, detail, event));
}

test('each packet is an event, with a Protocol and an Info as a packet list has them', () => {
  const events = everyEvent();
  expect(events).toHaveLength(scene.traffic.packetCount);
  expect(events.map(({ context, source, info }) => `${context.label} ${source} ${info}`)).toEqual(
    expect.arrayContaining([
      'dns 10.0.0.7 Standard query intranet.example',
      'dns 10.0.0.53 Standard query response',
      'tcp 10.0.0.21 [SYN, ACK]',
      'ftp 10.0.0.1 Request: USER alice',
      'http 10.0.0.1 Request /?key=swordfish',
    ]),
  );
});

test('a flow scores as its most unexpected packet, whose terms add up', () => {
  const [events, { flowScores }] = [everyEvent(), score(scene)];
  for (const { terms, bits } of events) expect(terms.map(bitsOf).reduce((a, b) => a + b)).toBe(bits);
  const highest = (flow) =>
    Math.max(...events.filter((event) => event.flow === flow).map(({ bits }) => bits));
  expect([...flowScores]).toEqual([...flowScores.keys()].map(highest));
});

test('a saved model quotes nothing that was sent', () => {
  const saved = serialize(learn(scene)).toString('latin1');
  expect(saved).toContain('Standard query');
  expect(saved).not.toMatch(/swordfish|alice|intranet/);
});
