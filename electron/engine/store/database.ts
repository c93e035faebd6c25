import type { Ordering } from '@shared/api/flows';
import { sumOf } from '@shared/base/statistics';
import { findField } from '@shared/filter/fields';
import { conditionsOf, parseFilter } from '@shared/filter/parse';
import type { Session } from '../app/analysis/session';
import type { Traffic } from '../traffic/traffic';
import { AddressOrder } from './address-order';
import { filterSql } from './compile';
import { Interrupted, Store } from './duckdb/store';
import { sqlField, vocabularyOf } from './flow-fields';
import { Statement } from './statement';

/** What most filters ask for, loaded before anyone asks. */
const USUAL_FIELDS = ['time', 'src', 'dst', 'dport', 'proto', 'finding'];
/** WebAssembly is compiled as it first runs, which would otherwise slow the user's first filters. */
const WARM_UP = 'time > 0 and host in 10.0.0.0/8 and (dns or dport in {1..1023})';
/** In a larger case, memory counts for more than the speed of the first filter. */
const MAX_PRELOADED_FLOWS = 4_000_000;
const MAX_KEPT_RESULTS = 24;
const MAX_KEPT_FLOWS = 30_000_000;

interface Result {
  statement: Statement;
  flows: Promise<Uint32Array>;
  size: number;
}

/** DuckDB in a thread of its own. It follows the session's products as they change. */
export class FlowDatabase {
  private running = new Store();
  private traffic?: Traffic;
  /** By query, the most recently used last. */
  private readonly results = new Map<string, Result>();
  private readonly sets = new Map<string, Uint32Array>();
  private isClosed = false;

  constructor(private readonly session: Session) {}

  /** A thread that has died is replaced, and loads its tables again as they are needed. */
  get store(): Store {
    if (this.running.isClosed && !this.isClosed) this.running = new Store();
    return this.running;
  }

  /** Loads whatever has changed. Called whenever the session has something new, so that no query waits for it. */
  async catchUp(): Promise<void> {
    const { traffic } = this.session.products;
    if (!traffic || traffic.flows.count > MAX_PRELOADED_FLOWS) return;
    try {
      const statement = await this.statement();
      for (const field of USUAL_FIELDS) sqlField(statement, field);
      await this.store.using(statement.tables.values(), (calls) => calls.execute('SELECT 1'));
      await this.session.memo('warm-up', [], async () => void (await this.select(WARM_UP)));
    } catch {
      // The query that needs these tables will try again, and has someone to tell.
    }
  }

  /** An empty statement over the present flows. Use it before the next `await`. */
  async statement(): Promise<Statement> {
    const { session } = this;
    const traffic = this.follow();
    const order = await session.memo('address order', [traffic], () =>
      AddressOrder.of(traffic.addresses, this.store),
    );
    return traffic === session.traffic ? new Statement(session, order, this.sets) : this.statement();
  }

  /** The flows that a filter matches, ascending, in shared memory. */
  select(filter: string): Promise<Uint32Array> {
    return this.query(filter, null, () => ({ rest: '' }));
  }

  /** The same by a field, with missing values last and ties by time. Without a `limit` it takes far longer. */
  sorted(filter: string, { field, descending }: Ordering, limit?: number): Promise<Uint32Array> {
    return this.query(filter, [field, descending, limit], (statement) => {
      const isColumn = findField(field, vocabularyOf(this.session))?.isColumn;
      const { value, dictionary } = sqlField(statement, field, isColumn);
      const places = `SELECT code, row_number() OVER (ORDER BY text) AS place FROM ${dictionary} WHERE text <> ''`;
      const order = `${dictionary ? 'ordered.place' : value} ${descending ? 'DESC' : 'ASC'} NULLS LAST`;
      return {
        join: dictionary && `LEFT JOIN (${places}) AS ordered ON ordered.code = ${value}`,
        rest: `ORDER BY ${order}, flow.flow ${limit === undefined ? '' : `LIMIT ${Math.floor(limit)}`}`,
      };
    });
  }

  /** Lets `set = "NAME"` match flows that no other filter can describe, until the flows are read again. */
  defineSet(name: string, flows: Uint32Array): void {
    this.follow();
    this.sets.set(name, flows);
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.running.close();
  }

  private asksForRules(filter: string): boolean {
    return (
      /known|rule/i.test(filter) &&
      conditionsOf(parseFilter(filter, vocabularyOf(this.session))).some(
        ({ field, isColumn }) => !isColumn && (field === 'known' || field === 'rule'),
      )
    );
  }

  /** Forgets whatever speaks of earlier flows. */
  private follow(): Traffic {
    const { traffic } = this.session;
    if (this.traffic && traffic !== this.traffic) {
      for (const kept of [this.results, this.sets]) kept.clear();
      // Should this fail, tables are still replaced one by one as they are needed.
      this.store.empty().catch(() => {});
    }
    return (this.traffic = traffic);
  }

  private async query(
    filter: string,
    variant: unknown,
    write: (statement: Statement) => { join?: string; rest: string },
  ): Promise<Uint32Array> {
    if (this.asksForRules(filter)) await this.session.applyRules();
    const statement = await this.statement();
    const vocabulary = vocabularyOf(this.session);
    const key = JSON.stringify([filter.trim(), vocabulary.timeZone, variant]);
    let result = this.results.get(key);
    if (!result?.statement.isCurrent) {
      const condition = filterSql(statement, parseFilter(filter, vocabulary));
      const { join = '', rest } = write(statement);
      const sql = `SELECT flow.flow FROM ${statement.from} ${join} WHERE ${condition} ${rest}`;
      const flows = this.store.using(statement.tables.values(), (calls) =>
        calls.numbers(sql, statement.parameters, rest === ''),
      );
      result = { statement, flows, size: 0 };
    }
    this.results.delete(key);
    this.results.set(key, result);
    try {
      result.size = (await result.flows).length;
    } catch (error) {
      this.results.delete(key);
      if (error instanceof Interrupted && !this.isClosed) return this.query(filter, variant, write);
      throw error;
    }
    this.forgetOldest();
    return result.flows;
  }

  private forgetOldest(): void {
    let flows = sumOf([...this.results.values()], ({ size }) => size);
    for (const [key, { size }] of this.results) {
      if (this.results.size <= MAX_KEPT_RESULTS && flows <= MAX_KEPT_FLOWS) return;
      this.results.delete(key);
      flows -= size;
    }
  }
}
