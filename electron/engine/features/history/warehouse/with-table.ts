/** The only way to a warehouse. Import this module when one is named, and no sooner: it loads the client library. */
import type { Warehouse } from '@shared/case/warehouse';
import { WarehouseClient, type Access } from '../../../ingest/warehouse/client';
import { openTable, type WarehouseTable } from '../../../ingest/warehouse/open-table';

export { previewTable } from '../../../ingest/warehouse/preview';
export { sliceOf } from '../../../ingest/warehouse/slice';
export { addWarehouseDays } from './add-days';
export type { Access };

export async function withClient<Result>(
  warehouse: Warehouse,
  access: Access,
  use: (client: WarehouseClient) => Promise<Result>,
): Promise<Result> {
  const client = new WarehouseClient(warehouse, access);
  try {
    return await use(client);
  } finally {
    await client.close();
  }
}

export function withTable<Result>(
  warehouse: Warehouse,
  { timeZone, ...access }: Access & { timeZone: string },
  use: (table: WarehouseTable) => Promise<Result>,
): Promise<Result> {
  return withClient(warehouse, access, async (client) => use(await openTable(client, warehouse, timeZone)));
}
