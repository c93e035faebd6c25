import { describe, expect, test } from 'vitest';
import { communityId } from '@engine/traffic/community-id';
import { textAt } from '@engine/traffic/text-dictionary';
import { ACK, FIN, ICMP, RST, SYN } from '@shared/network/protocols';
import {
  bytesOf,
  ethernet,
  framesOf,
  hex,
  ip,
  pcap,
  readCapture,
  readPaths,
  reversed,
  tcp,
  tcpSession,
  udp,
  udpExchange,
  writeCapture,
} from '../../support/captures';
import { readRows, rowsOf, WEB } from './rows';

const FLAGS = { s: SYN, h: SYN | ACK, a: ACK, d: ACK, f: FIN | ACK, r: RST };

/** As in Zeek's history: capitals are the client's packets. */
const history = (letters: string, time = 0, seq = 0) =>
  framesOf(
    [...letters].map((letter) =>
      tcp(
        letter < 'a' ? WEB : reversed(WEB),
        FLAGS[letter.toLowerCase()],
        seq,
        /d/i.test(letter) ? '\x99\x99' : '',
      ),
    ),
    time,
  );

describe('TCP states', () => {
  test.each([
    ['SSS', 'S0'],
    ['ShADd', 'S1'],
    ['ShADdFfA', 'SF'],
    ['ShADFdRf', 'SF'],
    ['Sr', 'REJ'],
    ['ShAF', 'S2'],
    ['ShAf', 'S3'],
    ['ShR', 'RSTO'],
    ['ShADr', 'RSTR'],
    ['SR', 'RSTOS0'],
    ['hr', 'RSTRH'],
    ['SADF', 'SH'],
    ['hdf', 'SHR'],
    ['dAD', 'OTH'],
    ['R', 'OTH'],
    ['hSAD', 'S1'],
  ])('%s is %s', async (letters, state) => {
    expect(await readRows(history(letters))).toMatchObject([{ ...WEB, state }]);
  });
});

describe('where flows begin and end', () => {
  test('a SYN after a close, or with another sequence number, opens a new flow', async () => {
    const rows = await readRows([
      ...history('ShAFfA'),
      ...history('S', 1),
      ...history('S', 2),
      ...history('S', 3, 99),
    ]);
    expect(rows.map(({ packets }) => packets)).toEqual([
      [4, 2],
      [2, 0],
      [1, 0],
    ]);
  });

  test('an open connection outlasts an hour of silence, and UDP does not outlast two minutes', async () => {
    expect(await readRows([...history('ShA'), ...history('DFf', 3600)])).toMatchObject([{ state: 'SF' }]);
    const times = [0, 30, 150];
    expect(await readRows(times.flatMap((time) => udpExchange({ ...WEB, time }, 'x')))).toHaveLength(2);
  });

  test('a flow spans rotated files, in whatever order they are named', async () => {
    const frames = tcpSession(WEB, 'GET / HTTP/1.1\r\nHost: a.example\r\n\r\n');
    const traffic = await readPaths([
      writeCapture(pcap(frames.slice(3)), 'a'),
      writeCapture(pcap(frames.slice(0, 3)), 'b'),
    ]);
    expect(rowsOf(traffic)).toEqual(await readRows(frames));
    expect(traffic.files.map(({ name }) => name)).toEqual(['b', 'a']);
  });

  test('one file for each direction gives the same flows as one for both', async () => {
    const frames = [0, 20, 40].flatMap((time) => tcpSession({ ...WEB, time }, 'ask', 'answer'));
    const side = (last: number) => writeCapture(pcap(frames.filter(({ bytes }) => bytes[26] === last)));
    const rows = rowsOf(await readPaths([side(10), side(192)]));
    expect(rows).toMatchObject([0, 20, 40].map((start) => ({ start, state: 'SF', packets: [5, 3] })));
  });

  test('echoes pair up, and a quoted header is no flow', async () => {
    const quoted = bytesOf(hex('0303 0000 00000000'), udp({ ...WEB, dport: 9 }, 'x'));
    const rows = await readRows(
      framesOf([
        ip(WEB.src, WEB.dst, ICMP, hex('0800 0000 00010001')),
        ip(WEB.dst, WEB.src, ICMP, hex('0000 0000 00010001')),
        ip(WEB.dst, WEB.src, ICMP, quoted),
      ]),
    );
    expect(rows).toMatchObject([
      { proto: ICMP, sport: -1, packets: [1, 1] },
      { proto: ICMP, src: WEB.dst, packets: [1, 0] },
    ]);
  });
});

describe('direction', () => {
  test('counters and the packet index swap with the roles', async () => {
    const traffic = await readCapture([...history('d'), ...history('dA', 0.01, 2)]);
    expect(rowsOf(traffic)).toMatchObject([{ ...WEB, packets: [1, 2], bytes: [40, 84] }]);
    expect([...traffic.packets.fromResponder]).toEqual([1, 1, 0]);
  });

  test('content shows the server where ports do not', async () => {
    const ends = { ...WEB, sport: 50000, dport: 50001 };
    const rows = await readRows(framesOf([tcp(reversed(ends), ACK, 1, 'HTTP/1.1 200 OK\r\n\r\n')]));
    expect(rows).toMatchObject([ends]);
  });

  test('a broadcast address never originates', async () => {
    const ends = { src: '10.0.0.1', sport: 137, dst: '10.0.0.255', dport: 40000 };
    expect(await readRows(udpExchange(ends, 'x'))).toMatchObject([ends]);
  });
});

describe('sizes and health', () => {
  const data = tcp(WEB, ACK, 1, 'x'.repeat(500));

  test('padding is no payload, and offload takes the length of the frame', async () => {
    const offloaded = Buffer.from(data).fill(0, 2, 4);
    const rows = await readRows(framesOf([bytesOf(tcp(WEB, ACK), '\0'.repeat(6)), offloaded]));
    expect(rows).toMatchObject([{ bytes: [40 + 540, 0] }]);
  });

  test('a snap length within the TCP header loses neither ports nor bytes', async () => {
    const traffic = await readCapture(pcap(framesOf([data]), { snapLength: 38 }));
    expect(rowsOf(traffic)).toMatchObject([{ ...WEB, bytes: [540, 0] }]);
    expect(traffic.health).toMatchObject({ cutPackets: 1, malformed: {} });
  });

  test('what joins no flow is counted by reason, and ARP gives events', async () => {
    const arp = ethernet(hex('0001 0800 0604 0002 02aabbccddee 0a000009 000000000000 0a000001'), 0x0806);
    const others = [
      arp,
      arp,
      ethernet(hex('00'), 0x88cc),
      ethernet(data).subarray(0, 20),
      ethernet(tcp(WEB, SYN | FIN)),
    ];
    const { health, events } = await readCapture(others.map((bytes, time) => ({ time, bytes })));
    expect(health.skipped).toEqual({ ARP: 2, 'not IP: LLDP': 1, 'cut within the IP header': 1 });
    expect(health.malformed).toEqual({ 'TCP SYN with FIN or RST': 1 });
    const claims = Array.from(events.link.mac, (code) => textAt(events.texts, code));
    expect(claims.filter((mac) => mac === '02:aa:bb:cc:dd:ee')).toHaveLength(2);
  });
});

test("the Community ID is the specification's example, from either end", async () => {
  const ends = { src: '128.232.110.120', sport: 34855, dst: '66.35.250.204', dport: 80 };
  for (const opener of [ends, reversed(ends)]) {
    expect(communityId(await readCapture(framesOf([tcp(opener, SYN)])), 0)).toBe(
      '1:LQU9qZlK+B5F3KDmev6m5PMibrg=',
    );
  }
});
