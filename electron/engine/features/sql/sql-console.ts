import { tableFromIPC, type Table } from 'apache-arrow';
import type { SqlApi, SqlResult, Value } from '@shared/api/flows';
import { messageOf, UserError } from '@shared/base/errors';
import { formatCount } from '@shared/base/units';
import type { EventKind } from '@shared/traffic/event-kinds';
import { Cancelled } from '../../base/pool/faults';
import type { Connection, StoredTable } from '../../store/duckdb/connection';
import type { Scope } from '../../store/statement';
import type { Analysis } from '../kit/analysis';
import { sqlText } from './column-writer';
import { SQL_VIEWS } from './sql-views';

const ROWS_SHOWN = 5000;
const CHARACTERS_SHOWN = 1000;
/** About as many as a spreadsheet opens. */
const ROWS_EXPORTED = 1_000_000;
/** A query that has not heeded a cancellation by then loses its thread. */
const CANCEL_WITHIN_MS = 1500;
const NUMERIC_TYPE = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(\d+,\d+\))$/;

interface Answer {
  columns: SqlResult['columns'];
  table: Table;
}

const quotedName = (name: string): string => `"${name.replaceAll('"', '""').replaceAll('\0', '') || ' '}"`;

/** Whether a query may mean a column: it names it, or has one of the ways to ask for columns unnamed. */
function columnsMeant(sql: string): (column: string) => boolean {
  const text = sql.toLowerCase().replace(/count\(\s*\*\s*\)/g, '');
  const times = (word: RegExp): number => text.match(word)?.length ?? 0;
  const unnamed = /[*#]|\b(columns|summarize|describe|show|tables?|(un)?pivot\w*|natural)\b/;
  const meansAll = unnamed.test(text) || times(/\bfrom\b/g) > times(/\bselect\b/g);
  return (column) => meansAll || text.includes(column.toLowerCase().replaceAll('"', '""'));
}

/** DuckDB's message, without its picture of the statement that we wrapped around the user's. */
function explain(error: unknown): UserError {
  const message = messageOf(error).split('\n\nLINE')[0].replace(/\s+/g, ' ').trim();
  if (message.includes('Expected a single SELECT statement'))
    return new UserError(
      'The console runs one query that only reads, such as SELECT, DESCRIBE or SUMMARIZE.',
    );
  if (/^Permission Error|exists in the \w+ extension|Missing Extension/.test(message))
    return new UserError('The console reaches no file, network or extension.');
  if (message.startsWith('Out of Memory'))
    return new UserError(
      'This query needs more than the 3 GB that the console has. Name fewer columns or filter first.',
    );
  return new UserError(message);
}

function* rowsOf({ columns, table }: Answer): Generator<Value[]> {
  for (const batch of table.batches) {
    const vectors = columns.map((_, at) => batch.getChildAt(at));
    for (let row = 0; row < batch.numRows; row++) {
      yield vectors.map((vector, at) => {
        const text = vector?.get(row) as string | null;
        // What a double cannot hold, such as a 64-bit hash, stays text.
        const isNumber =
          text !== null && columns[at].isNumeric && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER;
        return isNumber ? Number(text) : text;
      });
    }
  }
}

const scopeOf = ({ store }: Analysis, kind?: EventKind): Promise<Scope> =>
  (kind ? store.events(kind) : store).scope();

/** Runs the user's own SQL. */
export class SqlConsole {
  private readonly running = new Set<{ stop: Int32Array; connection: Connection }>();

  constructor(private readonly analysis: () => Analysis) {}

  async views(): Promise<ReturnType<SqlApi['sqlViews']>> {
    const analysis = this.analysis();
    const request = { analysis, selected: new Uint32Array(), wants: () => true };
    const filled = Object.entries(SQL_VIEWS).filter(
      ([, { kind }]) => !kind || analysis.traffic.events[kind].count > 0,
    );
    return Promise.all(
      filled.map(async ([name, { about, kind, write }]) => ({
        name,
        about,
        columns: Object.keys(write(await scopeOf(analysis, kind), request).columns),
      })),
    );
  }

  async run(sql: string, filter: string): Promise<SqlResult> {
    const started = performance.now();
    const answer = await this.ask(
      sql,
      filter,
      `left(COLUMNS(*)::VARCHAR, ${CHARACTERS_SHOWN})`,
      ROWS_SHOWN + 1,
    );
    const rows = [...rowsOf(answer)];
    const seconds = (performance.now() - started) / 1000;
    return {
      columns: answer.columns,
      rows: rows.slice(0, ROWS_SHOWN),
      isCut: rows.length > ROWS_SHOWN,
      seconds,
    };
  }

  async allRows(sql: string, filter: string): Promise<{ header: string[]; rows: Iterable<Value[]> }> {
    const answer = await this.ask(sql, filter, 'COLUMNS(*)::VARCHAR', ROWS_EXPORTED + 1);
    if (answer.table.numRows <= ROWS_EXPORTED)
      return { header: answer.columns.map(({ name }) => name), rows: rowsOf(answer) };
    throw new UserError(
      `The console exports up to ${formatCount(ROWS_EXPORTED)} rows. Add a LIMIT, or export from the Flows view.`,
    );
  }

  cancel(): void {
    for (const query of this.running) {
      Atomics.store(query.stop, 0, 1);
      setTimeout(() => this.running.has(query) && query.connection.close(), CANCEL_WITHIN_MS).unref();
    }
  }

  /** Only the views that a query may name are filled, since `scores` alone can be larger than the flows. */
  private async prepare(sql: string, filter: string): Promise<{ tables: StoredTable[]; setup: string }> {
    const analysis = this.analysis();
    const words = new Set(sql.toLowerCase().split(/\W+/));
    const selected = words.has('selected') ? await analysis.store.select(filter) : new Uint32Array();
    const [tables, setup]: [StoredTable[], string[]] = [[], ['SELECT 1']];
    for (const [name, { kind, write }] of Object.entries(SQL_VIEWS)) {
      if (!words.has(name) && !words.has('tables')) continue;
      const scope = await scopeOf(analysis, kind);
      const { columns, from } = write(scope, { analysis, selected, wants: columnsMeant(sql) });
      const list = Object.entries(columns).map(([column, value]) => `${value} AS ${quotedName(column)}`);
      setup.push(`CREATE OR REPLACE VIEW ${name} AS SELECT ${list.join(', ')} FROM ${from}`);
      tables.push(...scope.statement.tables.values());
    }
    return { tables, setup: setup.join(';') };
  }

  private async ask(sql: string, filter: string, cells: string, limit: number): Promise<Answer> {
    const connection = this.analysis().store.database.connect();
    const query = { stop: new Int32Array(new SharedArrayBuffer(4)), connection };
    this.running.add(query);
    try {
      const { tables, setup } = await this.prepare(sql, filter);
      await connection.using(tables, (calls) => calls.execute(setup));
      // DuckDB's query() parses the text itself, and accepts nothing but one SELECT.
      const source = `query(${sqlText(sql)})`;
      const read = async (text: string): Promise<Table> =>
        tableFromIPC(await connection.using([], (calls) => calls.read(text, query.stop)));
      const columns = (await read(`DESCRIBE FROM ${source}`)).toArray().map((column) => ({
        name: String(column.column_name),
        isNumeric: NUMERIC_TYPE.test(column.column_type),
      }));
      return { columns, table: await read(`SELECT ${cells} FROM ${source} LIMIT ${limit}`) };
    } catch (error) {
      throw Atomics.load(query.stop, 0) ? new Cancelled() : explain(error);
    } finally {
      this.running.delete(query);
    }
  }
}
