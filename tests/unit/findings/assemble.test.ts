import { describe, expect, test } from 'vitest';
import { withExcused, type Habits } from '@engine/detect/kit/define';
import { tasks } from '@engine/detect/tasks';
import { combineBits, listFindings, NOTHING_SUPPRESSED } from '@shared/findings/ranking';
import { countedReasons } from '@shared/findings/reasons';
import { ABSENT, UDP } from '@shared/network/protocols';
import {
  amidBackground,
  analyse,
  background,
  findingsOn,
  host,
  PC,
  series,
  STRANGER,
  UNANSWERED,
} from '../../support/behaviours';
import { sceneOf } from '../../support/traffic';

const beacon = (count = 110, spec: object = {}) =>
  series(count, 3300 / count, () => ({ dport: 4444, ...spec }));
const scan = (count = 250, spec: object = {}) =>
  series(count, 0.1, (at) => ({
    ...UNANSWERED,
    dst: host('10.2', at),
    dport: 23,
    start: 3000 + at / 10,
    ...spec,
  }));
const download = [
  { src: PC, dst: '198.51.100.4', start: 5, dport: 80, reply: 200, url: '/a.exe', dstBytes: 9e4 },
];
const aboutTheSite = ({ listed }) => listed.filter(({ kind }) => kind !== 'background-scan');

describe('merging', () => {
  test('one behaviour that two detectors see is one finding, and its bits count once', () => {
    const [finding, ...others] = findingsOn(beacon(110, UNANSWERED));
    expect(others).toEqual([]);
    expect(finding.evidence.map(({ detector }) => detector).sort()).toEqual([
      'beacon',
      'dead-address',
      'profile',
    ]);
    expect(finding.bits).toBe(Math.max(...finding.evidence.map(({ bits }) => bits)));
    const texts = countedReasons(finding.evidence).map(({ text }) => text);
    expect(new Set(texts).size).toBe(texts.length);
  });

  test('evidence of different families adds up', () => {
    const of = (family: string, bits: number) => ({
      detector: family,
      family,
      bits,
      score: bits,
      reasons: [],
    });
    expect(combineBits([of('contacts', 12), of('contacts', 9), of('outlier', 3)])).toBe(15);
  });

  test('with all detectors, no flow and no key is listed twice, and the reasons add up to the bits', () => {
    const { set, findingOfFlow, flowScores, listed } = analyse(
      amidBackground([...beacon(), ...scan(), ...download]),
      { all: true },
    );
    const held = set.findings.map((_, index) => findingOfFlow.filter((place) => place === index).length);
    expect(held).toEqual(set.findings.map(({ flows }) => flows));
    expect(new Set(set.findings.map(({ key }) => key)).size).toBe(set.findings.length);
    expect(flowScores.every(Number.isFinite)).toBe(true);
    expect(
      listed
        .slice(0, 3)
        .map(({ kind }) => kind)
        .sort(),
    ).toEqual(['beacon', 'download', 'scan']);
    for (const { bits, reasons } of listed.flatMap(({ evidence }) => evidence)) {
      expect(reasons.reduce((total, reason) => total + reason.bits, 0)).toBeCloseTo(bits, 3);
    }
  });
});

test('a key outlives other traffic, another rank and another leading detector', () => {
  const [first] = findingsOn(beacon());
  const others = findingsOn([...scan(900), ...beacon(60, UNANSWERED)], background(900, 5));
  expect(others.map(({ kind, key }) => [kind, key === first.key])).toEqual([
    ['scan', false],
    ['dead-address', true],
  ]);
});

test('a drawing includes the hosts that never fail, and is left out where there is too little to compare', () => {
  const { counts, edges, value } = findingsOn(scan())[0].comparison!;
  expect([edges[0], value]).toEqual([1, 250]);
  expect(counts[0]).toBeGreaterThan(40);
  expect(findingsOn(scan(), [])[0].comparison).toBeNull();
});

describe('severity', () => {
  test('grows with the evidence', () => {
    expect([5, 40, 400].map((count) => findingsOn(scan(count))[0].severity)).toEqual([
      'low',
      'medium',
      'high',
    ]);
    expect([14, 110].map((count) => findingsOn(beacon(count))[0].severity)).toEqual(['medium', 'high']);
  });

  test('stays low for a scan from outside until something answers', () => {
    const probes = scan(2000, { src: STRANGER });
    const answer = { ...probes[700], state: 'RSTO', srcPackets: 2, dstPackets: 1, dstBytes: 44 };
    expect([probes, probes.with(700, answer)].map((flows) => findingsOn(flows)[0].severity)).toEqual([
      'low',
      'medium',
    ]);
  });
});

describe('thresholds', () => {
  test("a detector's slider takes away its evidence, and the overall one the finding", () => {
    const { set } = analyse(amidBackground(beacon()));
    const kinds = (thresholds) =>
      listFindings(set, { detectors: {}, ...thresholds }, NOTHING_SUPPRESSED).map(
        ({ finding }) => finding.kind,
      );
    expect(kinds({ overall: 18 })).toEqual(['beacon']);
    expect(kinds({ overall: 18, detectors: { beacon: 99, profile: 99 } })).toEqual([]);
    expect(kinds({ overall: 99 })).toEqual([]);
  });

  test('a finding is listed on its own evidence, however many hosts share its trouble', () => {
    const many = (calls: number) =>
      Array.from({ length: 14 }, (_, at) =>
        beacon(calls + 2 * at, { src: host('10.4', at), dst: `${20 + at}.1.1.1`, dport: 4000 + at }),
      ).flat();
    expect(findingsOn(many(15))).toHaveLength(14);
    expect(findingsOn(many(300))).toHaveLength(14);
  });

  const judgedBenign = (id, scene) => {
    const habits = tasks.learn({ id, scene }) as Habits;
    return withExcused(habits, Object.keys(habits));
  };

  test('an alarm that the baseline shows too is still running, until it is judged benign', () => {
    const scene = amidBackground(beacon());
    const listedWith = (learn) =>
      aboutTheSite(
        analyse(scene, {
          models: Object.fromEntries(
            ['beacon', 'channel', 'profile', 'scan'].map((id) => [id, learn(id, scene)]),
          ),
        }),
      );
    expect(listedWith((id) => tasks.learn({ id, scene }))).toMatchObject([
      { severity: 'high', inBaseline: 'running' },
    ]);
    expect(listedWith(judgedBenign)).toEqual([]);
  });

  test('and then still holds its flows, so that they do not come back as outliers', () => {
    const scene = amidBackground(beacon());
    const model = judgedBenign('beacon', scene);
    const { claims } = tasks.score({ id: 'beacon', scene, model }).outcome;
    expect(claims.find(({ flows }) => flows.length === 110).bits).toBeCloseTo(0);
  });
});

describe('stories', () => {
  const stories = (flows) =>
    analyse(amidBackground(flows)).set.stories.map(({ host, steps }) => [
      host,
      ...steps.map(({ stage }) => stage),
    ]);

  test("tell one host's stages in order of time", () => {
    expect(stories([...scan(), ...beacon(), ...download])).toEqual([
      [PC, 'download', 'control', 'outbound-scan'],
    ]);
  });

  test('need two stages on the same host', () => {
    expect(stories(beacon())).toEqual([]);
    expect(stories([...beacon(), ...scan(250, { src: '10.1.0.8' })])).toEqual([]);
  });

  test('count neither being scanned nor a doubtful timer', () => {
    const scanned = series(900, 0.1, (at) => ({
      ...UNANSWERED,
      src: '198.51.100.9',
      dst: PC,
      dport: 1 + at,
    }));
    expect(stories([...beacon(), ...scanned])).toEqual([]);
    expect(stories([...scan(), ...beacon(40, { dport: 443 })])).toEqual([]);
  });
});

describe('quiet traffic', () => {
  test('raises no more alarms in a large capture than in a small one', () => {
    const [small, large] = [1500, 20_000].map(
      (count) => analyse(sceneOf(background(count)), { all: true }).listed,
    );
    const alarms = (listed) => listed.filter(({ severity }) => severity !== 'low');
    expect([alarms(small), alarms(large)]).toEqual([[], []]);
    expect(Math.max(small.length, large.length)).toBeLessThanOrEqual(6);
  });

  const usual = [
    ...background(),
    ...series(1, 0, () => ({
      proto: UDP,
      dport: 3478,
      duration: 3000,
      srcPackets: 2e6,
      dstPackets: 2e6,
      srcBytes: 1e9,
      dstBytes: 1e9,
    })),
  ];
  const asSixes = (address: string) => {
    const [a, b, c, d] = address.split('.');
    return `${a === '10' ? 'fd00' : a === '239' ? 'ff02' : `2a00:${a}`}:${b}:${c}::${d}`;
  };

  test.each([
    ['without states', () => ({ state: '' })],
    ['without ports', () => ({ sport: ABSENT, dport: ABSENT })],
    ['in one direction', () => ({ state: '', dstPackets: 0, dstBytes: 0 })],
    ['over IPv6', ({ src, dst }) => ({ src: asSixes(src), dst: asSixes(dst) })],
  ])('stays quiet %s, and a scan still leads', (_, change) => {
    const run = (flows) =>
      analyse(
        sceneOf(
          flows.map((flow) => ({ ...flow, ...change(flow) })),
          ['10.0.0.0/8', 'fd00::/8'],
        ),
      ).listed;
    expect(run(usual).filter(({ severity }) => severity === 'high')).toEqual([]);
    expect(run([...usual, ...scan()])[0]).toMatchObject({ kind: 'scan', severity: 'high' });
  });
});

test('an address that ends in 255 is a host like any other once it sends', () => {
  expect(findingsOn(beacon(110, { src: '10.1.0.255' }))).toMatchObject([{ kind: 'beacon' }]);
});
