import type { Warehouse } from '@shared/case/warehouse';
import { WarehouseClient, type Access } from '../../../ingest/warehouse/client';
import { openTable, type WarehouseTable } from '../../../ingest/warehouse/open-table';

export { sliceOf } from '../../../ingest/warehouse/slice';
export { addWarehouseDays } from './add-days';

/** The only way to a warehouse. Import this module when one is named, and no sooner: it loads the client library. */
export async function withTable<Result>(
  warehouse: Warehouse,
  { timeZone, ...access }: Access & { timeZone: string },
  use: (table: WarehouseTable) => Promise<Result>,
): Promise<Result> {
  const client = new WarehouseClient(warehouse, access);
  try {
    return await use(await openTable(client, warehouse, timeZone));
  } finally {
    await client.close();
  }
}
