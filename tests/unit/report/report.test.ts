import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { makeReport, WRITERS } from '@engine/features/report/make-report';
import { Pseudonyms } from '@engine/features/report/redact/pseudonyms';
import { writeSample } from '@engine/features/sample/write-sample';
import { REPORT_FORMATS } from '@shared/api/reports';
import { DEFAULT_SETTINGS, NO_CASEWORK } from '@shared/case/casework';
import { withhold } from '@shared/case/pins';
import { hilbertPoint } from '@shared/charts/hilbert';
import { analyseFiles, withWork } from '../../support/analysis';
import { newFolder, ODDFLOW } from '../../support/window';

const HOSTILE =
  '=cmd|"/c calc"!A1 <script>alert(1)</script> <img src=x onerror=alert(1)> [click](http://evil.example) | `x`';
const PIN =
  '<svg xmlns="http://www.w3.org/2000/svg"><text textLength="9" aria-label="10.20.9.105">10.20.7.107 &lt;b&gt; sales-07</text>' +
  '<!--payload 0 0 90 40--><text>68 75 6e 74 65 72 32</text><!--end of payload--><!--addresses 0 0 9 9--><image href="data:map"/><!--end of addresses--></svg>';

describe('reports of the sample', () => {
  const folder = newFolder();
  let analysis;

  /** Each format, with pinned drawings unpacked so that they can be searched. */
  async function exportsWith(options = {}) {
    const { report } = await makeReport(analysis, { ...NO_CASEWORK.report, ...options });
    const unpack = (text) => text.replace(/data:image\/svg[^"]*/g, decodeURIComponent);
    return Object.fromEntries(REPORT_FORMATS.map((format) => [format, unpack(WRITERS[format](report))]));
  }

  beforeAll(async () => {
    const path = join(folder, 'acme_hq_10.20.0.1.pcap');
    writeSample(path);
    analysis = await analyseFiles({ paths: [path], baselinePaths: [], settings: DEFAULT_SETTINGS }, folder);
    const on = (place, rest) => {
      const { key, title } = analysis.listed[place].finding;
      return { kind: 'finding', key, title, filter: '', tags: [], note: '', ...rest };
    };
    analysis = await withWork(analysis, {
      ...NO_CASEWORK,
      summary:
        'Seen in acme_hq_10.20.0.1.pcap: SALES-07 (10.20.7.107, fd20:0:0:1::6b) reached shop.example.com.',
      annotations: [
        on(0, { verdict: 'attack', note: HOSTILE, tags: [HOSTILE] }),
        on(1, { verdict: 'benign', tags: ['ticket-4711'], note: 'Logged in with a key from 10.20.8.0/24' }),
        {
          kind: 'host',
          key: '10.20.8.104',
          title: '10.20.8.104',
          filter: '',
          name: 'Chief’s laptop',
          tags: [],
          note: 'Chief’s laptop again',
        },
      ],
      pins: [
        {
          id: '1',
          view: 'Flows',
          caption: 'From 10.20.7.107',
          filter: `src = 10.20.7.107 and finding = "${analysis.listed[0].finding.key}"`,
          svg: PIN,
        },
      ],
    });
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test('hold the findings, the evidence and what did not run', async () => {
    const { html, md, json, csv } = await exportsWith();
    for (const text of [html, md, json]) {
      for (const part of ['203.0.113.66', 'What did not run']) {
        expect(text).toContain(part);
      }
      expect(text).toMatch(/\b[0-9a-f]{64}\b/);
    }
    expect(csv.trim().split('\n')).toHaveLength(2 + analysis.listed.length);
    const indicators = JSON.parse(json).data.indicators.map(({ value }) => value);
    expect(indicators).toEqual(expect.arrayContaining(['192.0.2.77', 'invoice-viewer.example']));
    expect(indicators).not.toContain('shop.example.com');
  });

  test('open as an incident report does', async () => {
    const { html, md } = await exportsWith();
    const order = ['Summary', 'Affected hosts', 'What happened', 'Indicators', 'Findings'];
    expect(Array.from(html.matchAll(/<h2>(.*?)</g), ([, title]) => title).slice(0, 5)).toEqual(order);
    expect(Array.from(md.matchAll(/^## (.*)/gm), ([, title]) => title).slice(0, 5)).toEqual(order);
  });

  test('keep the tags of a benign finding in Markdown, and the notes on hosts in CSV', async () => {
    const { md, csv } = await exportsWith();
    expect(md).toMatch(/\| Benign \| ticket-4711 \| Logged in/);
    expect(csv).toMatch(/^,,,Chief’s laptop \(10.20.8.104\),,,,Chief’s laptop again,10.20.8.104,.*,host$/m);
  });

  test('sum the flagged flows up in patterns, whose subnets are pseudonymised too', async () => {
    const patternsWith = async (options) =>
      JSON.parse((await exportsWith(options)).json).data.sections.find(({ title }) => title === 'Patterns')
        .table.rows;
    expect(await patternsWith({})).toContainEqual(
      expect.arrayContaining(['10.20.7.107 → 254 hosts, TCP port 445', '255', '0']),
    );
    expect((await patternsWith({ pseudonymise: true })).join('\n')).toMatch(
      /src = host-\d+ and dst in network-\d+ and proto = tcp and dport = 445/,
    );
    const scene = { ...analysis.scene, homeNetworks: ['192.0.2.128/26'] };
    const narrow = new Pseudonyms({ ...analysis, scene });
    expect(narrow.apply('dst in 192.0.2.0/24 or dst in 192.0.3.0/24')).toBe(
      'dst in network-1 or dst in 192.0.3.0/24',
    );
  });

  test('give their indicators on the command line, again and again', () => {
    const [csv, stix] = ['iocs.csv', 'iocs.json'].map((name) => join(folder, name));
    const args = [
      ODDFLOW,
      'analyze',
      analysis.traffic.files[0].path,
      '--indicators',
      csv,
      '--indicators',
      stix,
    ];
    expect([0, 1].map(() => spawnSync(process.execPath, args).status)).toEqual([0, 0]);
    expect(readFileSync(csv, 'utf8')).toContain('ipv4,192.0.2.77,unconfirmed,');
    expect(readFileSync(stix, 'utf8')).toContain("[ipv4-addr:value = '192.0.2.77']");
  }, 120_000);

  test('keep hostile text as text', async () => {
    const { html, md, csv } = await exportsWith();
    expect(html).not.toMatch(/<script|<img src=x|<link|(src|href)="http/);
    expect(html).toContain('&lt;script&gt;alert(1)');
    expect(md).not.toMatch(/(?<!\\)<(script|img)|(?<!\\)\[click|http:\/\/evil/);
    expect(csv).toContain(`"'=cmd|`);
    expect(csv).not.toMatch(/(^|,)"?=cmd/m);
  });

  test('withhold captured bytes unless asked not to', async () => {
    for (const text of Object.values(await exportsWith())) expect(text).not.toMatch(/68 75 6e|PASS /);
    const { html } = await exportsWith({ maskPasswords: false });
    for (const part of ['68 75 6e', 'PASS ']) expect(html).toContain(part);
  });

  test('pseudonymised, hold nothing of the inside in any format', async () => {
    const secrets =
      /10\.20\.|fd20:|(sales|finance|design)-\d|example\.com|acme|Chief|02:00:0a|1:[\w+/]{27}=|HTTP\/1\.1|68 75 6e|data:map|\b[0-9a-f]{16}\b/i;
    expect((await exportsWith()).html).toMatch(secrets);
    for (const text of Object.values(await exportsWith({ pseudonymise: true, maskPasswords: false }))) {
      expect(secrets.exec(text.replace(/\d\.\d{16}/g, ''))?.[0]).toBeUndefined();
      expect(text).toMatch(/192\.0\.2\.77 tried .* to host-\d/);
    }
  });

  test.each([
    ['10.20.7.107:445, again 10.20.7.107.', 'host-1:445, again host-1.'],
    [
      'ip-10-20-7-107 10[.]20[.]7[.]107 q=%2010.20.7.107 7-10.20.7.107',
      'ip-host-1 host-1 q=%20host-1 7-host-1',
    ],
    ['107.7.20.10.in-addr.arpa and 10.20.8.0/24', 'host-1.in-addr.arpa and network-1'],
    ['[FD20:0:0:1::6B]:80 is fd20:0:0:1:0:0:0:6b: yes', '[host-1]:80 is host-1: yes'],
    ['cut at 10.20.7… or sales-0…', 'cut at [inside] or name-1'],
    ['nas.local, www.shop.example.com', 'name-1, name-2'],
    [
      '203.0.113.66 at 10:20:30 on 2024-03-12, example.org, 2001:db8::1',
      '203.0.113.66 at 10:20:30 on 2024-03-12, example.org, 2001:db8::1',
    ],
  ])('pseudonyms: %s', (text, expected) => expect(new Pseudonyms(analysis).apply(text)).toBe(expected));
});

test('a withheld part of a pin takes nested parts with it, and an unclosed one the whole pin', () => {
  const nested =
    '<svg>a<!--payload 0 0 1 1-->X<!--payload 0 0 1 1-->X<!--end of payload-->X<!--end of payload-->b</svg>';
  expect(withhold(nested, 'payload', 'Gone')).toMatch(/^<svg>a<svg [^X]*Gone[^X]*<\/svg>b<\/svg>$/);
  expect(withhold('<svg><!--payload 0 0 1 1-->X</svg>', 'payload', 'Gone')).toBe('');
});

test('the Hilbert curve visits every cell once, moving to a neighbour each time', () => {
  const points = Array.from({ length: 256 }, (_, index) => hilbertPoint(index, 4));
  expect(new Set(points.map(String)).size).toBe(256);
  expect(
    points.slice(1).every(([x, y], at) => Math.abs(x - points[at][0]) + Math.abs(y - points[at][1]) === 1),
  ).toBe(true);
  expect([points[0], points[1], points[255]]).toEqual([
    [0, 0],
    [1, 0],
    [15, 0],
  ]);
});
