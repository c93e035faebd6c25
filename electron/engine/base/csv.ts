import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';

export type Cell = string | number | null | undefined;

const ROWS_PER_WRITE = 500;
const NEEDS_NO_CARE = /^(\w(?:[\w.:/+=-]|;\w)*)?$/;
/** Where the comma is the decimal mark, a spreadsheet splits at semicolons, and heeds no quote in the middle of a cell. */
const FORMULA_AFTER_SEPARATOR = /([;\t])(?=[ "]*[-=+@])/g;

/** Nearly every cell is a number or a plain word, and the library would take ten times as long over those. */
function cellText(cell: Cell): string {
  if (typeof cell !== 'string') return `${cell ?? ''}`;
  if (NEEDS_NO_CARE.test(cell)) return cell;
  const text = cell.replace(FORMULA_AFTER_SEPARATOR, "$1'");
  return stringify([[text]], { escape_formulas: true, quoted_match: /[;\t]/, eof: false });
}

/** Text that a spreadsheet would take for a formula gets a leading apostrophe. Pass numbers as numbers. */
export function csvText(rows: Cell[][]): string {
  return rows.map((row) => `${row.map(cellText).join()}\n`).join('');
}

/** Writes any number of rows in bounded memory. The stream stays open. */
export async function writeCsv(out: Writable, header: string[], rows: Iterable<Cell[]>): Promise<void> {
  let batch: Cell[][] = [header];
  for (const row of rows) {
    if (batch.push(row) < ROWS_PER_WRITE) continue;
    if (!out.write(csvText(batch))) await once(out, 'drain');
    batch = [];
  }
  out.write(csvText(batch));
}
