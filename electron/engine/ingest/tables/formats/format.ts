import type { DateOrder, DurationUnit, MappedField, RowKind } from '@shared/traffic/table-mapping';
import type { RowReader } from '../rows/row-reader';

/** Beside those that users can map, the fields that only known formats have. */
export const FORMAT_FIELDS = [
  'dstFlags',
  'icmpType',
  'icmpCode',
  'ipBytes',
  'ipv6Payload',
  'protocolName',
  'info',
  'direction',
  'recordType',
  'signature',
  'logged',
  'labelDetail',
] as const;
export type Field = MappedField | (typeof FORMAT_FIELDS)[number];

/** Per field, the indexes of its columns. In each row, the first that holds a value counts. */
export type Columns = Record<Field, number[]>;

/** A known kind of table. To add one, describe it in a file of `formats/` and list it in the registry there. */
export interface TableFormat {
  name: string;
  rows: RowKind;
  /** The spellings of each field's column, best first. Case, spaces and punctuation do not matter. */
  columns: Partial<Record<Field, string[]>>;
  /** A header with both addresses and any of these columns is of this format. */
  telltales: string[];
  /** For files published without a header: the columns, and how such a row starts, with spaces between cells. */
  headerless?: { names: string[]; row: RegExp };
  /** Lines that are no data, with spaces between cells. */
  footer?: RegExp;
  durationUnit?: DurationUnit;
  /** Applies where the dates themselves do not tell. */
  dateOrder?: DateOrder;
  /** Times may lack the AM or PM of their 12-hour clock. */
  twelveHourClock?: boolean;

  /** Seconds within which the times are uncertain, whatever their digits. */
  clockPrecision?: number;
  /** Runs before the row is read. Returns why the row joins no flow, or ''. */
  screen?(row: RowReader): string;
  /** Runs after the usual fields are read, to add what this format says in its own way. */
  complete?(row: RowReader): void;
}

/** The form in which column names are compared. */
export function nameKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}
