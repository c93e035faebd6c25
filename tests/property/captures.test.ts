import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dissect } from '@engine/features/packets/dissect';
import { flowDetail } from '@engine/features/packets/flow-detail';
import { flowStream } from '@engine/features/packets/flow-stream';
import { packetPage } from '@engine/features/packets/packet-page';
import { readInLanes } from '@engine/ingest/capture/capture-source';
import { CapturedPackets } from '@engine/ingest/capture/packet-store';
import { readCaptures } from '@engine/ingest/capture/read-captures';
import { listFiles } from '@engine/ingest/files/files';
import { StreamBuffer } from '@engine/ingest/streams/stream-buffer';
import { UserError } from '@shared/base/errors';
import {
  appended,
  bytesOf,
  clientHello,
  counted,
  dnsMessages,
  ethernet,
  hex,
  ip,
  pcap,
  pcapng,
  tcpSession,
  tlsRecord,
  udpExchange,
  writeCapture,
  type Frame,
} from '../support/captures';
import { inlineRunner } from '../support/inline-runner';
import { LINKS, TUNNELS } from '../unit/capture/envelopes';
import { QUIC_VERSIONS, quicInitial } from '../support/quic-initial';
import { rowsOf } from '../unit/capture/rows';

/** Set ODDFLOW_FUZZ to a larger number for a longer search. */
const EFFORT = Number(process.env.ODDFLOW_FUZZ ?? 1);
const runs = (count: number) => ({ seed: EFFORT, numRuns: count * EFFORT });

const HELLO = clientHello('a.example', 20);
const DIALOGUES = [
  (ends) =>
    tcpSession(
      ends,
      'GET /a HTTP/1.1\r\nHost: a.example\r\nAuthorization: Basic eA==\r\n\r\n',
      'HTTP/1.1 401 No\r\n\r\n',
    ),
  (ends) => tcpSession(ends, tlsRecord(HELLO), tlsRecord('secret', 23)),
  (ends) => tcpSession(ends, '', '220 FTP\r\n', 'PASS x\r\n', '530 No\r\n'),
  (ends) => tcpSession(ends, ...dnsMessages('a.example', '2001:db8::9').map((message) => counted(message))),
  (ends) => udpExchange(ends, ...dnsMessages('a.example', '192.0.2.9')),
  (ends) => udpExchange(ends, quicInitial(QUIC_VERSIONS['version 1'], 0, 0, HELLO)),
  (ends) => udpExchange(ends, bytesOf([1], Buffer.alloc(235), hex('63825363 350103 0c0141 32040a000001 ff'))),
];

function inFragments({ time, bytes }: Frame): Frame[] {
  if (bytes[14] !== 0x45 || bytes.length < 60) return [{ time, bytes }];
  const [src, dst] = [26, 30].map((at) => bytes.subarray(at, at + 4).join('.'));
  const id = Math.round(time * 1000) & 0xffff;
  return [
    ip(src, dst, bytes[23], bytes.subarray(34, 58), { id, fragment: 0x2000 }),
    ip(src, dst, bytes[23], bytes.subarray(58), { id, fragment: 3 }),
  ].map((packet) => ({ time, bytes: ethernet(packet) }));
}

const conversation = fc
  .record({
    dialogue: fc.constantFrom(...DIALOGUES),
    hosts: fc
      .tuple(fc.constantFrom(['10.0.0.', '192.0.2.'], ['2001:db8::1:', '2001:db8::']), fc.nat(2), fc.nat(4))
      .map(([[inside, outside], one, other]) => ({ src: inside + (1 + one), dst: outside + (5 + other) })),
    sport: fc.integer({ min: 30000, max: 30020 }),
    dport: fc.constantFrom(53, 80, 4444),
    time: fc.nat(200),
    segmentBytes: fc.constantFrom(1400, 30),
    tunnel: fc.option(fc.constantFrom(...TUNNELS), { freq: 2 }),
    fragmented: fc.boolean(),
  })
  .map(({ dialogue, hosts, tunnel, fragmented, ...ends }) =>
    dialogue({ ...hosts, ...ends })
      .map(({ time, bytes }) => ({ time, bytes: tunnel ? ethernet(tunnel[1](bytes.subarray(14))) : bytes }))
      .flatMap((frame) => (fragmented ? inFragments(frame) : [frame])),
  );

const capture = fc
  .record({
    conversations: fc.array(conversation, { minLength: 1, maxLength: 4 }),
    link: fc.option(fc.constantFrom(...Object.values(LINKS)), { freq: 2 }),
    write: fc.constantFrom(pcap, pcapng),
    bigEndian: fc.boolean(),
    snapLength: fc.oneof(fc.constant(65535), fc.integer({ min: 1, max: 160 })),
  })
  .map(({ conversations, link, write, ...options }) => {
    const relink = ({ time, bytes }) => ({
      time,
      bytes: link ? bytesOf(hex(link[1]), bytes.subarray(14)) : bytes,
    });
    return write(conversations.flat().map(relink), { ...options, linkType: link?.[0] });
  });

const PATH = writeCapture('');
async function read(content: Buffer, chunkBytes = 1 << 16) {
  writeFileSync(PATH, content);
  return readCaptures({ files: listFiles([PATH]), chunkBytes }, () => {});
}

test('any chunk size gives the same flows and index', async () => {
  await fc.assert(
    fc.asyncProperty(capture, fc.integer({ min: 7, max: 3000 }), async (content, chunkBytes) => {
      const [whole, chunked] = [await read(content), await read(content, chunkBytes)];
      expect(rowsOf(chunked)).toEqual(rowsOf(whole));
      expect([...chunked.packets.offset]).toEqual([...whole.packets.offset]);
      expect(chunked.health).toEqual(whole.health);
    }),
    runs(40),
  );
});

test('any number of lanes reads the same traffic, to the last code', async () => {
  const mixed = fc
    .array(fc.tuple(conversation, fc.boolean()), { minLength: 1, maxLength: 20, size: 'max' })
    .map((all) => all.flatMap(([frames, isMirrored]) => (isMirrored ? [...frames, ...frames] : frames)))
    .map((frames) => frames.map(({ time, bytes }) => ({ time: time % 2, bytes })));
  await fc.assert(
    fc.asyncProperty(mixed, fc.constantFrom(2, 3, 8), fc.nat(2), async (frames, lanes, form) => {
      const [early, late] = [frames.filter(({ time }) => time < 1), frames.filter(({ time }) => time >= 1)];
      const files = [[pcap(frames)], [appended(late, early)], [pcap(frames), pcap(late)]][form];
      const job = { files: listFiles(files.map((file, at) => writeCapture(file, `${at}.pcap`))) };
      expect(await readInLanes(job, lanes, { runner: inlineRunner })).toEqual(readCaptures(job, () => {}));
    }),
    runs(60),
  );
});

test('lanes leave a capture that was appended to itself to a single one', async () => {
  const frames = tcpSession({ src: '10.0.0.1', dst: '10.0.0.2', dport: 80 }, 'ask', 'answer').map(
    ({ bytes }, time) => ({ time, bytes }),
  );
  const job = { files: listFiles([writeCapture(appended(frames, frames))]) };
  expect(await readInLanes(job, 2, { runner: inlineRunner })).toBeNull();
  expect(readCaptures(job, () => {}).health.duplicatePackets).toBe(frames.length);
});

test.each([
  ['packets too small for the shared index', Buffer.alloc(20), undefined],
  [
    'traffic past the limits',
    udpExchange({ src: '10.0.0.1', dst: '10.0.0.2', dport: 9 }, 'a text')[0].bytes,
    50,
  ],
])('lanes leave %s to a single one', async (_, bytes, packets = Infinity) => {
  const files = listFiles([writeCapture(pcap(Array.from({ length: 100 }, (_, time) => ({ time, bytes }))))]);
  expect(
    await readInLanes({ files, limits: { flows: 99, packets } }, 2, { runner: inlineRunner }),
  ).toBeNull();
});

test('any cut or changed bytes give a clear error, or traffic in which every packet is accounted for and can be shown', async () => {
  const changes = fc.array(fc.tuple(fc.noBias(fc.nat(1e6)), fc.oneof(fc.nat(255), fc.constantFrom(0, 255))), {
    maxLength: 30,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(
      capture,
      changes,
      fc.option(fc.noBias(fc.nat(1e6)), { freq: 2 }),
      async (original, bytes, cut) => {
        const content = Buffer.from(
          original.subarray(0, cut === null ? undefined : 1 + (cut % original.length)),
        );
        for (const [at, value] of bytes) content[at % content.length] = value;
        const traffic = await read(content).catch((error) => {
          expect(error).toBeInstanceOf(UserError);
          expect(error.message).toMatch(/^test.pcap: .+$/);
        });
        if (!traffic) return;

        const { flows, packets, health } = traffic;
        const store = new CapturedPackets(traffic);
        let joined = 0;
        for (let flow = 0; flow < flows.count; flow++) {
          const { rows } = packetPage(store, flow, 0);
          expect(rows.length).toBe(flows.srcPackets[flow] + flows.dstPackets[flow]);
          expect(flowDetail(traffic, flow).duration).toBeGreaterThanOrEqual(0);
          expect(store.stream(flow, false, 500).length).toBeLessThanOrEqual(500);
          flowStream(store, flow);
          joined += rows.length;
        }
        for (let packet = 0; packet < packets.count; packet++) dissect(store, packet);
        store.close();
        expect(Object.values(health.skipped).reduce((sum, count) => sum + count, joined)).toBe(packets.count);
      },
    ),
    runs(400),
  );
});

test('pieces of a stream, in any order and overlapping, give its bytes up to the first gap', () => {
  const whole = Buffer.from(Array.from({ length: 60 }, (_, at) => at));
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(50), fc.nat(10)), { maxLength: 40, size: 'max' }),
      fc.nat(70),
      (pieces, limit) => {
        const stream = new StreamBuffer(limit);
        for (const [start, length] of pieces) stream.place(start, whole, start, start + length);
        let known = 0;
        while (known < limit && pieces.some(([start, length]) => known >= start && known < start + length))
          known++;
        expect(stream.bytes.subarray(0, stream.length)).toEqual(whole.subarray(0, known));
      },
    ),
    runs(200),
  );
});
