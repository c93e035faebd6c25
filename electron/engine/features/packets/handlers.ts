import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Handlers } from '@shared/api';
import type { PacketsApi } from '@shared/api/packets';
import type { StreamChoice } from '@shared/api/streams';
import { UserError } from '@shared/base/errors';
import { derived } from '../../base/derived';
import type { Runner } from '../../base/pool/runner';
import { CapturedPackets } from '../../ingest/capture/packet-store';
import type { Traffic } from '../../traffic/traffic';
import type { Desk } from '../kit/desk';
import { commentsOn } from './comments';
import { dissect } from './dissect';
import { flowDetail } from './flow-detail';
import type { FlowStream } from './flow-stream';
import { packetPage } from './packet-page';
import { StreamReading } from './stream-reading';

function checked(row: number, count: number): number {
  if (!Number.isInteger(row) || row < 0 || row >= count)
    throw new UserError('It is no longer part of this case.');
  return row;
}

const coverageOf = derived((traffic: Traffic, runner: Runner) => runner.run('packets', 'coverage', traffic));

const streamOf = derived((traffic: Traffic, flow: number, runner: Runner) =>
  runner.run('packets', 'stream', { traffic, flow }),
);
const readingOf = derived(
  (stream: FlowStream, side: StreamChoice['side'], unpacks: boolean) =>
    new StreamReading(stream, side, unpacks),
);

export function packetsApi(desk: Desk): Handlers<PacketsApi> {
  const flowOf = (flow: number): number => checked(flow, desk.analysis().traffic.flows.count);

  /** No file stays open between calls, so the user can move or eject it. */
  function withPackets<Result>(use: (store: CapturedPackets) => Result): Result {
    const store = new CapturedPackets(desk.analysis().traffic);
    try {
      return use(store);
    } finally {
      store.close();
    }
  }

  async function selectSome(filter: string): Promise<Uint32Array> {
    const flows = await desk.analysis().store.select(filter);
    if (flows.length === 0) throw new UserError('No flow is selected.');
    return flows;
  }

  async function read({
    flow,
    side,
    unpacks,
  }: StreamChoice): Promise<{ reading: StreamReading; isCut: boolean }> {
    const { traffic, runner } = desk.analysis();
    const stream = await streamOf(traffic, flowOf(flow), runner);
    return { reading: readingOf(stream, side, unpacks), isCut: stream.isCut };
  }

  return {
    captureCoverage() {
      const { traffic, runner } = desk.analysis();
      return coverageOf(traffic, runner);
    },
    flowDetail: (flow) => flowDetail(desk.analysis().traffic, flowOf(flow)),
    packetPage: (flow, from) => withPackets((store) => packetPage(store, flowOf(flow), from)),
    packetDetail: (packet) =>
      withPackets((store) => dissect(store, checked(packet, store.traffic.packets.count))),
    async streamPage(choice, wanted) {
      const { reading, isCut } = await read(choice);
      const pages = reading.pageStarts.length;
      const page = Math.max(0, Math.min(pages - 1, wanted));
      return { parts: reading.page(page), page, pages, bytes: reading.length, isCut };
    },
    searchStream: async (choice, sought, ignoresCase) =>
      (await read(choice)).reading.search(sought, ignoresCase),
    async exportStream(choice) {
      const { reading, isCut } = await read(choice);
      const name = `stream-${desk.analysis().traffic.flows.record[choice.flow]}-${choice.side}${isCut ? '-start' : ''}.dat`;
      return desk.offer(name, (out) =>
        pipeline(Readable.from(reading.turns.map(({ bytes }) => bytes)), out, { end: false }),
      );
    },
    async wiresharkFilter(filter) {
      const { traffic, runner } = desk.analysis();
      return runner.run('packets', 'wiresharkFilter', { traffic, flows: await selectSome(filter) });
    },
    async exportPackets(filter) {
      const analysis = desk.analysis();
      const { traffic } = analysis;
      const flows = await selectSome(filter);
      const comments = await commentsOn(analysis, flows);
      const stem = traffic.files[0].name.replace(/(\.\w+)?(\.gz)?$/, '');
      const download = await desk.offer(`${stem}-selection.pcapng`, '');
      const path = desk.files.pathOf(download);
      await analysis.runner.run('packets', 'exportPcapng', { traffic, flows, filter, comments, path });
      return download;
    },
  };
}
