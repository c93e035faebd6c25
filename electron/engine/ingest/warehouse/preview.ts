import type { WarehousePreview } from '@shared/api/warehouse';
import { UserError } from '@shared/base/errors';
import type { Warehouse } from '@shared/case/warehouse';
import { MAPPED_FIELDS, type MappedField } from '@shared/traffic/table-mapping';
import { chooseColumns, presetFor } from './choose-columns';
import { describeColumns, HOW_TO_MAP, openTable, type WarehouseTable } from './open-table';

/** How a table would be read. A fault of the mapping is told in the result, so that the user can mend it. */
export async function previewTable(
  client: WarehouseTable['client'],
  warehouse: Warehouse,
): Promise<WarehousePreview> {
  const all = await describeColumns(client, warehouse.table);
  const preview: WarehousePreview = {
    mapping: { columns: {}, ...warehouse.mapping, header: all.map(({ name }) => name) },
    sampling: warehouse.sampling ?? '',
    preset: presetFor(all)?.name,
  };
  const show = (chosen: ReturnType<typeof chooseColumns>): void => {
    const fields = Object.keys(MAPPED_FIELDS) as MappedField[];
    const found = Object.fromEntries(fields.map((field) => [field, chosen[field]?.name ?? '']));
    preview.mapping.columns = { ...found, ...warehouse.mapping?.columns };
    preview.sampling ||= chosen.rate?.name ?? '';
  };
  try {
    show(chooseColumns(all, { ...warehouse, mapping: undefined, sampling: undefined }));
    const { isOneWay } = await openTable(client, warehouse, 'UTC');
    preview.mapping.rows ??= isOneWay ? 'one-way' : 'two-way';
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    preview.refusal = error.message.replace(`; ${HOW_TO_MAP}`, '');
  }
  return preview;
}
