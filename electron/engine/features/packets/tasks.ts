import type { WiresharkFilter } from '@shared/api/packets';
import { CapturedPackets } from '../../ingest/capture/packet-store';
import type { Traffic } from '../../traffic/traffic';
import { coverageOf } from './coverage';
import { exportPcapng } from './export-pcapng';
import { flowStream, type FlowStream } from './flow-stream';
import { wiresharkFilter } from './wireshark-filter';

export const tasks = {
  coverage: coverageOf,
  wiresharkFilter: ({ traffic, flows }: { traffic: Traffic; flows: Uint32Array }): WiresharkFilter =>
    wiresharkFilter(traffic, flows),
  exportPcapng,
  stream({ traffic, flow }: { traffic: Traffic; flow: number }): FlowStream {
    const store = new CapturedPackets(traffic);
    try {
      return flowStream(store, flow);
    } finally {
      store.close();
    }
  },
};

declare module '../../base/pool/runner' {
  interface TaskModules {
    packets: typeof tasks;
  }
}
