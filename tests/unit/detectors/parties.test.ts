import { describe, expect, test } from 'vitest';
import { withExcused, type Habits } from '@engine/detect/kit/define';
import { tasks } from '@engine/detect/tasks';
import { ROLE } from '@engine/traffic/behaviours/roles';
import { buildScene } from '@engine/traffic/behaviours/scene';
import { EventsBuilder } from '@engine/traffic/events/event-tables';
import { textAt } from '@engine/traffic/text-dictionary';
import { WAY_NAMES } from '@shared/traffic/flow-fields';
import {
  amidBackground,
  analyse,
  findingsOn,
  host,
  LOOKUP,
  PC,
  series,
  STRANGER,
  UNANSWERED,
} from '../../support/behaviours';
import { EPOCH, sceneOf, trafficOf } from '../../support/traffic';

const PROXY = '10.0.0.80';
const partiesIn = ({ parties }) =>
  [...parties.of].map((party, flow) => `${textAt(parties.names, party)} by ${WAY_NAMES[parties.way[flow]]}`);
const inTurn = (...specs: object[]) => series(specs.length, 1, (at) => specs[at]);

describe('the party of a flow', () => {
  test('is the name that the client asked for, by whatever way', () => {
    const scene = sceneOf(
      inTurn(
        { name: 'www.example.com' },
        { dst: PROXY, dport: 3128, name: 'www.example.com', url: 'www.example.com:443' },
        { ...LOOKUP, name: 'a.b.example.co.uk' },
        { ...LOOKUP, name: 'www.nhs.uk' },
        { dst: '10.0.0.9', dport: 80, name: 'wiki.example.com', url: '/' },
        { name: STRANGER },
        {},
      ),
    );
    expect(partiesIn(scene)).toEqual([
      'www.example.com by name',
      'www.example.com by proxy',
      'example.co.uk by resolver',
      'www.nhs.uk by resolver',
      ' by address',
      ' by address',
      ' by address',
    ]);
  });

  test('is the name that its own client last looked up, where it sends none', () => {
    const other = '10.1.0.8';
    const traffic = trafficOf(
      inTurn({}, LOOKUP, { ...LOOKUP, src: other }, { dport: 9000 }, { src: other, dport: 9000 }),
    );
    const events = new EventsBuilder();
    for (const [flow, query] of [
      [1, 'one.example.com'],
      [2, 'two.example.net'],
    ] as const)
      events.add(
        'dns',
        { flow, file: 0, record: flow, time: EPOCH + 20 + flow },
        { query, answers: `edge.example.org ${STRANGER}` },
      );
    const found = partiesIn(buildScene({ ...traffic, events: events.finish() }, ['10.0.0.0/8']));
    expect([found[0], ...found.slice(3)]).toEqual([
      ' by address',
      'one.example.com by look-up',
      'two.example.net by look-up',
    ]);
  });

  test('is the domain, where the names under it keep changing', () => {
    expect(new Set(partiesIn(sceneOf(series(20, 9, (at) => ({ name: `n${at}.example.com` })))))).toEqual(
      new Set(['example.com by name']),
    );
  });

  test('is not blamed on the proxy that hands it on', () => {
    const name = 'www.example.com';
    const { census } = sceneOf(
      inTurn(
        { dst: PROXY, dport: 3128, name, url: `${name}:443` },
        { src: PROXY, name },
        { src: PROXY, name: 'own.example.net' },
      ),
    );
    expect([...census.role]).toEqual([ROLE.plain, ROLE.relay, ROLE.plain]);
  });
});

describe('a beacon is told by its party', () => {
  const name = 'cdn.example.net';
  const beacon = (spec: (at: number) => object) =>
    series(200, 0, (at, random) => ({ start: 17 * at + 4 * random(), name, ...spec(at) }));

  test.each([
    [
      'through a proxy',
      () => ({ dst: PROXY, dport: 3128, url: `${name}:443` }),
      /through the proxy 10.0.0.80/,
    ],
    ['on changing addresses', (at) => ({ dst: host(`${20 + (at % 90)}.7`, at) }), /at 200 addresses/],
    [
      'of which the sensor counted the answers only',
      () => ({ state: 'SHR', srcPackets: 0, srcBytes: 0, dstPackets: 5, dstBytes: 340 }),
      /at 203.0.113.9/,
    ],
  ])('%s', (_, spec, why) => {
    const [finding, ...others] = findingsOn(beacon(spec));
    expect(others).toEqual([]);
    expect(finding).toMatchObject({
      kind: 'beacon',
      flows: 200,
      title: expect.stringContaining(`calls ${name}`),
      why: expect.stringMatching(why),
    });
    expect(finding.severity).not.toBe('low');
  });

  test('that takes several domains at random', () => {
    const flows = series(300, 11, (_, random) => ({
      name: `example-${Math.floor(8 * random())}.net`,
      srcBytes: 777,
    }));
    expect(findingsOn(flows)).toMatchObject([
      { kind: 'beacon', flows: 300, title: expect.stringMatching(/calls 8 names every 11 s/) },
    ]);
  });
});

describe('a role must be earned', () => {
  test.each([53, 113, 853, 7680])('unanswered attempts on TCP port %i are no housekeeping', (dport) => {
    expect(findingsOn(series(170, 20, () => ({ ...UNANSWERED, dport })))).toMatchObject([
      { flows: 170, severity: 'medium' },
    ]);
  });

  test('connections without counted packets are still a flood', () => {
    const uncounted = {
      state: 'OTH',
      duration: 0,
      dport: 80,
      srcPackets: 0,
      dstPackets: 0,
      srcBytes: 0,
      dstBytes: 0,
      unsized: 1,
    };
    expect(
      findingsOn(series(5000, 0.004, (at) => ({ ...uncounted, sport: 50_000 + (at % 50) }))),
    ).toMatchObject([{ kind: 'flood', flows: 5000 }]);
  });

  test('late answers from one port are no scan', () => {
    const late = series(30, 90, (at) => ({
      ...UNANSWERED,
      proto: LOOKUP.proto,
      src: STRANGER,
      dst: PC,
      sport: 123,
      dport: 100 + 9 * at,
      srcBytes: 76,
    }));
    expect(findingsOn(late)).toEqual([]);
  });
});

test('a baseline explains a finding by the share of it that it holds, whichever behaviour came first', () => {
  const calls = (dst: string, from: number) =>
    series(60, 50, (at) => ({ ...UNANSWERED, dst, dport: 4444, start: from + 50 * at }));
  const [first, second] = [calls(STRANGER, 5), calls('198.51.100.3', 9)];
  const others = Object.keys(
    tasks.learn({ id: 'dead-address', scene: amidBackground([...first, ...second]) }) as Habits,
  );
  const bitsWith = (earlier, isBenign = true) => {
    const learned = tasks.learn({ id: 'dead-address', scene: amidBackground(earlier) }) as Habits;
    const model = isBenign ? withExcused(learned, [...Object.keys(learned), ...others]) : learned;
    return analyse(amidBackground([...first, ...second]), { models: { 'dead-address': model } }).outcomes[
      'dead-address'
    ].claims[0].bits;
  };
  expect(bitsWith(first)).toBeCloseTo(bitsWith(second), 3);
  expect(bitsWith([...first, ...second])).toBeCloseTo(0);
  expect(bitsWith(first)).toBeGreaterThan(4);
  // Until somebody has judged it benign, an alarm keeps all its bits.
  expect(bitsWith([...first, ...second], false)).toBeCloseTo(bitsWith([], false));
});

test('weak signs within seconds on one host are one high story', () => {
  const download = {
    dst: '198.51.100.4',
    start: 900,
    dport: 80,
    reply: 200,
    url: '/a.exe',
    name: 'files.example.org',
    dstBytes: 9e4,
  };
  const checkIn = { dst: '198.51.100.5', start: 895, dport: 7001 };
  const upload = { dst: '198.51.100.6', start: 910, srcBytes: 4e5, srcPackets: 300, dport: 7002 };
  for (const alone of [checkIn, upload])
    expect(findingsOn(inTurn(alone)).filter(({ severity }) => severity === 'high')).toEqual([]);
  const { listed, set } = analyse(amidBackground(inTurn(checkIn, download, upload)));
  expect(listed[0].severity).toBe('high');
  expect(set.stories.map(({ steps }) => steps.map(({ stage }) => stage))).toEqual([
    ['control', 'download', 'upload'],
  ]);
});
