import { ABSENT, STATE } from '@shared/network/protocols';
import type { MappedField, TableMapping } from '@shared/traffic/table-mapping';
import { parseNumber } from '../cells/numbers';
import { parseProtocol } from '../cells/protocols';
import { epochSeconds } from '../cells/times';
import type { Columns, Field } from '../rows/format';
import type { Doubt, Plan } from '../rows/plan';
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

/** Words that make a name look like a field, whatever else it says, and the sets of fields of which any one settles it. */
const LIKENESSES: [what: string, RegExp, settledBy: Field[][]][] = [
  ['ports', /(?<!re|ex|im|trans|sup)port/, [['dport'], ['info']]],
  ['protocol', /proto/, [['proto'], ['protocolName']]],
  [
    'bytes',
    /byte|octet/,
    [
      ['srcBytes', 'dstBytes'],
      ['bytes', 'srcBytes'],
      ['bytes', 'dstBytes'],
    ],
  ],
  ['packets', /packet|pkt/, [['packets'], ['srcPackets']]],
  ['duration', /duration|elapsed|timetaken|sessionlength/, [['duration'], ['end']]],
  ['time', /time|date/, [['start']]],
];
/** Names of what is worked out from a field. */
const STATISTIC = /(?<![a-z])(per|rate|ratio|avg|mean|max|min|std)(?![a-z])|\/s/i;
const isStatistic = (name: string): boolean => STATISTIC.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));
const ROUNDED = /^\d[.,]\d{1,7}E\+\d+$/i;

/** A line for each column that looks like a field, but adds nothing to the flows. */
export function droppedColumns(plan: Plan, sample: ColumnSample, mapping: TableMapping): string[] {
  const { columns, format, rows } = plan;
  const has = (field: Field): boolean => sample.fills(columns[field]) || field in mapping.columns;
  const unused = sample.unused(columns).filter((column) => sample.fills([column]));
  const lines = new Map<number | string, string>();
  const asked = new Set<string>();
  for (const [what, likeness, settledBy] of LIKENESSES) {
    const isOneSided = rows !== 'two-way' && what === 'bytes' && (has('bytes') || has('srcBytes'));
    const isOfFlows = what === 'packets' || what === 'duration';
    if (isOneSided || (isOfFlows && rows === 'packet') || settledBy.some((fields) => fields.every(has)))
      continue;
    const column = unused.find(
      (at) =>
        (likeness.test(sample.keys[at]) || (what === 'bytes' && sample.holdsSizes(at))) &&
        !isStatistic(sample.names[at]),
    );
    if (column === undefined) continue;
    asked.add(what);
    if (!lines.has(column))
      lines.set(column, `column "${sample.names[column]}" was not used; if it holds the ${what}, map it`);
  }
  const [time = ''] = sample.values(columns.start[0] ?? -1);
  if (ROUNDED.test(time) && sample.values(columns.start[0]).every((cell) => ROUNDED.test(cell)))
    lines.set('rounded', `a spreadsheet has rounded its times, as in ${time}; open the original if you can`);
  const readers: [MappedField, string, (cell: string) => boolean][] = [
    ['proto', 'protocols', (cell) => parseProtocol(cell).proto !== ABSENT || !!parseProtocol(cell).skip],
    ['state', 'connection states of Zeek', (cell) => cell.toUpperCase() in STATE],
  ];
  // Known formats have states of their own, and a list of packets may name any protocol.
  for (const [field, what, knows] of readers) {
    if (format && (field === 'state' || rows === 'packet')) continue;
    const values = sample.values(columns[field][0] ?? -1);
    const strange = values.filter((cell) => !knows(cell));
    if (strange.length > values.length / 2)
      lines.set(
        columns[field][0],
        `values such as ${JSON.stringify(strange[0].slice(0, 40))} in column "${sample.names[columns[field][0]]}" are no ${what}, and were not used`,
      );
  }
  if (format) return [...lines.values()];

  const numbers = unused
    .filter((column) => sample.holdsNumbers(column))
    .map((column) => `"${sample.names[column]}"`);
  const lacking = [
    !has('start') && 'time',
    numbers.length > 0 && !has('dport') && !sample.holdsPorts(columns.dst[0]) && 'ports',
    numbers.length > 0 && !has('bytes') && !has('srcBytes') && !has('dstBytes') && 'bytes',
  ].filter((what) => what && !asked.has(what));
  if (lacking.length > 0)
    lines.set(
      'lacking',
      `no column of ${lacking.join(' or ')} was recognised${numbers.length > 0 ? `; if ${numbers.slice(0, 3).join(' or ')} is one, map it` : ''}`,
    );
  const [sent = ''] = columns.srcBytes.map((column) => sample.names[column]);
  if (/^in[ -]/i.test(sent) && has('dstBytes') && !('srcBytes' in mapping.columns))
    lines.set(
      'in',
      `column "${sent}" was read as what the source sent, as in NetFlow; if it is the other way, map it`,
    );
  return [...lines.values()];
}
