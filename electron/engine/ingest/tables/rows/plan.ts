import type { DurationUnit, MappedField, RowKind } from '@shared/traffic/table-mapping';
import type { InputFile } from '../../files/source';
import type { Dialect } from '../cells/records';
import type { TimeSettings } from '../cells/times';
import type { Columns } from './format';

/** What the user must settle before a table can be read safely. */
export interface Doubt {
  cause: string;
  /** What the command line's user can do about it. */
  remedy: string;
  field?: MappedField;
}

/** How to read one file. It passes between threads. */
export interface Plan extends TimeSettings {
  file: InputFile;
  /** The name of a known format. */
  format?: string;
  dialect: Dialect;
  dataStart: number;
  linesAbove: number;
  /** Where the table ends in the plain file. */
  size: number;
  columns: Columns;
  rows: RowKind;
  /** The rows say whether the responder answered. */
  tellsReplies: boolean;
  decimalComma: boolean;
  /** In counts, a point parts the thousands. */
  pointGroups: boolean;
  durationUnit: DurationUnit;
  /** Per column, the bytes in the unit that its name states, or 0. */
  scales: number[];
  /** Set for a table without addresses. */
  features?: { column: number; numeric: boolean }[];
  doubt?: Doubt;
  warnings: string[];
  /** It is read from a copy, whose lines are the records of the user's file. */
  relined?: boolean;
  /** The name of an earlier file with the same content. */
  copyOf?: string;
  /** Which of Zeek's logs it is, or '' for one of no use. In JSON each record says. */
  log?: string;
  /** The tables that follow in the same file, as when Zeek's logs were put end to end. `size` is where this one ends. */
  sequel?: Plan[];
}
