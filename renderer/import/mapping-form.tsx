import { ArrowLeftRight } from 'lucide-react';
import type { ReactElement } from 'react';
import type { TablePreview } from '@shared/api/tables';
import { MAPPED_FIELDS, type MappedField, type TableMapping } from '@shared/traffic/table-mapping';
import { Button } from '../widgets/button';
import { zonesWith } from '../widgets/time-zones';
import styles from './import.module.css';

const ROW_KINDS = { 'two-way': 'A whole flow', 'one-way': 'One direction of a flow', packet: 'A packet' };
const DURATION_UNITS = { s: 'Seconds', ms: 'Milliseconds', us: 'Microseconds', ns: 'Nanoseconds' };
const DATE_ORDERS = { 'day-first': 'Day first', 'month-first': 'Month first' };

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  options: (readonly [value: string, text: string])[];
  onChange: (value: Value) => void;
  wanted?: boolean;
}

function Choice<Value extends string>({
  label,
  value,
  options,
  onChange,
  wanted,
}: ChoiceProps<Value>): ReactElement {
  return (
    <label className={styles.choice} data-empty={value === ''} data-wanted={wanted}>
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={({ target }) => onChange(target.value as Value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function MappingForm({
  preview: { mapping, dates },
  onChange,
}: {
  preview: TablePreview;
  onChange: (change: Partial<TableMapping>) => void;
}): ReactElement {
  const { header, columns } = mapping;
  const names = [['', 'None'] as const, ...[...new Set(header)].map((name) => [name, name] as const)];
  const column = (field: MappedField): ReactElement => (
    <Choice
      key={field}
      label={MAPPED_FIELDS[field]}
      value={columns[field] ?? ''}
      options={names}
      onChange={(name) => onChange({ columns: { [field]: name } })}
    />
  );
  const swap = (): void =>
    onChange({ columns: { src: columns.dst, dst: columns.src, sport: columns.dport, dport: columns.sport } });

  return (
    <div className={styles.form}>
      <div className="row">
        <h3 className="eyebrow grow">Who</h3>
        <Button look="quiet" icon={ArrowLeftRight} onClick={swap}>
          Swap the sides
        </Button>
      </div>
      {(['src', 'sport', 'dst', 'dport', 'proto'] as const).map(column)}
      <Choice
        label="A row is"
        value={mapping.rows}
        options={Object.entries(ROW_KINDS)}
        onChange={(rows) => onChange({ rows })}
      />
      <h3 className="eyebrow">When</h3>
      {column('start')}
      {dates && (
        <Choice
          label="Date order"
          value={dates.order ?? ''}
          wanted={!dates.order}
          options={[...(dates.order ? [] : [['', 'Choose…'] as const]), ...Object.entries(DATE_ORDERS)]}
          onChange={(dateOrder) => onChange({ dateOrder: dateOrder || undefined })}
        />
      )}
      <Choice
        label="Time zone"
        value={mapping.timeZone}
        options={zonesWith(mapping.timeZone).map((zone) => [zone, zone])}
        onChange={(timeZone) => onChange({ timeZone })}
      />
      {(['date', 'end', 'duration'] as const).map(column)}
      {columns.duration && (
        <Choice
          label="Duration is in"
          value={mapping.durationUnit}
          options={Object.entries(DURATION_UNITS)}
          onChange={(durationUnit) => onChange({ durationUnit })}
        />
      )}
      <h3 className="eyebrow">How much</h3>
      {(['packets', 'srcPackets', 'dstPackets', 'bytes', 'srcBytes', 'dstBytes'] as const).map(column)}
      <h3 className="eyebrow">What</h3>
      {(['state', 'flags', 'service', 'name', 'label'] as const).map(column)}
    </div>
  );
}
