import type { Handlers } from '@shared/api';
import {
  FIRST_ROWS,
  type HostRow,
  type HostScope,
  type HostsApi,
  type HostTableName,
  type HostTableRows,
} from '@shared/api/hosts';
import type { Download } from '@shared/base/handles';
import type { TableOrder } from '@shared/network/table-order';
import { writeCsv, type Cell } from '../../base/csv';
import { findAddress, NO_ADDRESS } from '../../traffic/address-book';
import type { Analysis } from '../kit/analysis';
import type { Desk } from '../kit/desk';
import { allRows, firstRows, type Listing } from '../kit/listing';
import { hostColumns } from './directory';
import { hostList } from './host-list';
import { hostProfile } from './host-profile';
import { hostTables } from './host-tables';
import { lookFor } from './look-for';
import { hostTimeline } from './timeline/timeline';

interface Sheet<Row> {
  file: string;
  fields: (keyof Row & string)[];
}

const VOLUME = ['flows', 'flagged', 'sent', 'received'] as const;
const HEADINGS: Partial<Record<string, string>> = { sent: 'bytes_sent', received: 'bytes_received' };
const HOSTS: Sheet<HostRow> = {
  file: 'hosts',
  fields: ['address', 'name', 'side', 'flows', 'flagged', 'peers', 'sent', 'received', 'verdict'],
};
const SHEETS: { [Name in HostTableName]: Sheet<HostTableRows[Name]> } = {
  peerList: { file: 'peers', fields: ['address', 'name', 'side', ...VOLUME, 'others'] },
  offered: { file: 'ports-in', fields: ['port', 'service', 'peers', 'failed', ...VOLUME] },
  used: { file: 'ports-out', fields: ['port', 'service', 'peers', 'failed', ...VOLUME] },
  asked: { file: 'names', fields: ['name', ...VOLUME] },
};

async function flowsOf(
  { store, traffic: { flows } }: Analysis,
  host: number,
  filter: string,
): Promise<Uint32Array> {
  return (await store.select(filter)).filter((flow) => flows.src[flow] === host || flows.dst[flow] === host);
}

export function hostsApi(desk: Desk): Handlers<HostsApi> {
  async function listOf(filter: string, scope: HostScope, search: string): Promise<Listing<HostRow>> {
    const analysis = desk.analysis();
    return hostList(
      analysis,
      await hostColumns(analysis),
      await analysis.store.select(filter),
      scope,
      search,
    );
  }

  function offer<Row>(
    { file, fields }: Sheet<Row>,
    listing: Listing<Row>,
    order: TableOrder | null,
  ): Promise<Download> {
    function* cells(): Generator<Cell[]> {
      for (const row of allRows(listing, order)) yield fields.map((field) => row[field] as Cell);
    }
    const header = fields.map((field) => HEADINGS[field] ?? field);
    return desk.offer(`${file}.csv`, (out) => writeCsv(out, header, cells()));
  }

  async function exportHostTable<Name extends HostTableName>(
    address: string,
    filter: string,
    table: Name,
    order: TableOrder | null,
  ): Promise<Download> {
    const analysis = desk.analysis();
    const host = findAddress(analysis.traffic.addresses, address);
    const tables = hostTables(
      analysis,
      await hostColumns(analysis),
      host,
      await flowsOf(analysis, host, filter),
    );
    return offer<HostTableRows[Name]>(SHEETS[table], tables[table], order);
  }

  return {
    hostList: async (filter, scope, search, wanted = FIRST_ROWS) =>
      firstRows(await listOf(filter, scope, search), wanted),
    exportHosts: async (filter, scope, search, order) =>
      offer(HOSTS, await listOf(filter, scope, search), order),
    exportHostTable,

    async hostProfile(address, filter, wanted = {}) {
      const analysis = desk.analysis();
      const host = findAddress(analysis.traffic.addresses, address);
      if (host === NO_ADDRESS) return null;
      return hostProfile(
        analysis,
        await hostColumns(analysis),
        host,
        await flowsOf(analysis, host, filter),
        wanted,
      );
    },

    hostTimeline(address, time) {
      const analysis = desk.analysis();
      const host = findAddress(analysis.traffic.addresses, address);
      if (host === NO_ADDRESS || !analysis.traffic.provides.times)
        return { moments: [], earlier: 0, later: 0 };
      return hostTimeline(analysis, host, time);
    },

    async lookFor(text) {
      const { traffic, store } = desk.analysis();
      return lookFor(traffic, await store.addressOrder(), text);
    },
  };
}
