import type { Handlers } from '@shared/api';
import type { PacketsApi } from '@shared/api/packets';
import { UserError } from '@shared/base/errors';
import type { Workspace } from '../../app/workspace';
import { CapturedPackets } from '../../ingest/capture/packet-store';
import { commentsOn } from './comments';
import { dissect } from './dissect';
import { flowDetail } from './flow-detail';
import { flowStream } from './flow-stream';
import { packetPage } from './packet-page';

function checked(row: number, count: number): number {
  if (!Number.isInteger(row) || row < 0 || row >= count)
    throw new UserError('It is no longer part of this case.');
  return row;
}

export function packetsApi(workspace: Workspace): Handlers<PacketsApi> {
  const flowOf = (flow: number): number => checked(flow, workspace.session.traffic.flows.count);

  /** No file stays open between calls, so the user can move or eject it. */
  function withPackets<Result>(use: (store: CapturedPackets) => Result): Result {
    const store = new CapturedPackets(workspace.session.traffic);
    try {
      return use(store);
    } finally {
      store.close();
    }
  }

  async function selectSome(filter: string): Promise<Uint32Array> {
    const flows = await workspace.session.select(filter);
    if (flows.length === 0) throw new UserError('No flow is selected.');
    return flows;
  }

  return {
    captureCoverage() {
      const { session } = workspace;
      return session.memo('coverage', [session.traffic], () =>
        session.runner.run('packets', 'coverage', session.traffic),
      );
    },
    flowDetail: (flow) => flowDetail(workspace.session.traffic, flowOf(flow)),
    packetPage: (flow, from) => withPackets((store) => packetPage(store, flowOf(flow), from)),
    packetDetail: (packet) =>
      withPackets((store) => dissect(store, checked(packet, store.traffic.packets.count))),
    flowStream: (flow) => withPackets((store) => flowStream(store, flowOf(flow))),
    async wiresharkFilter(filter) {
      const { traffic, runner } = workspace.session;
      return runner.run('packets', 'wiresharkFilter', { traffic, flows: await selectSome(filter) });
    },
    async exportPackets(filter) {
      const { session } = workspace;
      const { traffic } = session;
      const flows = await selectSome(filter);
      const comments = await commentsOn(session, flows);
      const stem = traffic.files[0].name.replace(/(\.\w+)?(\.gz)?$/, '');
      const download = await workspace.offer(`${stem}-selection.pcapng`, '');
      const path = workspace.files.pathOf(download);
      await session.runner.run('packets', 'exportPcapng', { traffic, flows, filter, comments, path });
      return download;
    },
  };
}
