import { describe, expect, test } from 'vitest';
import { SCANNER_BITS, walk } from '@engine/detect/detectors/scan/walk';

import { ACK, SYN, UDP } from '@shared/network/protocols';
import { findingsOn, host, PC, PING, REFUSED, series, STRANGER, UNANSWERED } from '../../support/behaviours';
import { calm, fires, silent } from './pairs';

const scattered = (at: number) => `${20 + (at % 70)}.${(at * 7) % 251}.${at >> 8}.${1 + (at % 250)}`;
const sweep = (count: number, gap: number, spec: object = {}) =>
  series(count, gap, (at) => ({ ...UNANSWERED, dst: host('10.2', at), dport: 445, ...spec }));

describe('the threshold random walk', () => {
  const ratio = (contacts: string) =>
    2 ** walk(Uint32Array.from([...contacts].keys()), (at) => contacts[at] === 'x');

  test('is undecided after three failures, and sure after four', () => {
    expect(2 ** SCANNER_BITS).toBeCloseTo(99);
    expect(['xxx', 'xxxx', 'xx.xx', '.x.x.x'].map((contacts) => Math.round(ratio(contacts)))).toEqual([
      64, 256, 64, 1,
    ]);
  });

  test('starts afresh after a benign verdict', () => {
    expect(ratio(`${'.'.repeat(400)}xxxx`)).toBeCloseTo(256);
  });
});

describe('scans', () => {
  const scan = { kind: 'scan', severity: 'high' } as const;
  fires('a horizontal scan', sweep(120, 0.2), {
    ...scan,
    title: /^10.1.0.7 scanned 120 hosts on TCP port 445$/,
  });
  fires('a slow scan', sweep(40, 85), { ...scan, severity: 'medium', title: /slowly scanned 4[01] hosts/ });
  fires('a ping sweep', sweep(200, 0.1, { ...PING, dport: -1, dstPackets: 0, dstBytes: 0 }), {
    ...scan,
    severity: 'medium',
    title: /200 hosts on ICMP/,
  });
  fires(
    'a vertical scan, with the ports that were open',
    series(300, 0.01, (at) => ({
      ...REFUSED,
      dst: '10.2.0.5',
      dport: 1 + at,
      ...(at % 60 === 21 && { state: 'RSTO', srcPackets: 2, srcBytes: 84 }),
    })),
    { ...scan, title: /scanned 300 ports of 10.2.0.5/ },
  );
  fires(
    'a scan of the Internet over IPv6',
    series(150, 0.5, (at) => ({ ...UNANSWERED, dst: `2001:db8:${at}::1`, dport: 23, srcBytes: 80 })),
    { ...scan, title: /150 hosts on TCP port 23/ },
  );
  fires(
    'a search of random hosts on random ports',
    series(1400, 1, (at) => ({ ...UNANSWERED, proto: UDP, dst: scattered(at), dport: 10_000 + 37 * at })),
    { ...scan, title: /1,\d+ hosts on 1,\d+ ports/ },
  );
  fires(
    'a scan shared out between neighbouring sources',
    series(400, 2, (at) => ({
      ...UNANSWERED,
      src: `203.0.113.${at % 200}`,
      dst: host('10.2', at),
      dport: 5432,
    })),
    {
      kind: 'distributed-scan',
      severity: 'low',
      title: /200 outside hosts together scanned (399|400) hosts/,
    },
  );
  fires('a large scan from outside, as low', sweep(3000, 0.01, { src: STRANGER }), {
    kind: 'scan',
    severity: 'low',
    title: /^203.0.113.9 scanned/,
  });

  silent(
    'a browser that meets dead servers',
    series(300, 9, (at, random) => ({
      dst: scattered(at),
      dstBytes: 9e4 * random(),
      ...(at % 8 === 0 && UNANSWERED),
    })),
  );
  silent(
    'a peer-to-peer swarm',
    series(600, 4, (at, random) => ({
      dst: scattered(at),
      dport: 10_000 + 37 * at,
      dstBytes: 3e5 * random(),
      ...(random() < 0.7 && UNANSWERED),
    })),
  );
  silent(
    'a device that answers broadcasts, from one port to ever new ones',
    series(260, 3, (at) => ({
      ...UNANSWERED,
      proto: UDP,
      dst: '10.1.0.9',
      sport: 9999,
      dport: 33_000 + 97 * at,
      srcBytes: 600,
    })),
  );
  silent(
    'late segments from a server to the ports of closed connections',
    series(400, 3, (at) => ({
      ...UNANSWERED,
      state: 'SH',
      dst: '10.1.0.9',
      sport: 7102,
      dport: 50_000 + at,
    })),
  );
  calm(
    'a call that tries to punch through address translation',
    series(200, 0.1, (at) => ({ ...UNANSWERED, proto: UDP, dport: 40_000 + 3 * at })),
  );
  silent(
    'backscatter',
    series(400, 2, (at) => ({
      ...UNANSWERED,
      src: STRANGER,
      dst: host('10.2', at),
      sport: 80,
      dport: 1024 + 91 * at,
      state: 'OTH',
      srcFlags: SYN | ACK,
    })),
  );
  silent(
    'a traceroute',
    series(60, 0.1, (at) => ({ ...UNANSWERED, proto: UDP, dport: 33434 + at })),
  );
  silent(
    'a monitor whose hosts answer',
    series(100, 1, (at) => ({ ...PING, dst: host('10.2', at), dstPackets: at % 12 ? 1 : 0 })),
  );
});

describe('worm spread', () => {
  const from = (src: string, start: number) =>
    sweep(60, 0.5, { src }).map((flow) => ({ ...flow, start: flow.start + start }));
  const contact = (src: string, dst: string, start: number) => ({ src, dst, start, dport: 445 });
  const scans = [...from(PC, 0), ...from('10.3.0.1', 200), ...from('10.3.0.2', 400)];

  fires(
    'a scan that its targets take up',
    [...scans, contact(PC, '10.3.0.1', 40), contact('10.3.0.1', '10.3.0.2', 240)],
    {
      kind: 'worm',
      severity: 'high',
      title: /TCP port 445 spread from 10.1.0.7 to 2 hosts/,
    },
  );

  test('is not claimed of a host that scanned before it was reached', () => {
    const findings = findingsOn([...scans, contact(PC, '10.3.0.1', 900)]);
    expect(findings.map(({ kind }) => kind)).toEqual(['scan', 'scan', 'scan']);
  });
});

describe('fan-out', () => {
  const admin = (count: number, spec: object = {}) =>
    series(count, 20, (at) => ({ dst: host('10.2', at), dport: 3389, ...spec }));
  const mail = (count: number, src: string) =>
    series(count, 3, (at, random) => ({
      srcBytes: 2000 + 3e4 * random(),
      src,
      dst: scattered(at),
      dport: 25,
    }));

  fires('logins to many workstations', admin(30), {
    kind: 'fan-out',
    severity: 'high',
    title: /30 hosts on administrative ports/,
  });
  fires('mail sent straight to many servers', mail(80, PC), {
    kind: 'mass-mail',
    severity: 'high',
    title: /80 servers/,
  });
  fires(
    'a gang of spam senders, as one line',
    [3, 4, 5, 6, 7, 8].flatMap((at) => mail(200, host('10.1', at))),
    {
      kind: 'mass-mail',
      severity: 'high',
      title: /^6 hosts sent mail straight to 200 servers/,
    },
  );
  silent(
    'servers that everybody uses',
    [1, 2, 3, 7].flatMap((at) => admin(10, { src: host('10.1', at), dport: 445 })),
  );
  calm('a mail server', [...mail(80, '10.0.0.25'), { src: PC, dst: '10.0.0.25', dport: 587, start: 9 }]);
  silent(
    'a network where every host does it, the busy ones most',
    series(900, 4, (at, random) => ({
      src: host('10.1', Math.floor(50 ** random())),
      dst: scattered(at),
      dport: 25,
    })),
  );
});
