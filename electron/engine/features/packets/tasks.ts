import type { WiresharkFilter } from '@shared/api/packets';
import type { Traffic } from '../../traffic/traffic';
import { coverageOf } from './coverage';
import { exportPcapng } from './export-pcapng';
import { wiresharkFilter } from './wireshark-filter';

export const tasks = {
  coverage: coverageOf,
  wiresharkFilter: ({ traffic, flows }: { traffic: Traffic; flows: Uint32Array }): WiresharkFilter =>
    wiresharkFilter(traffic, flows),
  exportPcapng,
};

declare module '../../base/pool/runner' {
  interface TaskModules {
    packets: typeof tasks;
  }
}
