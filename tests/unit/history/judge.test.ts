import { describe, expect, test } from 'vitest';
import { comparedDays, judgeDay } from '@engine/features/history/judge/judge';
import { programOf } from '@engine/features/history/summary/from-scene';
import { HEADING, type SummaryRow } from '@engine/features/history/summary/rows';
import { withVerdict } from '@engine/features/history/verdicts';
import { NEW_NETWORK } from '@shared/case/network';
import { dayOf, inside, officeDay, pc, row } from '../../support/summaries';

/** Judges the last of `count` office days, which have `plant`'s rows too. Fifteen days end on a Monday. */
async function judged(
  plant: (at: number) => SummaryRow[],
  {
    count = 15,
    settings = NEW_NETWORK,
    marks = (() => []) as (at: number) => never[],
    mostOutside = undefined as number | undefined,
  } = {},
) {
  const days = Array.from({ length: count }, (_, at) => dayOf(at));
  const read = async (day: string) => {
    const at = days.indexOf(day);
    const summary = officeDay(at);
    return { ...summary, rows: [...summary.rows, ...plant(at)], marks: marks(at) };
  };
  const { judgement } = await judgeDay(days, read, settings, undefined, mostOutside);
  const alarms = judgement.findings.filter(({ severity }) => severity !== 'low').map(({ title }) => title);
  const changed = (kind: string) =>
    judgement.changes.filter((change) => change.kind === kind).map(({ title }) => title);
  return { ...judgement, alarms, changed };
}

const beacon = () => [
  row(pc(1), 'c.odd.example', { flows: 900, period: 95, jitter: 0.25, sent: 5e5, received: 4e5 }),
];
const upload = (sent: number) => row(pc(2), 'drop.example', { sent, received: sent / 50 });
const vain = (service: number, tried: string[], client = pc(3)) =>
  row(client, '', {
    direction: HEADING.internal,
    server: '',
    service,
    tried,
    behaviours: tried.length,
    flows: tried.length,
    served: 0,
    failed: tried.length,
  });

test('an ordinary office has no finding, and nothing in it has grown', async () => {
  const { findings, changed } = await judged(() => []);
  expect([findings, changed('grown')]).toEqual([[], []]);
});

describe('an alarm that every day has', () => {
  test('stays listed, as still running', async () => {
    const { findings, changed } = await judged(beacon);
    expect(findings).toMatchObject([{ severity: 'high', first: dayOf(0), isNews: false }]);
    expect(changed('running')[0]).toMatch(/^Still running since 1 Jan 2024: 10.0.1.1 calls c.odd.example/);
  });

  test('is news on its first day, and said to be gone when it stops', async () => {
    expect((await judged((at) => (at === 14 ? beacon() : []))).findings[0].isNews).toBe(true);
    expect((await judged((at) => (at < 14 ? beacon() : []))).changed('gone').join()).toContain(
      'No longer seen: 10.0.1.1 calls',
    );
  });

  test('goes once it is judged benign, which does not excuse an upload on the same channel', async () => {
    const settings = withVerdict(NEW_NETWORK, (await judged(beacon)).findings[0], 'benign');
    expect(await judged(beacon, { settings })).toMatchObject({
      findings: [],
      benign: [{ verdict: 'benign' }],
    });
    const leaking = await judged((at) => beacon().map((own) => (at === 14 ? { ...own, sent: 9e8 } : own)), {
      settings,
    });
    expect(leaking.alarms).toEqual(['10.0.1.1 sent 900 MB to c.odd.example']);
  });

  test('can be suppressed by its domain', async () => {
    const suppressions = [{ id: '1', kind: 'domain' as const, value: 'odd.example', reason: '' }];
    expect(await judged(beacon, { settings: { ...NEW_NETWORK, suppressions } })).toMatchObject({
      findings: [],
      suppressed: 1,
    });
  });

  test('as an attack, makes its party neither new each day nor usual for others', async () => {
    const settings = withVerdict(NEW_NETWORK, (await judged(beacon)).findings[0], 'attack');
    const { changed, alarms } = await judged(
      (at) => [...beacon(), ...(at === 14 ? [{ ...upload(6e7), party: 'c.odd.example' }] : [])],
      { settings },
    );
    expect(changed('new').join()).not.toContain('odd.example');
    expect(alarms).toContainEqual(expect.stringContaining('10.0.1.2 sent 60 MB to c.odd.example'));
  });

  test('stays listed as an attack after it has lost its rhythm', async () => {
    const settings = withVerdict(NEW_NETWORK, (await judged(beacon)).findings[0], 'attack');
    const { findings } = await judged((at) => [row(pc(1), 'c.odd.example', { flows: 9 + at })], { settings });
    expect(findings).toMatchObject([{ severity: 'high', verdict: 'attack', first: dayOf(0) }]);
  });
});

test('the scanning that every day has is explained', async () => {
  const probes = row('', '', {
    direction: HEADING.inbound,
    server: '',
    flows: 5000,
    served: 0,
    failed: 5000,
  });
  expect(await judged(() => [probes])).toMatchObject({
    findings: [],
    explained: [{ kind: 'background-scan' }],
  });
});

describe('what only weeks show', () => {
  test('a first upload to a new party, also on the day after', async () => {
    expect((await judged((at) => (at === 14 ? [upload(6e6)] : []))).alarms).toEqual([
      '10.0.1.2 sent 6 MB to drop.example, which is new to this network',
    ]);
    expect((await judged((at) => (at >= 13 ? [upload(6e6)] : []))).changed('running')).toHaveLength(1);
  });

  test('a slow leak', async () => {
    expect((await judged((at) => (at > 3 ? [upload(6e5)] : []))).alarms).toEqual([
      expect.stringMatching(/has sent .* to drop.example over 11 days/),
    ]);
  });

  test('a call a day, but not a daily visit', async () => {
    const call = (at: number) => [
      row(pc(4), 'once.example', { flows: 1, first: 7200 + 9 * (at % 3), sent: 900, received: 700 }),
    ];
    expect((await judged(call)).alarms).toEqual(['10.0.1.4 calls once.example once a day']);
    const visit = (at: number) => [
      row(pc(4), 'once.example', { flows: 2, first: (at * at * 31_337) % 80_000, sent: 900 * (1 + at) }),
    ];
    expect((await judged(visit)).findings).toEqual([]);
  });

  test('a sweep of hosts or of ports, but not the same dead servers each day', async () => {
    const hosts = (from: number) => [1, 2].map((step) => `10.0.9.${from + step}`);
    expect((await judged((at) => [vain(3389, hosts(2 * at))])).alarms).toEqual([
      '10.0.1.3 has tried 30 hosts on TCP port 3389, about 2 a day',
    ]);
    expect((await judged((at) => [1, 2].map((step) => vain(2 * at + step, ['10.0.0.5'])))).alarms).toEqual([
      '10.0.1.3 has tried 30 ports of 10.0.0.5, about 2 a day',
    ]);
    expect((await judged(() => [vain(3389, [0, 2, 4, 6, 8, 10].flatMap(hosts))])).findings).toEqual([]);
  });

  test('a host that drifts from its peers, but not a change that they share', async () => {
    const takesUp = (host: number, at: number) =>
      [22, 1433, 3389, 5985, 389]
        .filter((_, step) => at > 5 + step)
        .map((port) => inside(pc(host), '10.0.0.9', port));
    expect((await judged((at) => takesUp(5, at))).alarms).toEqual([
      '10.0.1.5 is drifting away from the other PCs that browse',
    ]);
    expect((await judged((at) => [5, 6, 7, 8].flatMap((host) => takesUp(host, at)))).findings).toEqual([]);
  });
});

describe('changes', () => {
  const isWeekend = (at: number) => at % 7 >= 5;
  const backup = (sent: number) =>
    [0, 1, 2, 3, 4].map((host) => row(pc(host), 'backup.example', { sent: host === 0 ? sent : 1e6 }));

  test('what weekdays alone have is gone on a Monday, and not on a Sunday', async () => {
    const agent = (at: number) =>
      isWeekend(at) || at >= 14
        ? []
        : [0, 1, 2, 3].map((host) => row(pc(host), 'agent.example', { flows: 50 }));
    expect((await judged(agent)).changed('gone')[0]).toMatch(
      /^agent.example .* is gone: until 12 Jan 2024 it had 200 flows a day from 4 hosts/,
    );
    expect((await judged(agent, { count: 14 })).changed('gone').join()).not.toContain('agent');
  });

  test('a large backup has grown on a Monday, and not on a weekend that always has it', async () => {
    const weekly = (at: number) => backup(isWeekend(at) || at === 14 ? 2e7 : 1e6);
    expect((await judged(weekly)).changed('grown')[0]).toMatch(
      /^10.0.1.0 sent 20 MB, 20 times its usual 1 MB, with backup.example/,
    );
    expect((await judged(weekly, { count: 14 })).changed('grown')).toEqual([]);
  });

  test('hosts, services, visitors and accounts can be new', async () => {
    const visit = row('192.0.2.7', '10.0.0.5', { direction: HEADING.inbound, service: 22 });
    const marks = (at: number) =>
      [{ thing: 'account', name: at === 14 ? 'eve' : 'ann', host: pc(1), uses: 3 }] as never[];
    const { changes } = await judged(
      (at) => (at === 14 ? [visit, inside('10.0.7.7', '10.0.0.5', 445)] : []),
      { marks },
    );
    expect(
      changes
        .filter(({ about }) => about !== 'party')
        .map(({ kind, filter }) => `${kind} ${filter}`)
        .sort(),
    ).toEqual([
      'gone account = "ann"',
      'new account = "eve"',
      'new dst = 10.0.0.5 and proto = tcp and dport = 22',
      'new host = 10.0.7.7',
      'new src = 192.0.2.7',
    ]);
  });
});

test('a port that was only probed is no new service', async () => {
  const knocks = (service: number, more: Partial<SummaryRow>) =>
    row('', pc(1), { direction: HEADING.inbound, service, ...more });
  const { changed } = await judged((at) =>
    at < 14
      ? []
      : [
          knocks(445, { flows: 9, served: 3, failed: 6 }),
          knocks(23, { sent: 0, received: 0 }),
          knocks(80, {}),
        ],
  );
  expect(changed('new').filter((title) => title.includes('service'))).toEqual([
    expect.stringMatching(/^TCP port 80 /),
  ]);
});

test('with more parties than are followed, the largest are, and none of the rest is new or gone', async () => {
  const passers = (at: number) =>
    Array.from({ length: 300 }, (_, n) => row(pc(n % 12), `passer-${at}-${n}.example`, { received: 1e6 }));
  const steady = (party: string, received: number) => row(pc(3), party, { flows: 90, received });
  const { changed, caveats, changeCounts, findings } = await judged(
    (at) => [
      ...passers(at),
      ...beacon(),
      steady('shrunk.example', at < 14 ? 9e6 : 1),
      steady('swollen.example', at < 14 ? 1 : 9e6),
      steady(at < 14 ? 'retired.example' : 'fresh.example', 9e6),
    ],
    { mostOutside: 100 },
  );
  expect(changed('gone')).toEqual([expect.stringMatching(/^retired.example/)]);
  expect(changed('new').filter((title) => !title.startsWith('passer'))).toEqual([
    expect.stringMatching(/^fresh.example/),
  ]);
  expect(changeCounts.new).toBeLessThan(100);
  expect(findings[0]).toMatchObject({ kind: 'beacon', first: dayOf(0) });
  expect(caveats.join()).toContain('smallest parties and visitors were not compared');
});

test('old days do not vote', () => {
  const all = Array.from({ length: 60 }, (_, at) => dayOf(at));
  expect(comparedDays(all, dayOf(50))).toEqual(all.slice(22, 51));
  expect(comparedDays([dayOf(0), dayOf(300)], dayOf(300))).toEqual([dayOf(300)]);
});

test('a program is known without its version', () => {
  const agents = [
    'curl/8.4.0',
    'Mozilla/5.0 (X11) Gecko/20100101 Firefox/120.0',
    'SSH-2.0-OpenSSH_9.6',
    '=key',
  ];
  expect(agents.map(programOf)).toEqual(['curl', 'Firefox', 'OpenSSH', '']);
});
