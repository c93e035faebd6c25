import { describe, expect, test } from 'vitest';
import { tasks } from '@engine/detect/tasks';
import { buildScene } from '@engine/traffic/behaviours/scene';
import {
  amidBackground,
  analyse,
  background,
  host,
  LOOKUP,
  PC,
  REFUSED,
  series,
  STRANGER,
} from '../../support/behaviours';
import { sceneOf, trafficOf } from '../../support/traffic';
import { fires, silent } from './pairs';

const titles = (...args: Parameters<typeof analyse>) => analyse(...args).listed.map(({ title }) => title);

describe('services out of place', () => {
  const speaks = (service: string, dport: number) => series(2, 500, () => ({ service, dport }));
  fires('SSH on the port of HTTPS', speaks('ssh', 443), {
    kind: 'misplaced-service',
    severity: 'medium',
    title: /spoke SSH with 203.0.113.9 on TCP port 443/,
  });
  silent('SSH at home', speaks('ssh', 22));
  silent('a web server on a port of its own', speaks('http', 8080));
});

describe('new listeners', () => {
  const visit = (start: number, spec: object = {}) => ({
    src: '10.1.0.3',
    dst: PC,
    dport: 4444,
    start,
    ...spec,
  });
  fires(
    'a port that was closed and then answers',
    [visit(100, REFUSED), ...series(10, 0, (at) => visit(2500 + 7 * at * at))],
    {
      kind: 'new-listener',
      severity: 'medium',
      title: /^10.1.0.7 began to accept connections on TCP port 4444$/,
    },
  );
  silent('a port that was open from the start', [visit(30), visit(2500)]);
  silent('a service that restarts', [visit(2000, { ...REFUSED, dport: 80 }), visit(2030, { dport: 80 })]);
  silent('the data port that FTP agreed on', [visit(2490, { dport: 21 }), visit(2500)]);

  test('with a baseline, a common port is news if the host did not have it', () => {
    const model = tasks.learn({ id: 'listener', scene: amidBackground([visit(30, { dport: 80 })]) });
    const news = (dport: number) =>
      titles(amidBackground([visit(30, { dport })]), { models: { listener: model } }).filter((title) =>
        title.includes('accept'),
      );
    expect([news(80), news(22)]).toEqual([[], ['10.1.0.7 began to accept connections on TCP port 22']]);
  });
});

describe('breaks in a routine', () => {
  const polls = series(1800, 2, (at) => ({ src: '10.5.0.1', dst: host('10.5', 2 + (at % 3)), dport: 502 }));
  const visit = (count: number) =>
    series(count, 0, (_, random) => ({
      src: '10.5.0.9',
      dst: '10.5.0.2',
      start: 2000 + 200 * random(),
      srcPackets: 200,
      dstBytes: 9e4 * random(),
    }));
  const BREAK = '10.5.0.9 talked to 10.5.0.2, outside the usual routine';

  test('finds a visit to a controller, even one that makes up most of the flows', () => {
    expect(titles(sceneOf([...polls, ...visit(5)]))).toEqual([BREAK]);
    expect(titles(sceneOf([...polls.filter((_, at) => at % 10 === 0), ...visit(240)]))).toEqual([BREAK]);
  });

  test('finds a download by a device that only ever asks for the time, from changing servers', () => {
    const clock = series(300, 60, (at) => ({
      ...LOOKUP,
      dport: 123,
      dst: host('20.1', at % 3 ? at >> 4 : 999),
    }));
    const fetch = { src: PC, dst: STRANGER, dport: 80, start: 9000, dstPackets: 150, dstBytes: 2e5 };
    expect(titles(sceneOf([...clock, fetch]))).toEqual([
      `${PC} talked to ${STRANGER}, outside the usual routine`,
    ]);
  });

  test('is silent on the routine alone, and on the same visit among people', () => {
    expect(titles(sceneOf(polls))).toEqual([]);
    expect(titles(amidBackground(visit(5)))).not.toContain(BREAK);
  });
});

test("another sensor's alert marks the flow, whichever direction it names", () => {
  const traffic = trafficOf([...background(500), { src: PC, dst: STRANGER, sport: 50_000, start: 90 }]);
  const alerts = () => analyse(buildScene(traffic)).listed.filter(({ kind }) => kind === 'alert');
  expect(alerts()).toEqual([]);
  traffic.alerts = [{ src: STRANGER, dst: PC, sport: 443, dport: 50_000, signature: 'Odd certificate' }];
  expect(alerts()).toMatchObject([
    { flows: 1, subject: PC, title: expect.stringContaining('"Odd certificate"') },
  ]);
});
