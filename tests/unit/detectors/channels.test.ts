import { describe, expect, test } from 'vitest';
import { chanceWithin, findRhythm, isJitter } from '@engine/traffic/behaviours/rhythm';
import { seededRandom } from '@shared/base/random';
import { UDP } from '@shared/network/protocols';
import { background, findingsOn, host, PC, series, STRANGER, UNANSWERED } from '../../support/behaviours';
import { calm, fires, silent } from './pairs';

/** Calls whose gaps `gap` draws. */
function calls(
  count: number,
  gap: (random: () => number) => number,
  spec: (random: () => number) => object = () => ({}),
) {
  let start = 10;
  return series(count, 0, (_, random) => ({ start: (start += gap(random)), ...spec(random) }));
}
const atRandom = (mean: number) => (random: () => number) => -mean * Math.log(1 - random());

describe('rhythm', () => {
  test('half of all random gaps lie below the median, and three quarters below twice that', () => {
    expect(chanceWithin(1)).toBe(0.75);
    expect(chanceWithin(0.5)).toBeCloseTo(0.3536, 4);
  });

  test('ten gaps that agree with the median are ten unlikely tosses', () => {
    const rhythm = findRhythm(new Float64Array(11).fill(60), 0.001);
    expect(rhythm).toMatchObject({ period: 60, tolerance: 0.02, share: 1 });
    // -log2(2^-0.98 - 2^-1.02) = 6.173
    expect(rhythm.bits).toBeCloseTo(61.73, 1);
  });

  test('a coarse clock cannot prove a fine rhythm', () => {
    expect(findRhythm(new Float64Array(11).fill(5), 1).tolerance).toBe(0.25);
  });

  test('jitter fills a range, where a timer that doubles its period does not', () => {
    const random = seededRandom(2);
    expect(isJitter(Float64Array.from({ length: 100 }, () => 40 + 40 * random()))).toBe(true);
    expect(isJitter(Float64Array.from({ length: 100 }, () => (random() < 0.6 ? 64 : 128) + random()))).toBe(
      false,
    );
  });

  test('random gaps hardly ever have one', () => {
    const random = seededRandom(4);
    const bits = Array.from(
      { length: 500 },
      () =>
        findRhythm(
          Float64Array.from({ length: 40 }, () => atRandom(60)(random)),
          0,
        ).bits,
    );
    expect(bits.filter((each) => each >= 6).length).toBeLessThan(15);
  });
});

describe('beacons', () => {
  fires(
    'a timer on an odd port',
    calls(
      110,
      () => 30,
      () => ({ dport: 4444 }),
    ),
    { kind: 'beacon', severity: 'high', title: /calls 203.0.113.9 every 30 s$/ },
  );
  fires(
    'a timer on HTTPS with 40% jitter',
    calls(170, (random) => 12 + 16 * random()),
    { kind: 'beacon', severity: 'medium', title: /about every (19|2[01]) s$/ },
  );
  fires('one exchange repeated at no fixed pace', calls(1500, atRandom(2)), {
    kind: 'beacon',
    severity: 'medium',
    title: /again and again/,
  });
  fires(
    'check-ins that take three connections each',
    series(270, 0, (at) => ({ dport: 4444, start: 40 * Math.floor(at / 3) + (at % 3) / 4 })),
    { kind: 'beacon', severity: 'high', title: /every 40 s$/ },
  );
  fires(
    'three hosts with one server, as one line',
    series(840, 4, (at) => ({ src: host('10.1', 5 + (at % 3)), dport: 4444 })),
    { kind: 'beacon', severity: 'high', title: /^3 hosts call 203.0.113.9 every 12 s$/ },
  );
  fires(
    'a timer that moves from address to address, as one line',
    series(348, 10, (at) => ({ dst: `${20 + Math.floor(at / 116)}.1.1.1`, dport: 8443 })),
    { kind: 'beacon', severity: 'medium', title: /calls 3 hosts every 10 s$/ },
  );

  test.each([0.15, 0.28, 0.3, 0.4, 0.55, 0.8])('sees the disguise in a jitter of %f', (jitter) => {
    let start = 0;
    const calls = series(300, 0, (_, random) => ({
      start: (start += 11 * (1 + jitter * (2 * random() - 1))),
    }));
    const [{ evidence }] = findingsOn(calls);
    expect(evidence[0].reasons.map(({ text }) => text).join()).toContain('disguised with jitter');
  });

  test('finds one in a capture of five minutes', () => {
    const usual = background(8000).filter(({ start, duration }) => start + Number(duration) < 300);
    expect(
      findingsOn(
        calls(
          14,
          () => 20,
          () => ({ dport: 4444 }),
        ),
        usual,
      ),
    ).toMatchObject([{ kind: 'beacon', flows: 14 }]);
  });

  silent(
    'visits at random times',
    calls(110, atRandom(30), (random) => ({ srcBytes: 600 + 4000 * random(), dstBytes: 9e4 * random() })),
  );
  silent(
    'a controller that is polled all the time',
    series(1700, 2, () => ({ dst: '10.0.0.9', dport: 502 })),
  );
  silent(
    'a time client',
    calls(
      55,
      () => 64,
      () => ({ proto: UDP, dport: 123 }),
    ),
  );
  silent(
    "a vendor's update check",
    calls(
      58,
      () => 60,
      () => ({ name: 'update.microsoft.com' }),
    ),
  );
  silent(
    'a video fetched in pieces',
    calls(
      60,
      () => 5,
      (random) => ({ dstBytes: 2e6 * (1 + random()) }),
    ),
  );
  silent(
    'a server that the whole office polls',
    series(696, 5, (at) => ({ src: host('10.1', 1 + (at % 12)) })),
  );
});

describe('dead addresses', () => {
  // A sensor that gives each repeated SYN a flow of its own.
  const retried = (attempts: number, dport: number) =>
    series(3 * attempts, 0, (at) => ({
      ...UNANSWERED,
      dport,
      sport: 40_000 + Math.floor(at / 3),
      start: 45 * Math.floor(at / 3) + [0, 3, 9][at % 3],
    }));

  fires('calls that nobody answers', retried(75, 1177), {
    kind: 'dead-address',
    severity: 'high',
    title: /keeps calling 203.0.113.9, which never answers/,
  });

  test('counts a repeated SYN once', () => {
    expect(findingsOn(retried(75, 1177))[0].why).toBe(
      '75 attempts on TCP port 1177 over 56 min, about every 45 s.',
    );
  });

  test('are found on a host that also shares files', () => {
    const swarm = series(300, 9, (at) => ({
      dst: host('20.1', at),
      dport: 10_000 + 37 * at,
      ...(at % 2 && UNANSWERED),
    }));
    expect(findingsOn(retried(75, 1177), [...background(), ...swarm])).toMatchObject([
      { kind: 'dead-address', flows: 225 },
    ]);
  });

  silent('a client that soon gives up', retried(4, 1177));
  silent('an outage of a web server', [...retried(10, 443), ...calls(30, atRandom(90))]);
  silent(
    'a one-way log stream',
    series(200, 15, () => ({ ...UNANSWERED, proto: UDP, dst: '10.0.0.9', dport: 5140 })),
  );
});

describe('rare and long channels', () => {
  const open = { duration: 3400, srcPackets: 400, dstPackets: 400, srcBytes: 24_000, dstBytes: 26_000 };
  fires(
    'an hour on IRC',
    series(1, 0, () => ({ ...open, dport: 6667 })),
    { kind: 'long-channel', severity: 'medium', title: /open for 57 min/ },
  );
  fires(
    'one connection that an exporter cut into slices',
    series(11, 300, () => ({
      sport: 50_000,
      dport: 4444,
      state: 'OTH',
      duration: 299,
      srcPackets: 30,
      dstPackets: 30,
      srcBytes: 3000,
    })),
    { kind: 'long-channel', severity: 'low', title: /open for 55 min/ },
  );
  fires(
    'a few connections on a rare port',
    calls(5, atRandom(300), () => ({ dport: 31337 })),
    { kind: 'rare-channel', severity: 'low', title: /TCP port 31337/ },
  );
  calm(
    'an idle HTTPS connection',
    series(1, 0, () => ({ ...open, srcPackets: 50, dstPackets: 50 })),
  );
  silent(
    'an odd port that many hosts use',
    series(30, 9, (at) => ({ src: host('10.1', 1 + at), dport: 31337 })),
  );
});

describe('uploads and downloads', () => {
  const transfer = (srcBytes: number, dstBytes: number, spec: object = {}) =>
    series(1, 0, () => ({
      duration: 200,
      srcBytes,
      dstBytes,
      srcPackets: srcBytes / 1000,
      dstPackets: dstBytes / 100,
      ...spec,
    }));
  fires('a large upload', transfer(4e8, 8e6), {
    kind: 'upload',
    severity: 'medium',
    title: /uploaded 400 MB to 203.0.113.9/,
  });
  fires('an upload to an odd port', transfer(4e8, 8e6, { dport: 4444 }), {
    kind: 'upload',
    severity: 'high',
    title: /400 MB/,
  });
  silent('a download', transfer(8e6, 4e8));
  silent('a call, which is as large both ways', transfer(2e8, 2e8));
  silent(
    'a backup to an inside server, as its peers make',
    series(12, 200, (at) => ({
      ...transfer(4e8 + 1e7 * at, 8e6)[0],
      start: 200 * at,
      src: host('10.1', 1 + at),
      dst: '10.0.0.20',
      dport: 445,
    })),
  );
  test('a host that gives a server far more than its peers do is found by its profile', () => {
    expect(findingsOn(transfer(4e8, 8e6, { dst: '10.0.0.20', dport: 445 }))).toMatchObject([
      {
        kind: 'profile',
        severity: 'medium',
        title: expect.stringMatching(/times as much to 10.0.0.20 as any of its 11 peers$/),
      },
    ]);
  });

  const fetch = (url: string, name: string) => [
    { src: PC, dst: STRANGER, start: 50, dport: 80, reply: 200, dstBytes: 9e4, url, name },
  ];
  fires('a program from a bare address', fetch('/bins/x.mips', STRANGER), {
    kind: 'download',
    severity: 'medium',
    title: /a program/,
  });
  silent("a vendor's installer", fetch('/setup.exe', 'download.microsoft.com'));
});
