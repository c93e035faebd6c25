import { describe, expect, test } from 'vitest';
import { ABSENT, ICMP, UDP } from '@shared/network/protocols';
import { findingsOn, host, LOOKUP, PC, PING, series, STRANGER, UNANSWERED } from '../../support/behaviours';
import { fires, mild, silent } from './pairs';

const SERVER = '10.0.0.80';
const word = (length: number, random: () => number) =>
  Array.from({ length }, () => Math.floor(36 * random()).toString(36)).join('');

describe('floods', () => {
  const torrent = {
    proto: UDP,
    dport: 80,
    duration: 120,
    srcPackets: 900_000,
    srcBytes: 9e8,
    dstPackets: 0,
    dstBytes: 0,
    state: 'S0',
  };
  fires(
    'a torrent of datagrams',
    series(1, 0, () => torrent),
    { kind: 'flood', severity: 'high', title: /flooded 203.0.113.9 with 900,000 packets/ },
  );
  fires(
    'SYNs from forged sources',
    series(4000, 0.002, (at) => ({
      ...UNANSWERED,
      src: host(`${20 + (at % 50)}.9`, at),
      dst: SERVER,
      dport: 80,
    })),
    { kind: 'flood', severity: 'medium', title: /^4,000 hosts flooded 10.0.0.80/ },
  );
  fires(
    'SYNs at every port, faster than a scan needs',
    series(8000, 0.0001, (at) => ({ ...UNANSWERED, dst: SERVER, dport: 1 + 7 * at })),
    { kind: 'scan', severity: 'high', title: /fast enough to flood it$/ },
  );
  fires(
    'connections held open',
    series(900, 0.5, () => ({
      src: STRANGER,
      dst: SERVER,
      dport: 80,
      duration: 600,
      srcPackets: 40,
      dstPackets: 40,
      srcBytes: 2600,
      dstBytes: 2100,
    })),
    { kind: 'flood', severity: 'medium', title: /with 900 connections/ },
  );
  fires(
    'the floods of one source, as one line',
    series(6, 300, (at) => ({ ...torrent, dst: `203.0.113.${at}` })),
    { kind: 'flood', severity: 'high', title: /and 5 other hosts too$/ },
  );
  const reflected = (spec: object) =>
    series(120, 0.1, (at) => ({
      ...torrent,
      src: host('20.9', at),
      dst: SERVER,
      duration: 30,
      srcPackets: 900,
      srcBytes: 9e5,
      ...spec,
    }));
  fires('reflected answers', reflected({ sport: 123, dport: 41_000 }), {
    kind: 'reflection',
    severity: 'medium',
    title: /^120 hosts flooded 10.0.0.80 with 108,000 answers/,
  });
  test('tells reflected pings as one line', () => {
    expect(findingsOn(reflected({ proto: ICMP, icmpType: 0, dport: ABSENT, state: 'OTH' }))).toMatchObject([
      { kind: 'reflection', flows: 120 },
    ]);
  });
  silent(
    'a video call',
    series(1, 0, () => ({ ...torrent, dport: 3478, state: 'SF', dstPackets: 800_000, dstBytes: 8e8 })),
  );
  test('large datagrams at ever new ports are a flood, not a call that looks for a way through', () => {
    const spray = series(9000, 0.002, (at) => ({
      ...UNANSWERED,
      proto: UDP,
      dport: 1024 + 7 * at,
      srcBytes: 900,
    }));
    expect(findingsOn(spray)).toMatchObject([{ severity: 'high', title: expect.stringMatching(/flood/) }]);
  });
  test('a capture of a fifth of a second shows a flood', () => {
    const [burst] = series(1, 0, () => ({ ...torrent, duration: 0.2, srcPackets: 3000, srcBytes: 3e6 }));
    expect(findingsOn([burst], [])).toMatchObject([
      { kind: 'flood', severity: expect.not.stringMatching('low') },
    ]);
  });
  test('a thousand pings a second are a flood', () => {
    const pings = series(1, 0, () => ({
      ...PING,
      duration: 9,
      srcPackets: 9000,
      srcBytes: 756_000,
      dstPackets: 9000,
      dstBytes: 756_000,
    }));
    expect(findingsOn(pings)).toMatchObject([{ kind: 'flood', severity: expect.not.stringMatching('low') }]);
  });
  test('packets with random addresses at both ends are one flood', () => {
    const storm = series(3000, 0.001, (at) => ({
      ...UNANSWERED,
      src: host('20.1', at),
      dst: host('30.1', at),
    }));
    expect(findingsOn(storm, [])).toMatchObject([{ kind: 'flood', flows: 3000, severity: 'medium' }]);
  });
  test('a one-way stream that the two ends have agreed on is no flood', () => {
    const stream = series(2, 1, (at) => (at ? { ...torrent, dport: 5004, duration: 1800 } : { dport: 554 }));
    expect(findingsOn(stream).filter(({ kind, severity }) => kind === 'flood' && severity !== 'low')).toEqual(
      [],
    );
  });
  silent(
    'a rush of real visitors',
    series(3000, 0.02, (at, random) => ({
      src: host(`${20 + (at % 50)}.9`, at >> 2),
      dst: SERVER,
      dstBytes: 2000 + 9e4 * random(),
    })),
  );
});

describe('password guessing', () => {
  const ssh = (count: number, gap: number, spec: object = {}) =>
    series(count, gap, (_, random) => ({
      dst: SERVER,
      dport: 22,
      duration: 3,
      srcPackets: 14,
      srcBytes: 1900 + 90 * random(),
      dstBytes: 3000,
      ...spec,
    }));
  const session = { src: STRANGER, dst: SERVER, dport: 22, duration: 900, srcBytes: 8e4, dstBytes: 6e5 };
  const guessing = { kind: 'guessing', severity: 'high' } as const;

  fires('short sessions from inside', ssh(400, 2), {
    ...guessing,
    title: /tried 400 times to log in to 10.0.0.80$/,
  });
  fires('a guesser from outside', ssh(200, 4, { src: STRANGER }), {
    ...guessing,
    severity: 'medium',
    title: /10.0.0.80$/,
  });
  fires(
    'a guesser that ends with a long session',
    [...ssh(200, 4, { src: STRANGER }), { ...session, start: 830 }],
    { ...guessing, title: /may have got in$/ },
  );
  fires(
    'refused logins, and the one that was accepted',
    [
      ...ssh(30, 4, { src: STRANGER, dport: 21, failedLogins: 1 }),
      { ...session, dport: 21, start: 150, logins: 1 },
    ],
    { ...guessing, title: /and got in$/ },
  );
  fires(
    'guesses at several hosts, as one line',
    series(480, 1, (at) => ({
      dst: host('10.2', at % 4),
      dport: 22,
      srcPackets: 14,
      srcBytes: 1900,
      dstBytes: 3000,
    })),
    { ...guessing, title: /to 4 hosts$/ },
  );
  fires(
    'the guessers of the Internet, as one line',
    Array.from({ length: 40 }, (_, at) => ssh(20, 100, { src: `${20 + at}.1.1.1` })).flat(),
    {
      kind: 'background-guessing',
      severity: 'low',
      title: /^40 outside hosts tried to log in/,
    },
  );
  silent('a mistyped password', [
    ...ssh(2, 9, { dport: 21, failedLogins: 1 }),
    ...ssh(1, 0, { dport: 21, start: 60, logins: 1 }),
  ]);
  mild('a mirror that fetches over FTP', [
    ...series(60, 0, (at, random) => ({
      dport: 21,
      start: 4 * at + 30 * random(),
      srcPackets: 8,
      srcBytes: 500,
    })),
    ...series(3, 9, (at) => ({ dport: 40_000 + at, dstBytes: 9e4 })),
  ]);
  silent('a job that logs in every five minutes', ssh(11, 300));
  fires('slow guessing at a remote desktop', ssh(80, 43, { dport: 3389 }), {
    kind: 'guessing',
    severity: 'medium',
    title: /tried 80 times to log in/,
  });
  fires('a bout of identical sessions with a database', ssh(400, 0.7, { dport: 1433 }), {
    kind: 'guessing',
    severity: 'high',
    title: /tried 400 times to log in/,
  });
  test('a program that opens a session with its database for each query is not guessing', () => {
    expect(findingsOn(ssh(2000, 1.7, { dport: 1433 })).map(({ kind }) => kind)).not.toContain('guessing');
  });
  mild(
    'many sessions, some of which do real work all along',
    series(150, 0, (_, random) => ({
      dport: 22,
      start: 3000 * random(),
      dstBytes: 2500 / (1 - random()) ** 0.9,
    })),
  );
});

describe('DNS', () => {
  const lookups = (count: number, name: (random: () => number) => string, spec: object = {}) =>
    series(count, 0, (_, random) => ({ ...LOOKUP, start: 3000 * random(), name: name(random), ...spec }));
  const tunnel = { kind: 'dns-tunnel', severity: 'high' } as const;

  fires(
    'data in names',
    lookups(900, (random) => `${word(50, random)}.t.example.co.uk`),
    { ...tunnel, title: /900 different names under example.co.uk/ },
  );
  fires(
    'large queries in a log without names',
    lookups(2000, () => '', { srcBytes: 240 }),
    { ...tunnel, title: /2,000 unusually large DNS queries/ },
  );
  fires(
    'generated domains',
    lookups(300, (random) => `${word(12, random)}.com`, { reply: 4 }),
    { kind: 'failed-lookups', severity: 'high', title: /300 domains that do not exist/ },
  );
  silent(
    "a virus scanner's look-ups",
    lookups(400, (random) => `${word(50, random)}.avts.mcafee.com`),
  );
  silent(
    'one long name asked for again and again',
    lookups(400, () => `${'a'.repeat(50)}.example.com`),
  );
  silent(
    "a browser's probes for names without a domain",
    lookups(60, (random) => word(10, random), { reply: 4 }),
  );
  silent(
    'failed reverse look-ups',
    lookups(300, (random) => `${word(2, random)}.2.0.192.in-addr.arpa`, { reply: 4 }),
  );
});

describe('ICMP', () => {
  const pings = (count: number, request: number, reply: number, spec: object = {}) =>
    series(1, 0, () => ({
      ...PING,
      duration: count,
      srcPackets: count,
      dstPackets: count,
      srcBytes: count * request,
      dstBytes: count * reply,
      ...spec,
    }));

  fires('a tunnel', pings(800, 180, 900), {
    kind: 'icmp-tunnel',
    severity: 'high',
    title: /864 kB in unusual pings/,
  });
  fires('replies that nobody asked for', pings(800, 400, 0, { icmpType: 0, dstPackets: 0 }), {
    kind: 'unsolicited-replies',
    severity: 'medium',
    title: /800 ping replies/,
  });
  silent('an hour of ordinary pings', pings(3000, 84, 84));
  silent('a short test of the path with large pings', pings(10, 1500, 1500, { src: PC }));
});
