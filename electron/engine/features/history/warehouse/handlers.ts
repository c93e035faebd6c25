import { DateTime } from 'luxon';
import type { Handlers } from '@shared/api';
import type { Login, WarehouseApi, WarehouseProgress } from '@shared/api/warehouse';
import { UserError } from '@shared/base/errors';
import type { Settings } from '@shared/case/casework';
import { warehouseUrl, type Warehouse } from '@shared/case/warehouse';
import { networks } from '@shared/network/addresses';
import { replaceFile } from '../../../base/stored/replace-file';
import { NETWORK_SETTINGS, WAREHOUSE } from '../store/network-file';
import { NetworkStore } from '../store/network-store';
import type * as Connected from './with-table';

export interface SliceOpener {
  /** For a private file which, once released, stays only for as long as a case needs it. */
  newPath(name: string): Promise<string>;
  open(path: string, settings: Partial<Settings>): Promise<void>;
  release(path: string): Promise<void>;
}

export function warehouseApi(dataFolder: string, slices: SliceOpener): Handlers<WarehouseApi> {
  let stop = new AbortController();
  let progress: WarehouseProgress | null = null;

  async function connect(
    login: Login,
  ): Promise<{ via: typeof Connected; warehouse: Warehouse; access: Connected.Access }> {
    const access = { password: login.password, signal: stop.signal };
    const warehouse = { ...WAREHOUSE.parse(login.warehouse), url: warehouseUrl(login.warehouse.url) };
    return { via: await import('./with-table'), warehouse, access };
  }

  return {
    async previewWarehouse(login) {
      const { via, warehouse, access } = await connect(login);
      return via.withClient(warehouse, access, (client) => via.previewTable(client, warehouse));
    },

    async trackWarehouse(name, login, begun) {
      const { via, warehouse, access } = await connect(login);
      const network = new NetworkStore(dataFolder, name);
      const { timeZone } = begun ?? (await network.read()).settings;
      return via.withTable(warehouse, { ...access, timeZone }, async (table) => {
        await network.change((record) => ({
          ...record,
          warehouse,
          settings: NETWORK_SETTINGS.parse({ ...record.settings, ...begun }),
        }));
        try {
          return await via.addWarehouseDays(network, table, {
            onDay: (day, done) => (progress = { day, done }),
          });
        } finally {
          progress = null;
        }
      });
    },

    async openWarehouseSlice(name, login, { day, hours, hosts }) {
      const { via, warehouse, access } = await connect(login);
      const { timeZone, home } = (await new NetworkStore(dataFolder, name).read()).settings;
      const [start, end] = hours.map((hour) =>
        DateTime.fromISO(day, { zone: timeZone }).set({ hour }).toSeconds(),
      );
      const path = await slices.newPath(`${name} ${day}.csv`);
      try {
        const rows = await via.withTable(warehouse, { ...access, timeZone }, async (table) => {
          const content = await via.sliceOf(table, { range: { start, end }, hosts: networks(...hosts) });
          await replaceFile(path, content, { mode: 0o600 });
          return table.isOneWay ? 'one-way' : 'two-way';
        });
        await slices.open(path, {
          network: name,
          timeZone,
          home,
          mappings: [{ header: [], columns: { start: 'start_time' }, rows }],
        });
      } finally {
        await slices.release(path);
      }
    },

    warehouseProgress: () => progress,

    cancelWarehouse() {
      stop.abort(new UserError('Cancelled.'));
      stop = new AbortController();
    },
  };
}
