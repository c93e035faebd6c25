import { UserError } from '@shared/base/errors';
import { formatCount, plural } from '@shared/base/units';
import type { Cells } from '../cells/cells';
import { nameKey } from '../cells/cells';
import { readBytes } from '../cells/read-bytes';
import { MAX_LINE_BYTES, Records, SPREADSHEET_ERROR } from '../cells/records';
import { formatNamed } from '../formats/registry';
import type { Plan } from '../rows/plan';

export const STRETCH_BYTES = 16 << 20;
export const UNREADABLE = 'unreadable row';
const FAULTS_SHOWN = 3;
/** Cutting more unused cells than this, only to count them, would cost more than the rest of the row. */
const UNUSED_TAIL = 16;
/** The record after an overlong line may start anywhere. */
export const UNKNOWN = -1;

/** The records that start within a range of bytes. Stretches of one file can be read at the same time. */
export interface Stretch {
  plan: Plan;
  from: number;
  to: number;
}

export interface RowTally {
  lines: number;
  records: number;
  unreadable: number;
  /** The first few. Lines count from the start of what was tallied. */
  faults: { line: number; cause: string; column: number }[];
}

export interface Walked extends RowTally {
  /** Where the first record started, and where the first of the next stretch must. */
  first: number;
  next: number;
}

export interface RowVisitor {
  /** Reads the cells, and returns why they are unreadable, or ''. */
  read(): string;
  /** The column in which the latest fault lies. */
  faultColumn?(): number;
  /** Keeps what was read, as this data row of the stretch, from 1. */
  keep(record: number): void;
  /** The row just read holds nothing to keep, so it may be no data row at all. */
  holdsNothing(): boolean;
}

let reused = Buffer.alloc(0);

/** Visits each data row. `used` lists the columns that the visitor looks at; a row may end before the `optional`. */
export function walkStretch(
  { plan, from, to }: Stretch,
  used: number[],
  optional: number[],
  visitorOf: (cells: Cells) => RowVisitor,
): Walked {
  // Reading starts a byte early, to see whether a line ends there.
  const base = from > plan.dataStart ? from - 1 : from;
  const length = Math.max(0, Math.min(to + MAX_LINE_BYTES, plan.size) - base);
  if (reused.length < length) reused = Buffer.allocUnsafe(length);
  const { bytes } = readBytes(plan.file, base, reused.subarray(0, length));
  if (bytes.length < length) throw new UserError(`${plan.file.name}: the file shrank while it was read`);
  const first = base === from ? 0 : bytes.indexOf(plan.dialect.newline) + 1 || length;

  const { names } = plan.dialect;
  const width = names.length;
  const needed = Math.max(0, ...used) + 1;
  const least = Math.max(0, ...used.filter((column) => !optional.includes(column))) + 1;
  // The fields of a protocol's log are read by name, wherever they stand.
  const room =
    width - needed > UNUSED_TAIL && !plan.dialect.gappedTail && plan.log === undefined
      ? needed + 1
      : width + 1;
  // Old versions of Wireshark leave the quotes inside Info as they are.
  const openEnded = plan.columns.info[0] === width - 1;
  const surplus = [width];
  const records = new Records(plan.dialect, bytes, first, room);
  const { cells } = records;
  const visitor = visitorOf(cells);
  const isNoData = noDataTest(plan);
  const tally: RowTally = { lines: 0, records: 0, unreadable: 0, faults: [] };

  while (records.next(Math.min(to - base, length))) {
    let { fault } = records;
    if (!fault && cells.count < (records.unfinished ? Math.min(room, width) : least))
      fault = `it has ${cells.count} of the header's ${width} columns`;
    if (!fault && !openEnded && cells.firstFilled(surplus) >= 0)
      fault = `it has more than the header's ${width} columns`;
    const isCut = !fault;
    fault ||= visitor.read();
    if ((fault || visitor.holdsNothing()) && !records.fault && isNoData(cells)) continue;
    tally.records++;
    if (!fault) visitor.keep(tally.records);
    else if (tally.unreadable++ < FAULTS_SHOWN)
      tally.faults.push({
        line: records.line,
        cause: fault,
        column: isCut ? (visitor.faultColumn?.() ?? -1) : -1,
      });
  }
  const ranOver = records.at >= length && base + length < plan.size;
  return { ...tally, lines: records.lines, first: base + first, next: ranOver ? UNKNOWN : base + records.at };
}

/** Empty rows, repeated headers, quoted comments and footers. */
function noDataTest({ dialect: { names }, format }: Plan): (cells: Cells) => boolean {
  const footer = formatNamed(format)?.footer;
  const keys = names.slice(0, 3).map(nameKey).join();
  return (cells) => {
    if (cells.object) return Object.keys(cells.object).length === 0;
    let column = 0;
    while (column < cells.count && cells.starts[column] === cells.ends[column]) column++;
    if (column === cells.count) return true;
    const start = cells.word(column);
    if (start.startsWith('#') && !SPREADSHEET_ERROR.test(start)) return true;
    if (
      names
        .slice(0, 3)
        .map((_, at) => nameKey(cells.word(at)))
        .join() === keys
    )
      return true;
    return footer?.test(cells.all().join(' ').trim()) ?? false;
  };
}

/** Adds the tally of the stretch that follows. */
export function addTally(sum: RowTally, next: RowTally): RowTally {
  const later = next.faults.map((fault) => ({ ...fault, line: sum.lines + fault.line }));
  return {
    lines: sum.lines + next.lines,
    records: sum.records + next.records,
    unreadable: sum.unreadable + next.unreadable,
    faults: [...sum.faults, ...later].slice(0, FAULTS_SHOWN),
  };
}

export function startTally(plan: Plan): RowTally {
  return { lines: plan.linesAbove, records: 0, unreadable: 0, faults: [] };
}

function causesOf({ relined, linesAbove }: Plan, { faults }: RowTally): string[] {
  return faults.map(
    ({ line, cause }) => `${relined ? `record ${line - linesAbove}` : `line ${line}`}: ${cause}`,
  );
}

/** Why a file of mostly unreadable rows is refused, or ''. */
export function refusalOf(plan: Plan, tally: RowTally): string {
  const { records, unreadable } = tally;
  if (unreadable <= records / 2) return '';
  return `${formatCount(unreadable)} of ${formatCount(records)} rows cannot be read; ${causesOf(plan, tally)[0]}`;
}

/** The warning about a file's unreadable rows, if it has any. A file of mostly such rows is refused. */
export function reportFaults(plan: Plan, tally: RowTally): string[] {
  const { name } = plan.file;
  if (tally.unreadable === 0) return [];
  const refusal = refusalOf(plan, tally);
  if (refusal) throw new UserError(`${name}: ${refusal}`);
  const causes = [...causesOf(plan, tally), ...(tally.unreadable > tally.faults.length ? ['…'] : [])];
  return [`${name}: skipped ${plural(tally.unreadable, 'unreadable row')}; ${causes.join('; ')}`];
}
