import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { ACK, TCP, UDP } from '@shared/network/protocols';
import {
  appended,
  bytesOf,
  ethernet,
  hex,
  ip,
  pcap,
  pcapng,
  readCapture,
  readPaths,
  tcp,
  tcpSession,
  udp,
  udpExchange,
  writeCapture,
  type Frame,
} from '../../support/captures';
import { rowsOf, WEB } from './rows';

const V6 = { src: '2001:db8::1', dst: '2001:db8::2', dport: 443 };
const FRAMES = Array.from({ length: 20 }, (_, time) => [
  ...tcpSession({ ...WEB, sport: 2000 + time, time }, `call ${time}`, 'answer'),
  ...tcpSession({ ...V6, sport: 2000 + time, time: time + 0.3 }, `call ${time}`, 'answer'),
  ...udpExchange({ ...WEB, sport: 2000 + time, time: time + 0.6 }, 'ping', 'pong'),
]).flat();

const volumes = (traffic) => rowsOf(traffic).map((row) => ({ ...row, record: 0 }));
const doubled = (delay: number, change = (bytes: Buffer) => bytes): Frame[] =>
  FRAMES.flatMap((frame) => [
    frame,
    { time: frame.time + delay, bytes: change(Buffer.from(frame.bytes)) },
  ]).sort((a, b) => a.time - b.time);
const tagged = (bytes: Buffer) => bytesOf(bytes.subarray(0, 12), hex('8100 0007'), bytes.subarray(12));
const routed = (bytes: Buffer) => (bytes[bytes[14] >> 4 === 4 ? 22 : 21]--, bytes);

test.each([
  ['a mirror port', [pcap(doubled(0.00002))]],
  ['another hardware address', [pcap(doubled(0.01, (bytes) => bytes.fill(9, 6, 12)))]],
  ['another VLAN', [pcap(doubled(0.01, tagged))]],
  ['another TTL', [pcap(doubled(0.01, routed))]],
  ['the same capture, also gzipped', [pcap(FRAMES), gzipSync(pcap(FRAMES))]],
  ['the same capture in another format', [pcap(FRAMES), pcapng(FRAMES)]],
  ['a capture appended to itself', [appended(FRAMES, FRAMES)]],
])('copies count once: %s', async (_, files) => {
  const traffic = await readPaths(files.map((file) => writeCapture(file)));
  expect(volumes(traffic)).toEqual(volumes(await readCapture(FRAMES)));
  expect([traffic.packetCount, traffic.health.skipped]).toEqual([
    2 * FRAMES.length,
    { duplicate: FRAMES.length },
  ]);
});

test('files that overlap in part lose only what they share', async () => {
  const traffic = await readPaths(
    [FRAMES.slice(0, 200), FRAMES.slice(150)].map((part) => writeCapture(pcap(part))),
  );
  expect(volumes(traffic)).toEqual(volumes(await readCapture(FRAMES)));
  expect(traffic.health.skipped).toEqual({ duplicate: 50 });
});

const segment = tcp(WEB, ACK, 1, 'data');
const withId = (id: number) => ip(WEB.src, WEB.dst, TCP, segment.subarray(20), { id });
const fragment = (place: number) => ip(WEB.src, WEB.dst, UDP, Buffer.alloc(16), { id: 5, fragment: place });

test.each([
  ['a retransmission on a timer', 0.2, [segment, segment], 0],
  ['a fast retransmission', 0.0001, [withId(1), withId(2)], 0],
  ['repeated acknowledgements', 0.0001, Array(4).fill(tcp(V6, ACK, 1)), 0],
  [
    'datagrams that differ only at their end',
    0.0001,
    ['a', 'b'].map((end) => udp(V6, 'x'.repeat(200) + end)),
    0,
  ],
  [
    'encrypted packets of one size',
    0.0001,
    ['first one', 'other one'].map((data) => ip(WEB.src, WEB.dst, 50, data)),
    0,
  ],
  ['fragments', 0.0001, [0x2000, 0x2000, 2, 2].map(fragment), 2],
  ['a flood of one packet', 0.0001, Array(5000).fill(udp(WEB, 'flood')), 7],
])('%s', async (_, step, packets, copies) => {
  const { health } = await readCapture(
    packets.map((bytes, at) => ({ time: at * step, bytes: ethernet(bytes) })),
  );
  expect(health.duplicatePackets).toBe(copies);
});

test("pktmon's Wi-Fi frames are read although they are filed as Ethernet", async () => {
  const header = hex('8801 0000 020000000001 020000000002 020000000003 0000 0000 aaaa03000000 0800');
  expect(rowsOf(await readCapture([{ time: 0, bytes: bytesOf(header, segment) }]))).toMatchObject([WEB]);
});
