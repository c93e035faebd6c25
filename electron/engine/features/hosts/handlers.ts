import type { Handlers } from '@shared/api';
import type { HostsApi } from '@shared/api/hosts';
import { writeCsv, type Cell } from '../../base/csv';
import { derived } from '../../base/derived';
import { findAddress, NO_ADDRESS } from '../../traffic/address-book';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Analysis } from '../kit/analysis';
import type { Desk } from '../kit/desk';
import { HostList } from './host-list';
import { hostProfile } from './host-profile';
import { lookFor } from './look-for';

const HEADER = ['address', 'name', 'side', 'flows', 'flagged', 'peers', 'bytes_sent', 'bytes_received'];

const listOf = derived(
  (scene: Scene, ranks: Uint16Array, selected: Uint32Array) => new HostList(scene, ranks, selected),
);

async function hostsOf({ scene, ranks, store }: Analysis, filter: string): Promise<HostList> {
  return listOf(scene, ranks, await store.select(filter));
}

export function hostsApi(desk: Desk): Handlers<HostsApi> {
  return {
    async hostList(filter, scope, search) {
      const analysis = desk.analysis();
      return (await hostsOf(analysis, filter)).top(scope, search, analysis.work.annotations);
    },

    async exportHosts(filter, scope, search) {
      const analysis = desk.analysis();
      const hosts = (await hostsOf(analysis, filter)).all(scope, search, analysis.work.annotations);
      function* rows(): Generator<Cell[]> {
        for (const { address, name, isInside, flows, flagged, peers, sent, received } of hosts)
          yield [address, name, isInside ? 'inside' : 'outside', flows, flagged, peers, sent, received];
      }
      return desk.offer('hosts.csv', (out) => writeCsv(out, HEADER, rows()));
    },

    async hostProfile(address, filter) {
      const analysis = desk.analysis();
      const selected = await analysis.store.select(filter);
      const { flows, addresses } = analysis.traffic;
      const host = findAddress(addresses, address);
      if (host === NO_ADDRESS) return null;
      return hostProfile(
        analysis,
        host,
        selected.filter((flow) => flows.src[flow] === host || flows.dst[flow] === host),
      );
    },

    async lookFor(text) {
      const { traffic, store } = desk.analysis();
      return lookFor(traffic, await store.addressOrder(), text);
    },
  };
}
