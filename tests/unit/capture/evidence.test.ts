import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { coverageOf } from '@engine/features/packets/coverage';
import { dissect } from '@engine/features/packets/dissect';
import { exportPcapng } from '@engine/features/packets/export-pcapng';
import { flowStream } from '@engine/features/packets/flow-stream';
import { packetPage } from '@engine/features/packets/packet-page';
import { wiresharkFilter } from '@engine/features/packets/wireshark-filter';
import { CapturedPackets } from '@engine/ingest/capture/packet-store';
import {
  dnsMessages,
  framesOf,
  ip,
  pcap,
  pcapng,
  readCapture,
  readPaths,
  tcpSession,
  udp,
  udpExchange,
  writeCapture,
} from '../../support/captures';
import { EPOCH } from '../../support/traffic';
import { TUNNELS } from './envelopes';
import { WEB } from './rows';

const HAS_TSHARK = spawnSync('tshark', ['-v']).status === 0;
const tshark = (path: string, fields: string[], filter = '') =>
  execFileSync(
    'tshark',
    ['-n', '-r', path, '-Y', filter, '-T', 'fields', ...fields.flatMap((field) => ['-e', field])],
    { encoding: 'utf8', stdio: 'pipe' },
  )
    .split('\n')
    .slice(0, -1);

async function using<Result>(
  content: Parameters<typeof readCapture>[0],
  use: (store: CapturedPackets) => Result,
) {
  const store = new CapturedPackets(await readCapture(content));
  try {
    return use(store);
  } finally {
    store.close();
  }
}
const text = (bytes: Uint8Array) => Buffer.from(bytes).toString();

describe('streams', () => {
  const session = () => tcpSession({ ...WEB, segmentBytes: 4 }, 'aaaabbbbcccc', 'fine\x00\r\n', 'bye');

  test('order is restored and retransmissions drop out', async () => {
    const frames = session();
    [frames[3].time, frames[4].time] = [frames[4].time, frames[3].time];
    await using([...frames, frames[5]], (store) => {
      expect([text(store.stream(0, false, 99)), text(store.stream(0, false, 5))]).toEqual([
        'aaaabbbbccccbye',
        'aaaab',
      ]);
      expect(flowStream(store, 0).turns.map((turn) => [turn.fromResponder, text(turn.bytes)])).toEqual([
        [false, 'aaaabbbbcccc'],
        [true, 'fine\x00\r\n'],
        [false, 'bye'],
      ]);
    });
  });

  test("a gap ends the sensors' stream, and is marked in the analyst's", async () => {
    await using(session().toSpliced(4, 1), (store) => {
      expect(text(store.stream(0, false, 99))).toBe('aaaa');
      const { frame, missing, bytes } = flowStream(store, 0).turns[1];
      expect([frame, missing, text(bytes)]).toEqual([5, 4, 'cccc']);
    });
  });

  test('replay visits every payload in order', async () => {
    await using(session(), (store) => {
      const payloads: string[] = [];
      store.replay((packet, bytes, start, end) => (payloads[packet] = text(bytes.subarray(start, end))));
      expect(payloads.join('|')).toBe('|||aaaa|bbbb|cccc|fine|\0\r\n|bye|||');
    });
  });
});

test('packets are summarised, and each field points at its bytes', async () => {
  const question = udp({ ...WEB, dport: 53 }, dnsMessages('a.example')[0]);
  const [, inVxlan] = TUNNELS.find(([kind]) => kind === 'vxlan')!;
  await using(framesOf([inVxlan(question)]), (store) => {
    expect(packetPage(store, 0, 0).rows).toMatchObject([{ frame: 1, summary: 'DNS query a.example' }]);
    const { bytes, layers } = dissect(store, 0);
    expect(layers.map(({ name }) => name).join()).toBe(
      'Frame 1,Ethernet,IPv4,UDP,VXLAN,Ethernet,IPv4,UDP,DNS',
    );
    const source = layers[6].fields.find(({ name }) => name === 'Source')!;
    expect([source.value, bytes.subarray(source.start, source.end).join('.')]).toEqual([WEB.src, WEB.src]);
  });
});

test('coverage finds a pause and half-seen connections', async () => {
  const frames = Array.from({ length: 60 }, (_, at) =>
    tcpSession({ ...WEB, time: at < 30 ? at : at + 500 }, 'x'),
  );
  frames[0] = frames[0].filter(({ bytes }) => bytes[26] === 10);
  const coverage = coverageOf(await readCapture(frames.flat()));
  expect(coverage).toMatchObject({ oneWayFlows: 1, connections: 60, halfSeenConnections: 1 });
  expect(coverage.gaps.map(({ start, end }) => [start, end].map((time) => Math.round(time - EPOCH)))).toEqual(
    [[29, 530]],
  );
});

describe('handing over', () => {
  const frames = Array.from({ length: 12 }, (_, at) => [
    ...tcpSession({ ...WEB, dst: `192.0.2.${at % 3}`, time: at + 1e-9 * at }, `call ${at}`),
    ...udpExchange(
      { src: '2001:db8::1', dst: '2001:db8::2', sport: 3000 + at, dport: 53, time: at + 0.0035 },
      ...dnsMessages('a.example'),
    ),
  ]).flat();
  const raw = pcap([{ time: 99, bytes: udp(WEB, 'raw') }], { linkType: 101 });
  const paths = [
    writeCapture(pcapng(frames, { nanoseconds: true, bigEndian: true })),
    writeCapture(raw, 'raw.pcap'),
  ];
  const rowsIn = ({ packets }, flows: number[]) =>
    [...packets.flow.keys()].filter((row) => flows.includes(packets.flow[row]));

  async function exported(flows: number[]) {
    const [traffic, path] = [await readPaths(paths), writeCapture('', 'out.pcapng')];
    const comments = [
      { text: 'Süß <b>', flows: Uint32Array.of(1, 2) },
      { text: 'é'.repeat(40_000), flows: Uint32Array.of(24) },
    ];
    exportPcapng({ traffic, flows: Uint32Array.from(flows), filter: '', comments, path });
    return { traffic, path };
  }

  test('an export reads back as the same packets', async () => {
    const { traffic, path } = await exported([2, 3, 24]);
    const original = new CapturedPackets(traffic);
    const wanted = rowsIn(traffic, [2, 3, 24]).map((row) => Buffer.from(original.frame(row)));
    original.close();
    await using(readFileSync(path), (store) => {
      expect(
        Array.from(store.traffic.packets.flow, (_, row) => row).map((row) => Buffer.from(store.frame(row))),
      ).toEqual(wanted);
    });
  });

  test.skipIf(!HAS_TSHARK)(
    'tshark reads back exactly those packets, to the nanosecond, with the notes',
    async () => {
      const { traffic, path } = await exported([2, 3, 24]);
      const fields = ['frame.time_epoch', 'frame.len', 'frame.protocols', 'tcp.payload'];
      const all = paths.flatMap((source) => tshark(source, fields));
      expect(tshark(path, fields)).toEqual(rowsIn(traffic, [2, 3, 24]).map((row) => all[row]));
      expect(tshark(path, ['frame.comment'])).toEqual([
        'Süß <b>',
        ...Array(8).fill(''),
        expect.stringMatching(/^é{200}/),
      ]);
    },
  );

  test.skipIf(!HAS_TSHARK).each([[[6]], [[0, 3, 7]], [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]]])(
    'a Wireshark filter finds flows %j',
    async (flows) => {
      const traffic = await readPaths(paths.slice(0, 1));
      const { byEnds, byFrames } = wiresharkFilter(traffic, Uint32Array.from(flows));
      const frames = rowsIn(traffic, flows).map((row) => String(row + 1));
      expect(tshark(paths[0], ['frame.number'], byEnds)).toEqual(frames);
      expect(tshark(paths[0], ['frame.number'], byFrames!.text)).toEqual(frames);
    },
  );

  test.skipIf(!HAS_TSHARK)(
    'Wireshark filters keep fragments and extension headers, and the exact one no stranger',
    async () => {
      const ends = { src: '10.0.0.1', dst: '10.0.0.2' };
      const datagram = udp({ ...ends, dport: 9 }, 'x'.repeat(40)).subarray(20);
      const fragments = [0, 2, 4].map((at) =>
        ip(ends.src, ends.dst, 17, datagram.subarray(8 * at, 8 * at + 16), {
          id: 7,
          fragment: at + (at < 4 ? 0x2000 : 0),
        }),
      );
      const behindOptions = ip('2001:db8::1', '2001:db8::2', 60, [253, 0, 1, 4, 0, 0, 0, 0, 1, 2, 3, 4]);
      const probes = Array.from({ length: 20 }, (_, at) => udp({ ...ends, sport: 5000 + at, dport: 7 }, 'x'));
      const path = writeCapture(pcap(framesOf([...fragments, behindOptions, ...probes])));
      const traffic = await readPaths([path]);
      const matched = (flows: number[]) => {
        const { byEnds, byFrames } = wiresharkFilter(traffic, Uint32Array.from(flows));
        return [byFrames!.text, byEnds].map((filter) => tshark(path, ['frame.number'], filter).length);
      };
      expect([matched([0]), matched([1])]).toEqual([
        [3, 3],
        [1, 1],
      ]);
      expect(matched(Array.from({ length: 10 }, (_, at) => 2 + 2 * at))).toEqual([10, 19]);
    },
  );
});
