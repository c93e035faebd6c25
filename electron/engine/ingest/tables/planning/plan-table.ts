import { UserError } from '@shared/base/errors';
import {
  MAPPED_FIELDS,
  type DurationUnit,
  type MappedField,
  type TableMapping,
} from '@shared/traffic/table-mapping';
import type { InputFile, ReadOptions } from '../../files/source';
import { nameKey } from '../cells/cells';
import { findLabels } from '../cells/labels';
import { showsPointGroups, usesDecimalComma } from '../cells/numbers';
import { readBytes } from '../cells/read-bytes';
import { isJson, type Dialect } from '../cells/records';
import { zeek, zeekLogWith } from '../formats/zeek';
import { FORMAT_FIELDS, type Columns, type Field, type TableFormat } from '../rows/format';
import type { Plan } from '../rows/plan';
import { readName } from './column-names';
import { doubtAbout, droppedColumns, NAME_COLUMNS } from './doubts';
import { ColumnSample } from './guess-columns';
import { findLayout, headRows } from './layout';

const COUNTS = ['packets', 'srcPackets', 'dstPackets', 'bytes', 'srcBytes', 'dstBytes'] as const;
export const HEAD_BYTES = 256 * 1024;
const SEMICOLON = 0x3b;
const FIELDS = [...(Object.keys(MAPPED_FIELDS) as MappedField[]), ...FORMAT_FIELDS];
/** Columns that number or name a row, which say nothing about what it is like. */
const IDENTIFIERS = /^(id|no|index|unnamed\d*|uid|flowid|timestamp|(src|source|dst|destination)ip)$/;

export type PlanOptions = Pick<ReadOptions, 'timeZone' | 'scratchFolder' | 'mappings' | 'labelColumn'>;

export interface Planned {
  plan: Plan;
  sample: string[][];
}

/** Plans the table that lies from `start` to `end` in a file of lines. */
export function planTable(file: InputFile, options: PlanOptions, start = 0, end = Infinity): Planned {
  const { bytes: head, size } = readBytes(file, start, Buffer.allocUnsafe(Math.min(HEAD_BYTES, end - start)));
  const layout = findLayout(head);
  if (!layout) throw new UserError(`${file.name}: no header and rows of a table were found`);
  const { dialect, format, dataStart, linesAbove } = layout;
  const { names } = dialect;
  const rows = headRows(head, layout);
  const decimalComma =
    typeof dialect.separator === 'number' &&
    usesDecimalComma(rows.slice(0, 100).flat(), dialect.separator === SEMICOLON);
  const sample = new ColumnSample(names, rows, decimalComma);
  const mapping = mappingFor(dialect, options.mappings ?? []);
  // A firewall's "outcome" or "attack" is its own verdict, not the truth.
  const isFirewalls = typeof dialect.separator !== 'number' && !isJson(dialect.separator);
  const { truth, ...labels } = findLabels(
    names,
    options.labelColumn ?? mapping.columns.label ?? (isFirewalls ? 'label' : undefined),
  );
  const columns: Columns = {
    ...(Object.fromEntries(FIELDS.map((field) => [field, [] as number[]])) as Columns),
    ...(format ? namedColumns(names, format) : sample.guess()),
    ...labels,
  };
  const guessed = format && format !== zeek ? guessMissing(columns, sample) : [];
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
    pointGroups:
      decimalComma ||
      COUNTS.some((field) =>
        columns[field].some((column) => rows.some((row) => showsPointGroups(row[column] ?? ''))),
      ),
    scales: format && guessed.length === 0 ? [] : names.map((name) => readName(name).scale ?? 0),
    durationUnit:
      mapping.durationUnit ?? format?.durationUnit ?? durationUnitOf(names[columns.duration[0]] ?? ''),
    timeZone: mapping.timeZone ?? readName(names[columns.start[0]] ?? '').timeZone ?? options.timeZone,
    dateOrder: mapping.dateOrder,
    year: mapping.year,
    timeNumbers: sample.holdsDigitTimes(columns.start[0] ?? -1) ? 'digits' : mapping.timeNumbers,
    warnings: [],
  };
  if (format === zeek && !isJson(dialect.separator)) {
    const keys = names.map(nameKey);
    // An export of no more than times and ends lists connections.
    const isBare = Object.values(columns).flat().length >= names.length;
    plan.log =
      layout.log ?? (zeekLogWith((field) => keys.includes(nameKey(field))) || (isBare ? 'conn' : ''));
  }
  if (format === zeek && plan.log !== 'conn') return { plan, sample: rows };
  if (hasAddresses(columns, sample)) {
    if (!format) plan.doubt = doubtAbout(columns, sample, mapping);
    plan.warnings = droppedColumns(plan, sample, mapping).map((line) => `${file.name}: ${line}`);
    return { plan, sample: rows };
  }

  const candidates = 'src' in mapping.columns && 'dst' in mapping.columns ? [] : sample.addressColumns();
  if (candidates.length >= 2) {
    [columns.src, columns.dst] = candidates.map((column) => [column]);
    const cause = `the names do not tell whether "${names[candidates[0]]}" or "${names[candidates[1]]}" holds the source address`;
    plan.doubt = { cause, remedy: NAME_COLUMNS, field: 'src' };
  } else {
    if (!format && columns.label.length === 0)
      plan.warnings.push(
        `${file.name}: no network traffic was recognised in it, as it has no two columns of addresses; its rows are compared as plain records`,
      );
    plan.features = names.flatMap((name, column) =>
      truth.includes(column) || IDENTIFIERS.test(nameKey(name)) || isRowNumber(sample, column)
        ? []
        : [{ column, numeric: sample.holdsNumbers(column) }],
    );
  }
  return { plan, sample: rows };
}

/** The Elastic Common Schema counts nanoseconds. */
function durationUnitOf(name: string): DurationUnit {
  return readName(name).durationUnit ?? (/(^|\.)event\.duration$/.test(name) ? 'ns' : 's');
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

/** Fields that stand in for one another. */
const KINDRED: Field[][] = [
  ['start', 'date'],
  ['duration', 'end'],
  ['proto'],
  ['sport'],
  ['dport'],
  ['action'],
  ['packets', 'srcPackets', 'dstPackets'],
  ['bytes', 'srcBytes', 'dstBytes'],
];

/** Queries and other releases rename a known format's columns. What it lacks is guessed, and those columns are returned. */
function guessMissing(columns: Columns, sample: ColumnSample): number[] {
  const unused = new Set(sample.unused(columns));
  const missing = KINDRED.filter((fields) => !fields.some((field) => sample.fills(columns[field]))).flat();
  if (unused.size === 0 || missing.length === 0) return [];
  // A log without a header has an empty column for each name that its format knows.
  const names = sample.names.map((name, column) => (sample.fills([column]) ? name : ''));
  const guess = new ColumnSample(names, sample.rows, sample.decimalComma).guess();
  return missing.flatMap((field) => {
    const found = guess[field]?.filter((column) => unused.has(column)) ?? [];
    columns[field].push(...found);
    return found;
  });
}

export function sameHeader(one: readonly string[], other: readonly string[]): boolean {
  const keyOf = (names: readonly string[]): string => names.map(nameKey).sort().join();
  return keyOf(one) === keyOf(other);
}

/** All the mappings that apply to a header, as one. The earlier has the say. Logs without a header may gain keys. */
function mappingFor({ names, separator }: Dialect, mappings: readonly TableMapping[]): TableMapping {
  const applies = ({ header, columns }: TableMapping): boolean =>
    header.length > 0
      ? sameHeader(header, names) ||
        (typeof separator !== 'number' && header.every((name) => names.includes(name)))
      : Object.values(columns).every((name) => name === '' || placeOfColumn(names, name) >= 0);
  return mappings
    .filter(applies)
    .reduce((sum, next) => ({ ...next, ...sum, columns: { ...next.columns, ...sum.columns } }), {
      header: names,
      columns: {},
    });
}
