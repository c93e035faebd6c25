import type { Handlers } from '@shared/api';
import type { HostsApi } from '@shared/api/hosts';
import type { Session } from '../../app/analysis/session';
import type { Workspace } from '../../app/workspace';
import { writeCsv, type Cell } from '../../base/csv';
import { findAddress, NO_ADDRESS } from '../../traffic/address-book';
import { HostList } from './host-list';
import { hostProfile } from './host-profile';
import { lookFor } from './look-for';

const HEADER = ['address', 'name', 'side', 'flows', 'flagged', 'peers', 'bytes_sent', 'bytes_received'];

async function hostsOf(session: Session, filter: string): Promise<HostList> {
  const selected = await session.select(filter);
  return session.memo('host list', [selected, session.ranks], () => new HostList(session, selected));
}

export function hostsApi(workspace: Workspace): Handlers<HostsApi> {
  return {
    hostList: async (filter, scope, search) => (await hostsOf(workspace.session, filter)).top(scope, search),

    async exportHosts(filter, scope, search) {
      const list = await hostsOf(workspace.session, filter);
      function* rows(): Generator<Cell[]> {
        for (const { address, name, isInside, flows, flagged, peers, sent, received } of list.all(
          scope,
          search,
        ))
          yield [address, name, isInside ? 'inside' : 'outside', flows, flagged, peers, sent, received];
      }
      return workspace.offer('hosts.csv', (out) => writeCsv(out, HEADER, rows()));
    },

    async hostProfile(address, filter) {
      const { session } = workspace;
      const selected = await session.select(filter);
      const { flows, addresses } = session.traffic;
      const host = findAddress(addresses, address);
      if (host === NO_ADDRESS) return null;
      return hostProfile(
        session,
        host,
        selected.filter((flow) => flows.src[flow] === host || flows.dst[flow] === host),
      );
    },

    async lookFor(text) {
      const { session } = workspace;
      const { addresses } = await (await session.database()).statement();
      return lookFor(session.traffic, addresses, text);
    },
  };
}
