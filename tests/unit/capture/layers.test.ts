import { describe, expect, test } from 'vitest';
import { openPackets } from '@engine/ingest/capture/packet-store';
import { ACK, UDP } from '@shared/network/protocols';
import {
  bytesOf,
  dnsMessages,
  framesOf,
  hex,
  ip,
  pcap,
  pcapng,
  pcapngBlock,
  readCapture,
  tcp,
  tcpSession,
  u16,
  udp,
} from '../../support/captures';
import { EPOCH } from '../../support/traffic';
import { LINKS, OUTER, TUNNELS } from './envelopes';
import { readRows, rowsOf, WEB } from './rows';

const REQUEST = 'GET /x HTTP/1.1\r\nHost: a.example\r\n\r\n';
const INNER = tcp(WEB, ACK, 1, REQUEST);
const INNER_FLOW = { ...WEB, name: 'a.example', bytes: [INNER.length, 0] };

describe('containers', () => {
  const frames = tcpSession({ ...WEB, time: 0.25 }, REQUEST);

  test.each([pcap, pcapng].flatMap((write) => [false, true].map((bigEndian) => ({ write, bigEndian }))))(
    '$write.name in nanoseconds, big-endian: $bigEndian',
    async ({ write, bigEndian }) => {
      expect(await readRows(write(frames, { bigEndian, nanoseconds: true }))).toEqual(await readRows(frames));
    },
  );

  test('sections differ in byte order and link type, and unknown blocks are passed over', async () => {
    const raw = pcapng([{ time: 9, bytes: udp(WEB, 'late') }], { bigEndian: true, linkType: 101 });
    const traffic = await readCapture(bytesOf(pcapng(frames), pcapngBlock(0x777, [1, 2]), raw));
    expect(rowsOf(traffic)).toMatchObject([{ name: 'a.example' }, { proto: UDP, start: 9, record: 8 }]);
    const store = openPackets(traffic);
    expect([7, 3].map((packet) => Buffer.from(store.payload(packet)).toString())).toEqual(['late', REQUEST]);
    store.close();
  });

  test('an interface may count in powers of two from an offset, and a simple packet has no time', async () => {
    const [{ bytes }] = frames;
    const options = bytesOf(
      hex('0900 0100 8a000000 0e00 0800'),
      hex(EPOCH.toString(16).padStart(16, '0')).reverse(),
    );
    const traffic = await readCapture(
      bytesOf(
        pcapng([]),
        pcapngBlock(1, [1, 0], options),
        pcapngBlock(6, [1, 0, 1536, bytes.length, bytes.length], bytes),
        pcapngBlock(3, [bytes.length], bytes),
      ),
    );
    expect([...traffic.packets.time]).toEqual([EPOCH + 1.5, EPOCH + 1.5]);
  });

  test('a record may be larger than 65,535 bytes and than the snap length', async () => {
    const file = pcap(framesOf([tcp(WEB, ACK, 1, 'x'.repeat(200_000)).fill(0, 2, 4)]));
    file.writeUInt32LE(96, 16);
    expect(await readRows(file)).toMatchObject([{ bytes: [200_040, 0] }]);
  });
});

describe('links', () => {
  test.each(Object.entries(LINKS))('%s', async (_, [linkType, header]) => {
    expect(
      await readRows(pcap([{ time: 0, bytes: bytesOf(hex(header), INNER) }], { linkType })),
    ).toMatchObject([INNER_FLOW]);
  });

  test('another link type is counted and named', async () => {
    const { health } = await readCapture(pcap(framesOf([INNER]), { linkType: 220 }));
    expect(health.skipped).toEqual({ 'link type 220 (USB)': 1 });
    expect(health.warnings).toEqual(['test.pcap: no packet joined a flow (mostly link type 220 (USB))']);
  });
});

describe('tunnels', () => {
  test.each(TUNNELS)('%s', async (tunnel, wrap) => {
    const outer = [OUTER.src, OUTER.dst];
    expect(await readRows(framesOf([wrap(INNER)]))).toMatchObject([{ ...INNER_FLOW, tunnel, outer }]);
  });

  test('nesting ends at a fixed depth', async () => {
    const nested = (depth: number) => (depth ? ip(OUTER.src, OUTER.dst, 4, nested(depth - 1)) : INNER);
    expect(await readRows(framesOf([nested(4), nested(50)]))).toMatchObject([
      INNER_FLOW,
      { ...OUTER, proto: 4 },
    ]);
  });

  test.each([4789, 6081, 2152, 3544])('port %i alone makes none', async (dport) => {
    const rows = await readRows(
      framesOf([udp({ ...OUTER, dport }, bytesOf(hex('08ff0000 00000000'), 'x'.repeat(60)))]),
    );
    expect(rows).toMatchObject([{ dport, tunnel: '' }]);
  });
});

describe('IPv6 and fragments', () => {
  const SIX = { src: '2001:db8::1', dst: '2001:db8::2', dport: 53 };
  const datagram = udp(SIX, dnsMessages('long.example')[0]).subarray(40);

  test('extension headers and AH are passed', async () => {
    const headers = hex('3c00 000000000000 3300 000000000000 1101 0000 00000001 00000001');
    const rows = await readRows(framesOf([ip(SIX.src, SIX.dst, 0, bytesOf(headers, datagram))]));
    expect(rows).toMatchObject([{ ...SIX, proto: UDP, name: 'long.example' }]);
  });

  test('IPv6 fragments join their first', async () => {
    const piece = (start: number, end?: number) =>
      ip(
        SIX.src,
        SIX.dst,
        44,
        bytesOf([UDP, 0], u16(start | (end ? 1 : 0)), hex('00000007'), datagram.subarray(start, end)),
      );
    expect(await readRows(framesOf([piece(0, 24), piece(24)]))).toMatchObject([
      { name: 'long.example', packets: [2, 0] },
    ]);
  });

  const segment = INNER.subarray(20);
  const fragments = [0, 8, 40].map((start, at, starts) =>
    ip(WEB.src, WEB.dst, 6, segment.subarray(start, starts[at + 1]), {
      id: 7,
      fragment: start / 8 + (at < 2 ? 0x2000 : 0),
    }),
  );

  test('IPv4 fragments join in any order, also where they split the TCP header', async () => {
    const traffic = await readCapture(framesOf(fragments.toReversed()));
    expect(rowsOf(traffic)).toMatchObject([
      { ...INNER_FLOW, record: 1, packets: [3, 0], bytes: [60 + segment.length, 0] },
    ]);
    const store = openPackets(traffic);
    expect(Buffer.from(store.stream(0, false, 100)).toString()).toBe(REQUEST);
    store.close();
  });

  test('fragments without their first make a flow without ports', async () => {
    const traffic = await readCapture(framesOf(fragments.slice(1)));
    expect(rowsOf(traffic)).toMatchObject([{ sport: -1, packets: [2, 0] }]);
    expect(traffic.health.malformed).toEqual({ 'fragments missing': 2 });
  });
});
