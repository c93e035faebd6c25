import { parseEndpoint } from '../cells/addresses';
import { SPACE } from '../cells/cells';
import { parseNumber } from '../cells/numbers';
import { Records, type Dialect } from '../cells/records';
import { FORMATS, formatWith } from '../formats/registry';
import { zeek, zeekLogAt } from '../formats/zeek';
import { type TableFormat } from '../rows/format';
import { isMessageColumn } from './column-names';
import { jsonFields, lineFields, MOST_COLUMNS } from './line-layouts';

const TAB = 0x09;
const LF = 0x0a;
const CR = 0x0d;
const SEPARATORS = [...Buffer.from('\t,;| ')];
const BYTE_ORDER_MARK = Buffer.from('\ufeff');
/** Titles and comments may fill this many lines above the header. */
const LINES_ABOVE_HEADER = 50;
const SAMPLE_ROWS = 500;
/** Fixed-width exports pad some texts with NUL; binary files and UTF-16 are full of them. */
const BINARY_PROBE_BYTES = 256;
const STRAY_NULS = 8;

/** Where the data of a table start, and what its columns are called. */
interface Layout {
  dialect: Dialect;
  format?: TableFormat;
  dataStart: number;
  linesAbove: number;
  /** Which of Zeek's logs the header says it is, or '' for one of no use. */
  log?: string;
}

interface Line {
  number: number;
  start: number;
  end: number;
}

/** Judges by the first bytes of a file. Null if they are no table. */
export function findLayout(head: Buffer): Layout | null {
  const newline = head.includes(LF) || !head.includes(CR) ? LF : CR;
  const lines = filledLines(head, newline);
  const texts = lines.map(({ start, end }) => head.subarray(start, end));
  const fromFields = (fields: ReturnType<typeof jsonFields>): Layout | null =>
    fields && from(lines[0], { ...fields.dialect, newline, gappedTail: false }, fields.format);
  const json = fromFields(jsonFields(texts));
  if (json) return json;

  const top = lines.slice(0, LINES_ABOVE_HEADER);
  const own = zeekLayout(head, top, newline);
  if (own) return own;
  for (const line of top) {
    for (const separator of SEPARATORS) {
      const known = headedLayout(cutLine(head, line, separator, newline), line, separator, newline);
      if (known) return known;
    }
  }
  if (head.subarray(0, BINARY_PROBE_BYTES).filter((byte) => byte === 0).length > STRAY_NULS) return null;
  const log = fromFields(lineFields(texts));
  const envelope = envelopeLayout(head, top, newline);
  if (log) return envelope ?? log;
  const layouts = SEPARATORS.flatMap((separator) => unknownLayout(head, top, separator, newline) ?? []);
  // Spaces also stand inside dates and names, so they count only where nothing else divides the rows.
  const rank = ({ dialect }: Layout): number => (dialect.separator === SPACE ? 0 : dialect.names.length);
  return layouts.sort((one, other) => rank(other) - rank(one))[0] ?? envelope;
}

/** The first data rows, as text. */
export function headRows(head: Buffer, { dialect, dataStart }: Layout): string[][] {
  const records = new Records(dialect, head, dataStart, dialect.names.length);
  const rows: string[][] = [];
  while (rows.length < SAMPLE_ROWS && records.next(head.length)) {
    const row = records.cells.all();
    if (row.some(Boolean)) rows.push(row);
  }
  return rows;
}

function filledLines(head: Buffer, newline: number): Line[] {
  const lines: Line[] = [];
  let start = head.subarray(0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
  for (let number = 1; start < head.length && lines.length < SAMPLE_ROWS; number++) {
    const found = head.indexOf(newline, start);
    const end = found < 0 ? head.length : found;
    if (head.subarray(start, end).some((byte) => byte > SPACE)) lines.push({ number, start, end });
    start = end + 1;
  }
  return lines;
}

/** The cells of a line that may be a header, without the "#" or Zeek's "#fields" before it. */
function cutLine(head: Buffer, { start, end }: Line, separator: number, newline: number): string[] {
  const mark =
    /^(#fields\W|"#fields"\W|#+ *(?![,;|\t]))/i.exec(head.toString('latin1', start, start + 16))?.[0] ?? '';
  const line = head.subarray(start + mark.length, end);
  if (!line.includes(separator)) return [];
  const records = new Records(
    { separator, newline, names: [], gappedTail: false },
    line,
    line.length,
    MOST_COLUMNS,
  );
  if (records.cut(0, line.length)) return [];
  const cells = records.cells.all();
  if (cells[0] === '#fields') cells.shift();
  return cells;
}

function withoutEmptyTail(cells: string[]): string[] {
  return cells.slice(0, cells.findLastIndex(Boolean) + 1);
}

function below(line: Line, dialect: Dialect, format?: TableFormat): Layout {
  return { dialect, format, dataStart: line.end + 1, linesAbove: line.number };
}

function from(line: Line, dialect: Dialect, format?: TableFormat): Layout {
  return { dialect, format, dataStart: line.start, linesAbove: line.number - 1 };
}

function headedLayout(cells: string[], line: Line, separator: number, newline: number): Layout | null {
  // The keys of a JSON record are no header.
  if (cells.length < 3 || cells.some((cell) => cell.includes('{"'))) return null;
  const header = withoutEmptyTail(cells);
  // IoT-23 adds its labels to Zeek's last column, with three spaces before each.
  const tail = header.pop()?.split(/ {3,}/) ?? [];
  const names = [...header, ...tail];
  const format = formatWith(names, separator);
  return format ? below(line, { separator, newline, names, gappedTail: tail.length > 1 }, format) : null;
}

/** A log service's export, which has each line of the log in a column. */
function envelopeLayout(head: Buffer, lines: Line[], newline: number): Layout | null {
  const [line] = lines;
  for (const separator of line ? SEPARATORS.filter((byte) => byte !== SPACE) : []) {
    const names = cutLine(head, line, separator, newline);
    if (names.some(isMessageColumn) && !names.some((name) => /^\d|=/.test(name)))
      return below(line, { separator, newline, names, gappedTail: false });
  }
  return null;
}

/** The header that Zeek itself writes. */
function zeekLayout(head: Buffer, lines: Line[], newline: number): Layout | null {
  const textOf = ({ start, end }: Line): string => head.toString('utf8', start, end).trimEnd();
  const at = lines.findIndex((line) => textOf(line).startsWith('#fields\t'));
  if (at < 0) return null;
  const path = lines
    .slice(0, at)
    .map((line) => /^#path\t(\S+)/.exec(textOf(line))?.[1])
    .findLast(Boolean);
  const cells = textOf(lines[at]).split('\t').slice(1);
  const tail = cells.pop()?.split(/ {3,}/) ?? [];
  const names = [...cells, ...tail];
  const format = formatWith(names, TAB);
  if (!path && format !== zeek) return null;
  const dialect = { separator: TAB, newline, names, gappedTail: tail.length > 1, escaped: true };
  const isRenamedConn = format === zeek && names.includes('conn_state');
  return { ...below(lines[at], dialect, zeek), log: path && !isRenamedConn ? zeekLogAt(path) : undefined };
}

function formatOfRow(cells: string[]): TableFormat | undefined {
  const row = withoutEmptyTail(cells)
    .map((cell) => cell || '-')
    .join(' ');
  return FORMATS.find(({ headerless }) => headerless?.row.test(row));
}

function numbered(column: number): string {
  return `column ${column + 1}`;
}

function isValue(cell: string): boolean {
  return !Number.isNaN(parseNumber(cell, false)) || parseEndpoint(cell) !== null;
}

/** A table is lines of one width that hold numbers or addresses. Its header is the fullest line above them. */
function unknownLayout(head: Buffer, lines: Line[], separator: number, newline: number): Layout | null {
  const rows = lines.map((line) => ({ line, cells: cutLine(head, line, separator, newline) }));
  const isComment = ({ start }: Line): boolean => head.toString('latin1', start, start + 1) === '#';
  const widths = rows.filter(({ line }) => !isComment(line)).map(({ cells }) => cells.length);
  const share = (width: number): number => widths.filter((other) => other === width).length;
  const width = widths.filter((count) => count > 1).sort((a, b) => share(b) - share(a) || b - a)[0];
  const fitting = rows.filter(({ cells }) => cells.length === width);
  if (share(width) < widths.length / 2) return null;

  const filled = (cells: string[]): number => cells.filter(Boolean).length;
  const holdsValues = (cells: string[]): boolean =>
    cells.filter(isValue).length >= (separator === SPACE ? Math.max(2, width / 4) : 1);
  const firstData = fitting.findIndex(
    ({ line, cells }) => !isComment(line) && filled(cells) > width / 3 && holdsValues(cells),
  );
  if (firstData < 0) return null;
  const distinct = ({ cells }: { cells: string[] }): number => new Set(cells.filter(Boolean)).size;
  const header = fitting
    .slice(0, firstData)
    .filter((row) => distinct(row) >= width / 2)
    .sort((one, other) => distinct(other) - distinct(one))[0];
  const format = header ? undefined : fitting.map(({ cells }) => formatOfRow(cells)).find(Boolean);
  if (fitting.length < 2 && !format) return null;
  const given = header
    ? withoutEmptyTail(header.cells)
    : fitting[firstData].cells.map((_, at) => format?.headerless?.names[at]);
  const dialect = {
    separator,
    newline,
    names: given.map((name, at) => name || numbered(at)),
    gappedTail: false,
  };
  return header ? below(header.line, dialect) : from(fitting[firstData].line, dialect, format);
}
