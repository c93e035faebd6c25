import { UserError } from '@shared/base/errors';
import {
  MAPPED_FIELDS,
  type DateOrder,
  type DurationUnit,
  type MappedField,
  type RowKind,
  type TableMapping,
} from '@shared/traffic/table-mapping';
import type { InputFile, ReadOptions } from '../../files/source';
import { usesDecimalComma } from '../cells/numbers';
import { FORMAT_FIELDS, nameKey, type Columns, type Field, type TableFormat } from '../formats/format';
import { zeek, zeekLogWith } from '../formats/zeek';
import { readBytes } from '../rows/read-bytes';
import type { Dialect } from '../rows/records';
import { ColumnSample, guessDurationUnit } from './guess-columns';
import { findLabels } from './labels';
import { findLayout, headRows } from './layout';

export const HEAD_BYTES = 256 * 1024;
const LF = 0x0a;
const SEMICOLON = 0x3b;
const FIELDS = [...(Object.keys(MAPPED_FIELDS) as MappedField[]), ...FORMAT_FIELDS];
/** Columns that number or name a row, which say nothing about what it is like. */
const IDENTIFIERS = /^(id|no|index|unnamed\d*|uid|flowid|timestamp|(src|source|dst|destination)ip)$/;

/** How to read one file. It passes between threads. */
export interface Plan {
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
  durationUnit: DurationUnit;
  timeZone: string;
  /** As the user gave it, or as the dates have shown. */
  dateOrder?: DateOrder;
  /** Set for a table without addresses. */
  features?: { column: number; numeric: boolean }[];
  /** Why the columns cannot be guessed safely. */
  doubt?: string;
  /** Which of Zeek's logs it is, or '' for one of no use. In JSON each record says. */
  log?: string;
  /** The tables that follow in the same file, as when Zeek's logs were put end to end. `size` is where this one ends. */
  sequel?: Plan[];
}

export type PlanOptions = Pick<ReadOptions, 'timeZone' | 'mappings' | 'labelColumn'>;

interface Planned {
  plan: Plan;
  sample: string[][];
}

export function planTable(file: InputFile, options: PlanOptions): Planned {
  const first = planPart(file, options, 0);
  if (!first.plan.dialect.escaped) return first;
  const starts = laterHeaders(file, first.plan.dataStart, first.plan.size);
  const ends = [...starts, first.plan.size];
  // A later table starts at its header, whose lines are counted as they pass.
  const sequel = starts.map((start, at) => ({
    ...planPart(file, options, start, ends[at + 1]).plan,
    dataStart: start,
    size: ends[at + 1],
  }));
  return { ...first, plan: { ...first.plan, size: ends[0], sequel } };
}

/** Where further headers of Zeek's start. */
function laterHeaders(file: InputFile, from: number, size: number): number[] {
  const mark = Buffer.from('#separator ');
  const buffer = Buffer.allocUnsafe(Math.min(size, 1 << 22) + mark.length);
  const starts: number[] = [];
  for (let base = from - 1; base < size; base += buffer.length - mark.length) {
    const { bytes } = readBytes(file, base, buffer);
    for (let at = 0; (at = bytes.indexOf(mark, at + 1)) > 0;)
      if (bytes[at - 1] === LF) starts.push(base + at);
  }
  return starts;
}

function planPart(file: InputFile, options: PlanOptions, start: number, end = Infinity): Planned {
  const { bytes: head, size } = readBytes(file, start, Buffer.allocUnsafe(Math.min(HEAD_BYTES, end - start)));
  const layout = findLayout(head);
  if (!layout) throw new UserError(`${file.name}: no header and rows of a table were found`);
  const { dialect, format, dataStart, linesAbove } = layout;
  const { names } = dialect;
  const rows = headRows(head, layout);
  const decimalComma =
    dialect.separator !== 'json' &&
    usesDecimalComma(rows.slice(0, 100).flat(), dialect.separator === SEMICOLON);
  const sample = new ColumnSample(names, rows, decimalComma);
  const mapping = mappingFor(names, options.mappings ?? []);
  const { truth, ...labels } = findLabels(names, options.labelColumn ?? mapping.columns.label);
  const columns: Columns = {
    ...(Object.fromEntries(FIELDS.map((field) => [field, [] as number[]])) as Columns),
    ...(format ? namedColumns(names, format) : sample.guess()),
    ...labels,
  };
  for (const [field, name] of Object.entries(mapping.columns) as [MappedField, string][]) {
    const column = placeOfColumn(names, name);
    if (name !== '' && column < 0)
      throw new UserError(`${file.name}: it has no column "${name}", which the mapping names`);
    if (field !== 'label' && !columns[field].includes(column)) columns[field] = column < 0 ? [] : [column];
    else if (field !== 'label' && !format)
      columns[field] = [column, ...columns[field].filter((at) => at !== column)];
  }

  const plan: Plan = {
    file,
    format: format?.name,
    dialect,
    dataStart,
    linesAbove,
    size,
    columns,
    rows: mapping.rows ?? format?.rows ?? sample.guessRows(columns),
    tellsReplies: format !== undefined || columns.dstPackets.length + columns.dstBytes.length > 0,
    decimalComma,
    durationUnit:
      mapping.durationUnit ?? format?.durationUnit ?? guessDurationUnit(names[columns.duration[0]] ?? ''),
    timeZone: mapping.timeZone ?? options.timeZone,
    dateOrder: mapping.dateOrder,
  };
  if (format === zeek && dialect.separator !== 'json') {
    const keys = names.map(nameKey);
    plan.log = layout.log ?? zeekLogWith((field) => keys.includes(nameKey(field)));
  }
  if ((format === zeek && plan.log !== 'conn') || hasAddresses(columns, sample))
    return { plan, sample: rows };

  const candidates = 'src' in mapping.columns && 'dst' in mapping.columns ? [] : sample.addressColumns();
  if (candidates.length >= 2) {
    [columns.src, columns.dst] = candidates.map((column) => [column]);
    plan.doubt = `the names do not tell whether "${names[candidates[0]]}" or "${names[candidates[1]]}" holds the source address`;
  } else {
    plan.features = names.flatMap((name, column) =>
      truth.includes(column) || IDENTIFIERS.test(nameKey(name)) || isRowNumber(sample, column)
        ? []
        : [{ column, numeric: sample.holdsNumbers(column) }],
    );
  }
  return { plan, sample: rows };
}

/** Published data sets sometimes replace each address with a small number. */
function hasAddresses({ src, dst }: Columns, sample: ColumnSample): boolean {
  const coded = (column: number): boolean => sample.holdsNumbers(column) && !sample.holdsAddresses(column);
  return src.length > 0 && dst.length > 0 && !(src.every(coded) && dst.every(coded));
}

/** The unnamed first column that pandas and R write. */
function isRowNumber({ rows }: ColumnSample, column: number): boolean {
  return (
    column === 0 && rows.length > 10 && rows.every((row, at) => Number(row[0]) === Number(rows[0][0]) + at)
  );
}

function placeOfColumn(names: readonly string[], name: string): number {
  const exact = names.indexOf(name);
  return exact >= 0 || name === '' ? exact : names.map(nameKey).indexOf(nameKey(name));
}

function namedColumns(names: readonly string[], format: TableFormat): Partial<Columns> {
  const keys = names.map(nameKey);
  const entries = Object.entries(format.columns) as [Field, string[]][];
  return Object.fromEntries(
    entries.map(([field, spellings]) => [
      field,
      spellings.map((name) => keys.indexOf(nameKey(name))).filter((column) => column >= 0),
    ]),
  );
}

export function sameHeader(one: readonly string[], other: readonly string[]): boolean {
  const keyOf = (names: readonly string[]): string => names.map(nameKey).sort().join();
  return keyOf(one) === keyOf(other);
}

/** All the mappings that apply to a header, as one. The earlier has the say. */
function mappingFor(names: string[], mappings: readonly TableMapping[]): TableMapping {
  const applies = ({ header, columns }: TableMapping): boolean =>
    header.length > 0
      ? sameHeader(header, names)
      : Object.values(columns).every((name) => name === '' || placeOfColumn(names, name) >= 0);
  return mappings
    .filter(applies)
    .reduce((sum, next) => ({ ...next, ...sum, columns: { ...next.columns, ...sum.columns } }), {
      header: names,
      columns: {},
    });
}
