import { initParser, type Parser } from 'udsv';
import { Cells, SPACE } from './cells';
import { isObject, jsonField, parseJsonLine, type JsonObject } from './json';
import { LINE_READERS, type LineSyntax } from './lines';

export const MAX_LINE_BYTES = 1 << 20;
/** A quote that stays open for longer is a stray one, and spoils only its own line. */
const MAX_LINES_IN_RECORD = 16;
/** A row that starts with one is no comment. */
export const SPREADSHEET_ERROR = /^#(N\/A|DIV\/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)/;
const QUOTE = 0x22;
const [HASH, BACKTICK, SLASH] = Buffer.from('#`/');

/** Stands for a line of syslog that is not of the log's kind. */
const OTHER_MESSAGE: JsonObject = { other: true };

/** How the lines of a table divide into cells. */
export interface Dialect {
  /** The byte between cells, 'json' for one object a line, or the syntax of a log's lines. */
  separator: number | 'json' | LineSyntax;
  newline: number;
  /** For JSON: the keys to take, with points between those of nested objects. */
  names: string[];
  /** For JSON: the key under which each line holds its record. */
  root?: string;
  /** The last cell holds further columns, set off by three spaces. */
  gappedTail: boolean;
  /** As Zeek writes: a backslash escapes, and a quote means nothing. */
  escaped?: boolean;
}

export const isJson = (separator: Dialect['separator']): boolean =>
  separator === 'json' || separator === 'stamped-json';

/** Steps through the records in a stretch of a file, past empty lines and comments. */
export class Records {
  readonly cells: Cells;
  /** Why the record could not be cut into cells, or ''. */
  fault = '';
  /** Where the record starts among the lines passed, from 1. */
  line = 0;
  lines = 0;
  /** No line end follows the record. */
  unfinished = false;
  private nextQuote = -1;
  private quoted?: Parser;
  private readonly fields: ((record: JsonObject) => unknown)[];

  /** `at` is where the next record starts. */
  constructor(
    private readonly dialect: Dialect,
    private readonly bytes: Buffer,
    public at: number,
    room: number,
  ) {
    this.cells = new Cells(room);
    this.fields = dialect.names.slice(0, room).map(jsonField);
  }

  /** Moves to the next record that starts before `stop`. */
  next(stop: number): boolean {
    const { bytes } = this;
    while (this.at < stop) {
      const start = this.at;
      const end = this.passLine();
      this.line = this.lines;
      let first = start;
      while (first < end && bytes[first] <= SPACE) first++;
      if (end - start >= MAX_LINE_BYTES) this.fault = 'the line is longer than 1 MB';
      else if (first === end || startsComment(bytes, first)) continue;
      else this.fault = this.cut(start, end);
      if (this.fault) this.cells.count = 0;
      return true;
    }
    return false;
  }

  /** Cuts one line into `cells`, and returns the fault, if any. */
  cut(start: number, end: number): string {
    const { bytes, cells, dialect } = this;
    if (typeof dialect.separator !== 'number') return this.cutFields(start, end, dialect.separator);
    if (this.nextQuote < start) {
      this.nextQuote = bytes.indexOf(QUOTE, start);
      if (this.nextQuote < 0) this.nextQuote = bytes.length;
    }
    if (this.nextQuote >= end || dialect.separator === SPACE || dialect.escaped)
      cells.cut(bytes, start, end, dialect.separator);
    else if (!this.cutQuoted(start, end, dialect.separator)) return 'a quote is never closed';
    if (dialect.gappedTail && cells.count > 0 && cells.count < dialect.names.length) cells.cutLastAtGaps();
    return '';
  }

  private passLine(): number {
    const found = this.bytes.indexOf(this.dialect.newline, this.at);
    this.unfinished = found < 0;
    const end = this.unfinished ? this.bytes.length : found;
    this.at = end + 1;
    this.lines++;
    return end;
  }

  private cutQuoted(start: number, end: number, separator: number): boolean {
    const { at, lines, unfinished } = this;
    let row = this.parseQuoted(start, end, separator);
    while (!row && this.at < this.bytes.length && this.lines - lines < MAX_LINES_IN_RECORD) {
      const further = this.passLine();
      if (further - start >= MAX_LINE_BYTES) break;
      row = this.parseQuoted(start, further, separator);
    }
    if (!row || (this.lines > lines && row.length !== this.dialect.names.length)) {
      Object.assign(this, { at, lines, unfinished });
      return false;
    }
    this.cells.fill(row);
    return true;
  }

  /** udsv reads across line ends when a row is short, so it gets one record at a time, and no width. */
  private parseQuoted(start: number, end: number, separator: number): string[] | undefined {
    const col = String.fromCharCode(separator);
    this.quoted ??= initParser({ col, row: '\n', encl: '"', esc: '"', trim: true, cols: [] });
    const [row] = this.quoted.stringArrs<string[]>(
      `${this.bytes.toString('utf8', start, end).replace(/\r$/, '')}${col}\n`,
    );
    row?.pop();
    return row;
  }

  private cutFields(start: number, end: number, syntax: LineSyntax | 'json'): string {
    const { bytes, dialect } = this;
    const whole =
      syntax === 'json'
        ? parseJsonLine(bytes, start, end)
        : (LINE_READERS[syntax](bytes.toString('utf8', start, end).trim()) ?? OTHER_MESSAGE);
    if (whole === null) return 'it is not a JSON object';
    const inner = dialect.root && whole[dialect.root];
    const record = isObject(inner) ? inner : whole;
    this.cells.object = record;
    this.cells.fill(
      this.fields.map((field) => {
        const value = field(record);
        const first: unknown = Array.isArray(value) ? value[0] : value;
        return first === undefined || typeof first === 'object' ? '' : String(first);
      }),
    );
    return '';
  }
}

/** Also the fence of a code block that was copied along. */
function startsComment(bytes: Buffer, at: number): boolean {
  if (bytes[at] === HASH) return !SPREADSHEET_ERROR.test(bytes.toString('latin1', at, at + 8));
  return (bytes[at] === BACKTICK || bytes[at] === SLASH) && bytes[at + 1] === bytes[at];
}
