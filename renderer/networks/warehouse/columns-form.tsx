import type { ReactElement } from 'react';
import type { WarehousePreview } from '@shared/api/warehouse';
import type { Warehouse } from '@shared/case/warehouse';
import { MAPPED_FIELDS, type MappedField, type TableMapping } from '@shared/traffic/table-mapping';
import { Choice, DURATION_UNITS, ROW_KINDS } from '../../import/mapping-form';
import styles from './warehouse.module.css';

/** In rows of two. */
const FIELDS: MappedField[] = [
  ...(['src', 'dst', 'sport', 'dport', 'start', 'end', 'proto', 'duration', 'packets', 'bytes'] as const),
  ...([
    'srcPackets',
    'srcBytes',
    'dstPackets',
    'dstBytes',
    'state',
    'flags',
    'action',
    'service',
    'name',
  ] as const),
];
const UNSAMPLED = '1';

interface Props {
  preview: WarehousePreview;
  warehouse: Warehouse;
  onChange: (change: Partial<Warehouse>) => void;
}

export function ColumnsForm({ preview, warehouse, onChange }: Props): ReactElement {
  const { header, rows, durationUnit, ...shown } = {
    ...preview.mapping,
    ...warehouse.mapping,
    header: preview.mapping.header,
  };
  const columns = { ...preview.mapping.columns, ...shown.columns };
  const names = header.map((name) => [name, name] as const);
  const sampling = warehouse.sampling ?? (preview.sampling || UNSAMPLED);
  const fixed =
    /^\d+$/.test(sampling) && sampling !== UNSAMPLED ? [[sampling, `1 in ${sampling}`] as const] : [];
  // Only choices are kept, so that what depends on them is guessed anew.
  const choose = (change: Partial<TableMapping>): void =>
    onChange({
      mapping: {
        ...warehouse.mapping,
        ...change,
        header,
        columns: { ...warehouse.mapping?.columns, ...change.columns },
      },
    });
  return (
    <div className={styles.columns}>
      {FIELDS.map((field) => (
        <Choice
          key={field}
          label={MAPPED_FIELDS[field]}
          value={columns[field] ?? ''}
          options={[['', 'None'], ...names]}
          onChange={(name) => choose({ columns: { [field]: name } })}
        />
      ))}
      <Choice
        label="Sampling rate"
        value={sampling}
        options={[[UNSAMPLED, 'Not sampled'], ...fixed, ...names]}
        onChange={(column) => onChange({ sampling: column })}
      />
      <Choice
        label="A row is"
        value={rows ?? 'two-way'}
        options={Object.entries(ROW_KINDS)}
        onChange={(kind) => choose({ rows: kind })}
      />
      {columns.duration && (
        <Choice
          label="Duration is in"
          value={durationUnit ?? 's'}
          options={Object.entries(DURATION_UNITS)}
          onChange={(unit) => choose({ durationUnit: unit })}
        />
      )}
    </div>
  );
}
