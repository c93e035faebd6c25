import type { DateOrder, DurationUnit, MappedField, RowKind } from '@shared/traffic/table-mapping';
import type { LineSyntax } from '../cells/lines';
import type { EventCollector } from '../events/event-collector';
import type { LogRecord } from '../events/log-record';
import type { RowReader } from './row-reader';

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
  'logged',
  'labelDetail',
  'signature',
  'connection',
  'observer',
  'stage',
  'zone',
] as const;
export type Field = MappedField | (typeof FORMAT_FIELDS)[number];

export const NOT_TRAFFIC = 'not a record of traffic';

/** Per field, the indexes of its columns. In each row, the first that holds a value counts. */
export type Columns = Record<Field, number[]>;

/** A kind of record that tells what happened inside a connection, and is no flow itself. */
export interface EventLog {
  /** Of the connection, where the record does not say. */
  proto?: number;
  service?: string;
  /** The identifier and the two addresses, originator first, of records that have them in other fields than usual. */
  connection?(log: LogRecord): string | undefined;
  ends?(log: LogRecord): (string | undefined)[];
  /** The source may be the responder. */
  eitherWay?: boolean;
  /** The record shows that the responder spoke. */
  answered?(log: LogRecord): boolean;
  /** The name of the alert that the record raises. */
  signature?(log: LogRecord): string;
  /** Matches the alerts that are about upkeep. */
  minor?: RegExp;
  tell?(log: LogRecord, out: EventCollector, row: RowReader): void;
}

/** A known kind of table. To add one, describe it in a file of `formats/` and list it in the registry there. */
export interface TableFormat {
  name: string;
  rows: RowKind;
  /** The spellings of each field's column, best first. Case, spaces and punctuation do not matter. */
  columns: Partial<Record<Field, string[]>>;
  /** A header with both addresses and any of these columns is of this format. */
  telltales: string[];
  /** Set if the format is only ever written in this way. */
  syntax?: LineSyntax;
  /** Its rows are parts of a connection whose direction is known. Those that continue one take the role `part`. */
  intervals?: boolean;
  /** Knows the format's other tables, which lack the telltales or the addresses, by their columns' keys. */
  claims?(keys: ReadonlySet<string>): boolean;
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
  /** Runs before the row is read. Returns why the row joins no flow, or ''. It may set the row's `log`. */
  screen?(row: RowReader): string;
  /** Runs after the usual fields are read, to add what this format says in its own way. */
  complete?(row: RowReader): void;
}
