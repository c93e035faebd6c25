import { ArrowLeftRight } from 'lucide-react';
import { useEffect, useRef, type ReactElement } from 'react';
import type { TablePreview } from '@shared/api/tables';
import { MAPPED_FIELDS, type MappedField, type TableMapping } from '@shared/traffic/table-mapping';
import { Button } from '../widgets/button';
import { zonesWith } from '../widgets/time-zones';
import styles from './import.module.css';

export const ROW_KINDS = {
  'two-way': 'A whole flow',
  'one-way': 'One direction of a flow',
  packet: 'A packet',
};
export const DURATION_UNITS = {
  h: 'Hours',
  min: 'Minutes',
  s: 'Seconds',
  ms: 'Milliseconds',
  us: 'Microseconds',
  ns: 'Nanoseconds',
};
const DATE_ORDERS = { 'day-first': 'Day first', 'month-first': 'Month first', 'year-first': 'Year first' };
const TIME_NUMBERS = { count: 'Seconds since 1970, or finer', days: 'Days of a spreadsheet' };
const UNCHOSEN = ['', 'Choose…'] as const;
const EARLIEST_YEAR = 1990;

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  options: (readonly [value: string, text: string])[];
  onChange: (value: Value) => void;
  wanted?: boolean;
}

export function Choice<Value extends string>({
  label,
  value,
  options,
  onChange,
  wanted,
}: ChoiceProps<Value>): ReactElement {
  const select = useRef<HTMLSelectElement>(null);
  useEffect(() => {
    if (wanted) select.current?.focus();
  }, [wanted]);
  return (
    <label className={styles.choice} data-empty={value === ''} data-wanted={wanted}>
      <span>{label}</span>
      <select
        ref={select}
        aria-label={label}
        value={value}
        onChange={({ target }) => onChange(target.value as Value)}
      >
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
  preview: { mapping, dates, yearless, timeNumbers, doubt },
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
      wanted={doubt?.field === field && !(field === 'start' && timeNumbers)}
      onChange={(name) => onChange({ columns: { [field]: name } })}
    />
  );
  const thisYear = new Date().getFullYear();
  const years = Array.from({ length: thisYear - EARLIEST_YEAR + 1 }, (_, back) => String(thisYear - back));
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
          options={[...(dates.order ? [] : [UNCHOSEN]), ...Object.entries(DATE_ORDERS)]}
          onChange={(dateOrder) => onChange({ dateOrder: dateOrder || undefined })}
        />
      )}
      {yearless && (
        <Choice
          label="Year of the first row"
          value={String(yearless.year ?? '')}
          wanted={!yearless.year}
          options={[...(yearless.year ? [] : [UNCHOSEN]), ...years.map((year) => [year, year] as const)]}
          onChange={(year) => onChange({ year: Number(year) || undefined })}
        />
      )}
      {timeNumbers && (
        <Choice
          label="The time counts"
          value={timeNumbers}
          wanted={doubt?.field === 'start'}
          options={Object.entries(TIME_NUMBERS)}
          onChange={(counted) => onChange({ timeNumbers: counted })}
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
      {(['state', 'flags', 'action', 'service', 'name', 'label'] as const).map(column)}
    </div>
  );
}
