import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';
import { CsvBytes } from './csv-bytes';

export type Cell = string | number | null | undefined;

/** Gives a row's cell as it is written, or a number to be written to a millionth. */
export type CsvColumn = (row: number) => string | number;

const BYTES_PER_WRITE = 1 << 16;
const [COMMA, NEWLINE] = Buffer.from(',\n');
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
  add: (bytes: CsvBytes, row: Row) => void,
): Promise<void> {
  const bytes = new CsvBytes();
  bytes.addText(lineOf(header));
  for (const row of rows) {
    add(bytes, row);
    if (bytes.length >= BYTES_PER_WRITE && !out.write(bytes.take())) await once(out, 'drain');
  }
  out.write(bytes.take());
}

export function writeCsv(out: Writable, header: string[], rows: Iterable<Cell[]>): Promise<void> {
  return writeLines(out, header, rows, (bytes, row) => bytes.addText(lineOf(row)));
}

/** For large tables, by their headers. */
export function writeColumns(
  out: Writable,
  columns: Record<string, CsvColumn>,
  rows: Iterable<number>,
): Promise<void> {
  const all = Object.values(columns);
  return writeLines(out, Object.keys(columns), rows, (bytes, row) => {
    for (let at = 0; at < all.length; at++) {
      const cell = all[at](row);
      if (typeof cell === 'number') bytes.addNumber(cell);
      else bytes.addText(cell);
      bytes.addByte(at + 1 < all.length ? COMMA : NEWLINE);
    }
  });
}
