import { describe, expect, test } from 'vitest';
import { findingsApi } from '@engine/features/findings/handlers';
import { WRITERS } from '@engine/features/report/make-report';
import { deskOf, withWork } from '../../support/analysis';
import { between, onLink, trafficWith } from '../../support/happenings';
import { analysisWith, note, reportOf } from './fixtures';

const [PC, DC, DROPPER, THIEF, MAIL] = ['10.0.0.5', '10.0.0.9', '203.0.113.9', '198.51.100.4', '192.0.2.25'];
const HASH = 'ab'.repeat(32);
const SHELL = 'WindowsPowerShell/5.1';

const traffic = trafficWith([
  onLink(0, {
    protocol: 'dhcp',
    action: 'ack',
    address: PC,
    mac: '02:00:00:aa:bb:cc',
    host_name: 'DESKTOP-9X',
  }),
  between(
    PC,
    DC,
    1,
    'login',
    { protocol: 'kerberos', request: 'AS', account: 'rwalters', result: 'success' },
    88,
  ),
  {
    ...between(PC, DROPPER, 100, 'http', {
      method: 'GET',
      host: 'drop.example',
      uri: "/o'k.ps1?id=7",
      user_agent: SHELL,
    }),
    flow: { src: PC, dst: DROPPER, dport: 80, name: 'drop.example' },
  },
  between(
    PC,
    DROPPER,
    101,
    'file',
    { name: 'a.exe', type: 'program', size: 9000, sha256: HASH, complete: true },
    80,
  ),
  { at: 110, flow: { src: PC, dst: THIEF, dport: 12432, srcBytes: 558_000 } },
  { at: 500, flow: { src: '10.0.0.6', dst: MAIL, dport: 587 } },
]);
const finding = (flows, rest) => ({ flows, subject: PC, severity: 'high', ...rest });
const detected = analysisWith(traffic, {
  upload: finding([3], { bits: 30 }),
  download: finding([1, 2], { kind: 'download' }),
  faint: finding([4], { bits: 2, severity: 'low', subject: '10.0.0.6' }),
});
const own = {
  id: 'mine',
  title: 'Mail to a stranger',
  severity: 'medium',
  filter: `dst = ${MAIL} or dst = ${THIEF}`,
};
const titles = ({ listed }) => listed.map(({ finding }) => `${finding.title}: ${finding.severity}`);

describe('the findings', () => {
  test('take the analyst’s titles and severities, and a note changes none', async () => {
    const changed = note('finding', 'upload', { name: 'Theft', severity: 'low' });
    const analysis = await withWork(detected, { annotations: [changed] });
    expect(titles(analysis)).toEqual(['download: high', 'Theft: low']);
    expect([...(await analysis.store.select('severity = low'))]).toEqual([3]);
    const noted = await withWork(analysis, { annotations: [{ ...changed, note: 'typed' }] });
    expect(noted.findings).toBe(analysis.findings);
    expect((await withWork(noted, { annotations: [] })).findings).toBe(detected.findings);
  });

  test('hold one that was judged an attack at any threshold', async () => {
    const work = {
      thresholds: { overall: 99, detectors: {} },
      annotations: [note('finding', 'faint', { verdict: 'attack' })],
    };
    expect(titles(await withWork(detected, work))).toEqual(['faint: low']);
  });

  test('begin with the analyst’s own, which takes no flow from another', async () => {
    const analysis = await withWork(detected, { ownFindings: [own] });
    expect(titles(analysis)).toEqual(['Mail to a stranger: medium', 'upload: high', 'download: high']);
    const select = async (filter) => [...(await analysis.store.select(filter))];
    expect([await select('finding = "mine"'), await select('finding = "upload"')]).toEqual([[3, 4], [3]]);
    expect([...analysis.ranks]).toEqual([0, 3, 3, 1, 1]);
    const { perFinding } = await findingsApi(deskOf(analysis) as never).matchFindings('dport = 587');
    expect([...perFinding]).toEqual([0, 0, 1, 1]);
  });

  test('keep one whose filter no longer works, and say so', async () => {
    const { listed } = await withWork(detected, { ownFindings: [{ ...own, filter: 'set = "gone"' }] });
    expect(listed[0].finding).toMatchObject({ flows: 0, why: 'Its filter matches no flow in these files.' });
  });

  test('can be made of ARP messages, which are no flow', async () => {
    const claim = (at) =>
      onLink(at, { protocol: 'arp', action: 'answer', address: '10.0.0.1', mac: '02:00:00:00:00:66' });
    const analysis = analysisWith(
      trafficWith([claim(5), claim(9), { at: 20, flow: { src: PC, dst: MAIL } }]),
    );
    const { report } = await reportOf(analysis, {
      ownFindings: [{ ...own, filter: 'link.mac = "02:00:00:00:00:66"' }],
    });
    const [{ why, span }] = report.findings;
    expect([why.includes('2 messages'), span!.end - span!.start, report.hosts[0].address]).toEqual([
      true,
      4,
      '10.0.0.1',
    ]);
  });

  test('are made from a filter that no slider can change', async () => {
    const api = findingsApi(deskOf(detected) as never);
    expect((await api.flowsForFinding('http.uri contains "ps1"')).lasting).toBe('http.uri contains "ps1"');
    const { lasting } = await api.flowsForFinding('flagged and dport = 80');
    expect(lasting).not.toContain('flagged');
    expect([...(await detected.store.select(lasting))]).toEqual([1, 2]);
  });
});

describe('the report', () => {
  test('names the machine, its user, what it fetched and what left, with no note written', async () => {
    const { report } = await reportOf(detected);
    expect(report.conclusion).toContain(
      `DESKTOP-9X (${PC}), hardware address 02:00:00:aa:bb:cc, used by rwalters`,
    );
    const [download, upload] = report.incidents[0].steps;
    expect(download.particulars.slice(0, 2)).toEqual([
      `GET http://drop.example/o'k.ps1?id=[masked] by “${SHELL}”`,
      `Fetched “a.exe” (program, 9 kB), SHA-256 ${HASH}`,
    ]);
    expect(upload.particulars[0]).toContain(`${PC} sent 558 kB to ${THIEF} on TCP port 12432`);
    expect(report.indicators.map(({ value }) => value)).toEqual([
      'drop.example',
      "http://drop.example/o'k.ps1",
      THIEF,
      DROPPER,
      HASH,
    ]);
  });

  test('tells what a host fetched just before, though that is no finding', async () => {
    const { report } = await reportOf(analysisWith(traffic, { upload: finding([3], {}) }));
    expect(report.incidents[0].steps[0].before[0]).toContain(SHELL);
    expect(report.indicators.map(({ value }) => value)).toEqual([THIEF]);
  });

  test('follows a verdict on a host where nothing stood out', async () => {
    const annotations = [note('host', MAIL, { verdict: 'attack', filter: `host = ${MAIL}` })];
    const { report, everything } = await reportOf(analysisWith(traffic), { annotations });
    expect(report.conclusion).toBe('The analyst judged 1 host an attack. The affected host is 10.0.0.6.');
    expect(report.indicators).toMatchObject([{ value: MAIL, confirmed: true }]);
    expect(everything).not.toMatch(/nothing.*stands out/i);
  });

  test('leaves out what was judged benign, and gives no all-clear after a failure', async () => {
    const annotations = ['upload', 'download'].map((key) => note('finding', key, { verdict: 'benign' }));
    expect((await reportOf(detected, { annotations })).report).toMatchObject({
      conclusion: 'The analyst judged all that stands out benign.',
      hosts: [],
      incidents: [],
      indicators: [],
    });
    const failed = await reportOf({ ...analysisWith(traffic), failures: ['payload'] });
    expect(failed.report.conclusion).toContain('clears nothing');
  });

  test('says what a suppressed detector hides, which is never the analyst’s own', async () => {
    const suppressions = [
      { id: '1', kind: 'detector', value: 'lof', reason: '' },
      { id: '2', kind: 'network', value: '10.0.0.0/8', reason: '' },
    ];
    const { report } = await reportOf(await withWork(detected, { ownFindings: [own] }), { suppressions });
    expect(report.findings.map(({ title }) => title)).toEqual([own.title]);
    expect(report.caveats).toEqual([
      expect.stringContaining('keep 2 findings out of this report, 2 of high severity'),
    ]);
  });

  test('tells an incident in the analyst’s order, and each finding once', async () => {
    const incidents = [{ id: '1', title: 'Stealer', findings: ['mine', 'gone', 'download'] }];
    const { report } = await reportOf(detected, { incidents, ownFindings: [own] });
    expect(report.incidents.map(({ title, steps }) => [title, ...steps.map((step) => step.title)])).toEqual([
      ['Stealer', 'Mail to a stranger', 'download'],
      ['Apart from that', 'upload'],
    ]);
  });

  test('lists every one of many infected hosts', async () => {
    const calls = Array.from({ length: 20 }, (_, at) => ({
      at,
      flow: { src: `10.0.1.${at + 1}`, dst: THIEF },
    }));
    const { report } = await reportOf(
      analysisWith(trafficWith(calls), { a: finding([...calls.keys()], { subject: THIEF }) }),
    );
    expect(report.hosts).toHaveLength(20);
    expect(report.incidents[0].steps[0].particulars).toEqual([
      expect.stringMatching(/^20 hosts sent .* to 198.51.100.4/),
    ]);
  });

  test('draws thousands of home networks in a few squares', async () => {
    const bases = Array.from({ length: 5000 }, (_, at) => `${20 + (at % 100)}.${Math.floor(at / 100)}.0`);
    const wide = trafficWith(bases.map((base, at) => ({ at, flow: { src: `${base}.1`, dst: MAIL } })));
    const { report } = await reportOf(
      analysisWith(
        wide,
        {},
        bases.map((base) => `${base}.0/24`),
      ),
    );
    const { blocks, cells } = report.ipSpace!.sides[1];
    expect([blocks.length, cells.length]).toEqual([25, 5000]);
  });

  test('does not offer the targets of an inside host as indicators', async () => {
    const scan = analysisWith(traffic, { scan: finding([1, 3], { stage: 'outbound-scan' }) });
    expect((await reportOf(scan)).report.indicators).toEqual([]);
  });
});

describe('indicators', () => {
  const judged = { annotations: [note('finding', 'download', { verdict: 'attack' })] };

  test('as CSV carry their status and technique', async () => {
    const lines = WRITERS.indicators((await reportOf(detected, judged)).report).split('\n');
    expect(lines[1]).toMatch(
      /^domain,drop\.example,attack,20[\d:T.-]+Z,20[\d:T.-]+Z,Asked for at 203\.0\.113\.9,2,T1105$/,
    );
    expect(lines[5]).toMatch(/^ipv4,198\.51\.100\.4,unconfirmed,/);
  });

  test('as STIX 2.1 have the required properties, sound patterns and no loose reference', async () => {
    const { objects } = JSON.parse(WRITERS.stix((await reportOf(detected, judged)).report));
    const time = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
    for (const { type, id, spec_version, created, modified } of objects) {
      expect(id).toMatch(
        new RegExp(`^${type}--[\\da-f]{8}-[\\da-f]{4}-4[\\da-f]{3}-[89ab][\\da-f]{3}-[\\da-f]{12}$`),
      );
      expect([spec_version, created, modified]).toEqual(['2.1', expect.stringMatching(time), created]);
    }
    const ofType = (wanted) => objects.filter(({ type }) => type === wanted);
    expect(
      ofType('indicator').map(({ pattern, indicator_types }) => `${pattern} ${indicator_types}`),
    ).toEqual([
      "[domain-name:value = 'drop.example'] malicious-activity",
      "[url:value = 'http://drop.example/o\\'k.ps1'] malicious-activity",
      `[ipv4-addr:value = '${DROPPER}'] malicious-activity`,
      `[file:hashes.'SHA-256' = '${HASH}'] malicious-activity`,
      `[ipv4-addr:value = '${THIEF}'] anomalous-activity`,
    ]);
    expect(ofType('indicator')[0]).toMatchObject({
      pattern_type: 'stix',
      valid_from: expect.stringMatching(time),
    });
    const [technique] = ofType('attack-pattern');
    expect(ofType('relationship').map(({ target_ref }) => target_ref)).toEqual(Array(4).fill(technique.id));
    expect(ofType('report')[0].object_refs).toEqual(objects.slice(0, -1).map(({ id }) => id));
  });

  test('make a bundle without an empty list if there are none', async () => {
    expect(Object.keys(JSON.parse(WRITERS.stix((await reportOf(analysisWith(traffic))).report)))).toEqual([
      'type',
      'id',
    ]);
  });
});
