import { describe, expect, test } from 'vitest';
import { looksRandom } from '@engine/network/name-shapes';
import { seededRandom } from '@shared/base/random';
import { UDP } from '@shared/network/protocols';
import { alarms, times, type Happening } from '../../support/happenings';

const [PC, RESOLVER] = ['10.1.0.7', '10.0.0.53'];
const random = seededRandom(3);
const word = (length: number, letters = 'abcdefghijklmnopqrstuvwxyz234567') =>
  Array.from({ length }, () => letters[Math.floor(letters.length * random())]).join('');

const ask = (at: number, query: string, facts: object = {}, src = PC, dst = RESOLVER): Happening => ({
  at,
  kind: 'dns',
  facts: { protocol: 'dns', query, type: 'A', rcode: 'NOERROR', answers: '203.0.113.5', ...facts },
  flow: { src, dst, dport: 53, proto: UDP, srcPackets: 1, dstPackets: 1, srcBytes: 80, dstBytes: 120 },
});
const MISSING = { rcode: 'NXDOMAIN', answers: '' };
const SITES = ['weather', 'kitchen', 'travel', 'garden', 'library', 'station', 'market', 'planet'];
const browsing = SITES.flatMap((site, at): Happening[] => [
  ask(400 * at, `www.${site}-example.com`),
  { at: 400 * at + 1, flow: { src: PC, dst: '203.0.113.5', name: `www.${site}-example.com` } },
]);
const told = (happenings: Happening[]) =>
  alarms(['dns'], [...browsing, ...happenings]).map(({ severity, title }) => `${severity}: ${title}`);

test('random labels are told from words', () => {
  const found = times(200, () => word(12, 'abcdefghijklmnopqrstuvwxyz')).filter(looksRandom);
  expect(found.length).toBeGreaterThan(160);
  expect(
    [...SITES, 'stackexchange', 'sueddeutsche', 'openstreetmap', 'wellsfargo'].filter(looksRandom),
  ).toEqual([]);
});

describe('finds', () => {
  test('short names that never repeat', () => {
    expect(told(times(300, (at) => ask(11 * at, `${word(8)}.example.net`)))).toEqual([
      expect.stringMatching(/10.1.0.7 looked up 300 different names under example.net/),
    ]);
  });

  test('the client of a tunnel, and not its resolver', () => {
    const names = times(200, () => `${word(40)}.t.example.net`);
    const both = names.flatMap((name, at) => [
      ask(at, name, { type: 'TXT', answers: word(30) }),
      ask(at + 0.1, name, { type: 'TXT', answers: word(30) }, RESOLVER, '198.51.100.1'),
    ]);
    expect(told(both)).toEqual(['high: 10.1.0.7 looked up 200 different names under example.net']);
  });

  test('a few commands in TXT records', () => {
    const commands = ['whoami; cat /etc/passwd', 'ls /tmp/ | head -3', 'id && uname -a', 'rm -f /tmp/x'];
    const fetched = commands.map((command, at) =>
      ask(100 * at, 'task.example.net', { type: 'TXT', answers: Buffer.from(command).toString('base64') }),
    );
    expect(told(fetched)).toEqual(['high: 10.1.0.7 fetched 4 TXT records from example.net']);
  });

  test('a timer that goes past the resolver', () => {
    expect(told(times(110, (at) => ask(30 * at, 'id.example.net', {}, PC, '198.51.100.1')))).toEqual([
      expect.stringMatching(/looks up example.net about every 30 s/),
    ]);
  });

  test('a tunnel that takes several domains in turn, as one line', () => {
    const others = ['10.1.0.8', '10.1.0.9'].map((src) => ask(5, 'www.example.com', {}, src));
    const tunnel = times(300, (at) =>
      ask(7 * at, `${word(40)}.relay${at % 3}.example`, { type: 'TXT', answers: word(30) }),
    );
    expect(told([...others, ...tunnel])).toEqual([
      'high: 10.1.0.7 looked up 300 different names under relay0.example, relay1.example and relay2.example',
    ]);
  });

  test('reverse look-ups that walk through a block, but not those of a log of visitors', () => {
    const reverse = (name: (at: number) => string) =>
      told(times(500, (at) => ask(at / 9, `${name(at)}.in-addr.arpa`, { type: 'PTR', ...MISSING })));
    expect(reverse((at) => `${at % 250}.${Math.floor(at / 250)}.2.10`)).toEqual([
      'medium: 10.1.0.7 looked up the names of 500 addresses, one after another',
    ]);
    expect(reverse((at) => `9.${at % 250}.${at >> 3}.198`)).toEqual([]);
  });

  test('generated domains that resolve', () => {
    expect(told(times(90, (at) => ask(at, `${word(14)}.com`)))).toEqual([
      expect.stringMatching(/domains that look generated/),
    ]);
  });
});

test.each([
  ['blocklists', times(600, (at) => ask(5 * at, `${at % 250}.${at >> 3}.0.203.list.example.net`, MISSING))],
  [
    'mail signatures',
    times(200, (at) =>
      ask(9 * at, `${word(9)}._domainkey.example.net`, { type: 'TXT', answers: `v=DKIM1; p=${word(60)}` }),
    ),
  ],
  [
    'a reputation service that the office uses',
    times(900, (at) =>
      ask(3 * at, `${word(50)}.rep.example.net`, { answers: '127.0.1.2' }, `10.1.0.${at % 9}`),
    ),
  ],
  [
    'a browser’s probes',
    times(90, (at) => ask(30 * at, `${word(10, 'abcdefghijklmnopqrstuvwxyz')}.corp.example.net`, MISSING)),
  ],
  [
    'the random names of a content network that it fetches from',
    times(60, (at) => word(12) + at).flatMap((label, at): Happening[] => [
      ask(at * at, `${label}.example.net`),
      { at: at * at + 0.1, flow: { src: PC, dst: '203.0.113.5', name: `${label}.example.net` } },
    ]),
  ],
  ['a test of whether it is online', times(55, (at) => ask(60 * at, 'online.example.net'))],
])('is silent on %s', (_, happenings) => expect(told(happenings)).toEqual([]));
