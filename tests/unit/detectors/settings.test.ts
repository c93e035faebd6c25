/** The same behaviour weighs differently by who does it, with whom, and who else does. */
import { describe, expect, test } from 'vitest';
import { seededRandom } from '@shared/base/random';
import { findingsOn, host, LOOKUP, PC, series, STRANGER, UNANSWERED } from '../../support/behaviours';
import type { FlowSpec } from '../../support/traffic';
import { calm, fires } from './pairs';

const SERVER = '10.0.0.90';
const alarmsOn = (flows: FlowSpec[], usual?: FlowSpec[]) =>
  findingsOn(flows, usual)
    .filter(({ severity }) => severity !== 'low')
    .map(({ title }) => title);
const timer = (spec: object) => series(170, 20, () => spec);

/** Twelve PCs that browse, among other places under one popular domain. */
function office(): FlowSpec[] {
  const random = seededRandom(5);
  return series(1500, 2.3, (at) => {
    const site = Math.floor(120 * random());
    return {
      src: host('10.1', 1 + (at % 12)),
      dst: host('198.18', 1 + site),
      name: site < 10 ? 'www.portal.example' : `www.site${site}.example`,
      srcBytes: 600 + 3000 * random(),
      dstBytes: 2000 + 9e4 * random(),
    };
  });
}

describe('a quiet host', () => {
  const chores = series(5, 600, () => ({ ...LOOKUP, src: SERVER }));
  const link = timer({ src: SERVER, name: 'link.example.net' });
  const clients = series(8, 300, (at) => ({
    src: host('10.1', 1 + at),
    dst: SERVER,
    dport: 445,
    dstBytes: 4e5,
  }));

  test('may keep a link to its maker', () => expect(alarmsOn(link, [...office(), ...chores])).toEqual([]));
  test('is no appliance if it serves files', () =>
    expect(alarmsOn(link, [...office(), ...chores, ...clients])).toEqual([
      '10.0.0.90 calls link.example.net every 20 s',
    ]));
  test('may not send a gigabyte all at once', () => {
    const upload = series(2, 60, () => ({ src: SERVER, srcBytes: 5e8, srcPackets: 4e5, dstPackets: 9e4 }));
    expect(alarmsOn(upload, [...office(), ...chores])).toEqual([expect.stringMatching(/uploaded 1.* GB/)]);
  });
});

describe('company', () => {
  const agents = (hosts: number, name = 'agent.example.net') =>
    Array.from({ length: hosts }, (_, at) => {
      const random = seededRandom(at);
      let start = 0;
      return series(110, 0, () => ({
        src: host('10.1', 1 + at),
        start: (start += 18 + 24 * random()),
        name,
      }));
    }).flat();

  test('excuses jitter on every host, but not on half of them', () => {
    expect(alarmsOn(agents(12), office())).toEqual([]);
    expect(alarmsOn(agents(6), office())).toEqual([expect.stringMatching(/^6 hosts call agent.example.net/)]);
  });
  test('does not excuse a name of its own under a popular domain', () =>
    expect(alarmsOn(agents(1, 'tenant.portal.example'), office())).toEqual([
      expect.stringMatching(/calls tenant.portal.example/),
    ]));
});

describe('a plain timer', () => {
  test('between two PCs is no polling, as that of a file server is', () => {
    const calls = (dst: string) => series(700, 5, () => ({ dst, dport: 445 }));
    expect(alarmsOn(calls('10.1.0.3'), office())).toEqual(['10.1.0.7 calls 10.1.0.3 every 5 s']);
    expect(findingsOn(calls(SERVER), office())).toEqual([]);
  });
  test('on a web port is a health check only if no person works at its host', () => {
    const checks = (src: string) => series(1700, 2, () => ({ src, dst: SERVER, dport: 8080 }));
    expect(findingsOn(checks('10.0.0.9'), office())).toEqual([]);
    expect(findingsOn(checks(PC), office())).toMatchObject([{ kind: 'beacon' }]);
  });
  calm('a mailbox', timer({ name: 'imap.example.net', dport: 993 }));
  calm('a printer that is gone', timer({ ...UNANSWERED, dst: SERVER, dport: 9100 }));
  calm(
    'a radio station',
    series(350, 10, () => ({ name: 'radio.example.net', dstBytes: 6e4 })),
  );
  calm('a monitor of a public site', [
    ...timer({ src: STRANGER, dst: SERVER }),
    ...series(60, 55, (at) => ({ src: host('198.19', at), dst: SERVER })),
  ]);
});

describe('volume', () => {
  test('is told without the small talk with the same party', () => {
    const bulk = series(5, 77, () => ({ dst: '198.18.0.1', name: 'www.portal.example', srcBytes: 3e7 }));
    expect(findingsOn(bulk, office())).toMatchObject([{ flows: 5, planted: 5, severity: 'medium' }]);
  });
  test('is added up where it is spread over many strangers', () => {
    const pieces = series(60, 31, (at) => ({
      dst: `${20 + at}.1.1.1`,
      name: `drop${at}.example`,
      srcBytes: 2e6,
    }));
    expect(alarmsOn(pieces, office())).toEqual([`${PC} uploaded 120 MB to 60 names`]);
  });
});

fires(
  'a list of peers that are called in turn and share nothing',
  series(1200, 2.9, (at) => ({
    dst: `${20 + (at % 60)}.2.2.2`,
    dport: 10_000 + 37 * (at % 60),
    ...UNANSWERED,
  })),
  { kind: 'dead-address', severity: 'high', title: /60 addresses that never answer/ },
);
