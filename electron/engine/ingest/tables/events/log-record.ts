import type { Cells } from '../cells/cells';
import { nameKey } from '../cells/cells';
import { jsonField } from '../cells/json';
import type { Dialect } from '../cells/records';
import { remembered } from '../cells/remembered';

/** As much of a text as is kept from packets. */
const LONGEST_TEXT = 2048;
const ZEEK_ESCAPE = /\\\\|(?:\\x[\da-f]{2})+/gi;
const PRINTABLE = new RegExp(`^[ -~]{0,${LONGEST_TEXT}}$`);
const CONTROL = /\p{Cc}/gu;

/** The current record of a log, by the names of its fields. What it lacks is '', NaN, false or an empty list. */
export class LogRecord {
  private readonly columnOf: (name: string) => number[];
  private readonly fieldOf = remembered(jsonField);

  constructor(
    private readonly cells: Cells,
    private readonly dialect: Dialect,
  ) {
    const keys = dialect.names.map(nameKey);
    this.columnOf = remembered((name) => [keys.indexOf(nameKey(name))].filter((column) => column >= 0));
  }

  /** The record has the field or, in a table, a column for it. */
  has(name: string): boolean {
    const { object } = this.cells;
    return object ? this.fieldOf(name)(object) !== undefined : this.columnOf(name).length > 0;
  }

  text(name: string): string {
    const { object } = this.cells;
    return object ? textOf(this.fieldOf(name)(object)) : this.unescaped(this.cell(name));
  }

  number(name: string): number {
    return Number(this.text(name) || NaN);
  }

  /** A time that is not the record's own, such as the end of a certificate. */
  time(name: string): number {
    const text = this.text(name);
    if (text === '') return NaN;
    const seconds = Number(text) > 1e11 ? Number(text) / 1e3 : Number(text);
    return Number.isNaN(seconds)
      ? Date.parse(/(Z|[+-]\d\d:?\d\d)$/.test(text) ? text : `${text}Z`) / 1e3
      : seconds;
  }

  flag(name: string): boolean {
    return /^(t|true|1)$/i.test(this.text(name));
  }

  list(name: string): string[] {
    const { object } = this.cells;
    if (object) return [this.fieldOf(name)(object)].flat().map(textOf).filter(Boolean);
    const cell = this.cell(name);
    return cell ? cell.split(',').map((item) => this.unescaped(item)) : [];
  }

  /** Nested JSON, as it is. */
  value(name: string): unknown {
    return this.cells.object && this.fieldOf(name)(this.cells.object);
  }

  private cell(name: string): string {
    const column = this.cells.firstFilled(this.columnOf(name));
    if (column < 0) return '';
    const text = this.cells.text(column);
    return text === '(empty)' ? '' : text;
  }

  private unescaped(text: string): string {
    if (text === '') return '';
    if (!this.dialect.escaped || !text.includes('\\')) return textOf(text);
    return textOf(
      text.replace(ZEEK_ESCAPE, (escape) =>
        escape === '\\\\' ? '\\' : Buffer.from(escape.replace(/\\x/gi, ''), 'hex').toString(),
      ),
    );
  }
}

/** With control characters as %XX, like the texts of packets. */
export function textOf(value: unknown): string {
  if (typeof value === 'string')
    return PRINTABLE.test(value) ? value : value.slice(0, LONGEST_TEXT).replace(CONTROL, encodeURIComponent);
  if (Array.isArray(value)) return typeof value[0] === 'object' ? '' : textOf(value[0]);
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';
}
