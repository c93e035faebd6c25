import { ABSENT, STATE } from '@shared/network/protocols';
import type { MappedField, TableMapping } from '@shared/traffic/table-mapping';
import { parseNumber } from '../cells/numbers';
import { parseProtocol } from '../cells/protocols';
import { epochSeconds } from '../cells/times';
import type { Columns } from '../rows/format';
import type { Doubt } from '../rows/plan';
import { LIKENESSES } from './column-names';
import type { ColumnSample } from './guess-columns';

export const NAME_COLUMNS = 'name the columns with --map';
const YEAR = 365 * 86400;
/** The years 1990 to 2099, as spreadsheets count days. */
export const isDayNumber = (count: number): boolean => count > 32874 && count < 73051;

/** For a table whose columns were guessed. What a mapping names is not in doubt. */
export function doubtAbout(columns: Columns, sample: ColumnSample, mapping: TableMapping): Doubt | undefined {
  const times = sample.values(columns.start[0] ?? -1).slice(0, 100);
  const counts = times.map((cell) => parseNumber(cell, sample.decimalComma));
  if (times.length > 0 && !mapping.timeNumbers && !sample.holdsDigitTimes(columns.start[0])) {
    const about = `${times[0]} in column "${sample.names[columns.start[0]]}"`;
    const doubt = { remedy: 'say what it counts with --map', field: 'start' } as const;
    if (
      counts.every(isDayNumber) &&
      Math.max(...counts) - Math.min(...counts) < 400 &&
      columns.date.length === 0
    )
      return { ...doubt, cause: `the time ${about} may be seconds, or the day number of a spreadsheet` };
    const moments = counts.map(epochSeconds);
    // Smaller counts are seconds from the start of a recording.
    if (moments.every((time) => (time > YEAR / 4 && time < 20 * YEAR) || time > Date.now() / 1000 + 2 * YEAR))
      return {
        ...doubt,
        cause: `the time ${about} is implausible: it would be in the year ${new Date(1000 * moments[0]).getUTCFullYear()}`,
      };
  }

  const found = (['sport', 'dport', 'bytes', 'srcBytes', 'dstBytes'] as const).some(
    (field) => columns[field].length > 0,
  );
  const numbers = sample.unused(columns).filter((column) => sample.holdsNumbers(column));
  if (
    found ||
    sample.holdsPorts(columns.dst[0]) ||
    numbers.length === 0 ||
    Object.keys(mapping.columns).length > 0
  )
    return undefined;
  return {
    cause: `no column of ports or bytes was recognised, though "${sample.names[numbers[0]]}" holds numbers`,
    remedy: NAME_COLUMNS,
    field: 'dport',
  };
}

/** A line for each column that looks like a field, but adds nothing to the flows. */
export function droppedColumns(columns: Columns, sample: ColumnSample, mapping: TableMapping): string[] {
  const lines = new Map<number, string>();
  for (const [what, fields, likeness] of LIKENESSES) {
    if (fields.some((field) => columns[field].length > 0 || field in mapping.columns)) continue;
    const column = sample
      .unused(columns)
      .find((at) => likeness.test(sample.keys[at]) && sample.values(at).length > 0);
    if (column !== undefined && !lines.has(column))
      lines.set(column, `column "${sample.names[column]}" was not used; if it holds the ${what}, map it`);
  }
  const readers: [MappedField, string, (cell: string) => boolean][] = [
    ['proto', 'protocols', (cell) => parseProtocol(cell).proto !== ABSENT || !!parseProtocol(cell).skip],
    ['state', 'connection states of Zeek', (cell) => cell.toUpperCase() in STATE],
  ];
  for (const [field, what, knows] of readers) {
    const values = sample.values(columns[field][0] ?? -1);
    const strange = values.filter((cell) => !knows(cell));
    if (strange.length > values.length / 2)
      lines.set(
        columns[field][0],
        `values such as ${JSON.stringify(strange[0].slice(0, 40))} in column "${sample.names[columns[field][0]]}" are no ${what}, and were not used`,
      );
  }
  return [...lines.values()];
}
