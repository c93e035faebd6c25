import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';

export type Cell = string | number | null | undefined;

/** Gives a row's cell as it is written. */
export type CsvColumn = (row: number) => string;

const CHARACTERS_PER_WRITE = 1 << 16;
const NEEDS_NO_CARE = /^(\w(?:[\w.:/+=-]|;\w)*)?$/;
/** Where the comma is the decimal mark, a spreadsheet splits at semicolons, and heeds no quote in the middle of a cell. */
const FORMULA_AFTER_SEPARATOR = /([;\t])(?=[ "]*[-=+@])/g;

/** Nearly every cell is a number or a plain word, and the library would take ten times as long over those. */
export function cellText(cell: Cell): string {
  if (typeof cell !== 'string') return `${cell ?? ''}`;
  if (NEEDS_NO_CARE.test(cell)) return cell;
  const text = cell.replace(FORMULA_AFTER_SEPARATOR, "$1'");
  return stringify([[text]], { escape_formulas: true, quoted_match: /[;\t]/, eof: false });
}

const lineOf = (row: Cell[]): string => `${row.map(cellText).join()}\n`;

/** Text that a spreadsheet would take for a formula gets a leading apostrophe. Pass numbers as numbers. */
export function csvText(rows: Cell[][]): string {
  return rows.map(lineOf).join('');
}

/** Writes any number of rows in bounded memory. The stream stays open. */
async function writeLines<Row>(
  out: Writable,
  header: string[],
  rows: Iterable<Row>,
  write: (row: Row) => string,
): Promise<void> {
  let text = lineOf(header);
  for (const row of rows) {
    if ((text += write(row)).length < CHARACTERS_PER_WRITE) continue;
    if (!out.write(text)) await once(out, 'drain');
    text = '';
  }
  out.write(text);
}

export function writeCsv(out: Writable, header: string[], rows: Iterable<Cell[]>): Promise<void> {
  return writeLines(out, header, rows, lineOf);
}

/** For large tables, by their headers. */
export function writeColumns(
  out: Writable,
  columns: Record<string, CsvColumn>,
  rows: Iterable<number>,
): Promise<void> {
  const [first, ...others] = Object.values(columns);
  return writeLines(out, Object.keys(columns), rows, (row) => {
    let line = first(row);
    for (const column of others) line += ',' + column(row);
    return line + '\n';
  });
}
