import { sumOf } from '@shared/base/statistics';
import { derived, sameInputs } from '../base/derived';
import type { AddressBook } from '../traffic/address-book';
import type { Traffic } from '../traffic/traffic';
import { AddressOrder } from './address-order';
import { Connection, Interrupted } from './duckdb/connection';
import type { Statement } from './statement';

/** Enough for a book of rules, each of which is a query. */
const MAX_KEPT_RESULTS = 1000;
const MAX_KEPT_ROWS = 24_000_000;

interface Result {
  inputs: unknown[];
  rows: Promise<Uint32Array>;
  size: number;
}

/** DuckDB in a thread of its own, for as long as a case is open. It starts on first use, so not at all where nothing needs it. */
export class Database {
  private running?: Connection;
  private traffic?: Traffic;
  /** By query, the most recently used last. */
  private readonly results = new Map<string, Result>();
  private isClosed = false;

  readonly addressOrder = derived((book: AddressBook) => AddressOrder.of(book, this.connect()));

  /** A thread that has died is replaced, and loads its tables again as they are needed. */
  connect(): Connection {
    if (this.isClosed) throw new Interrupted('The database was closed.');
    if (!this.running || this.running.isClosed) this.running = new Connection();
    return this.running;
  }

  /** Frees whatever speaks of other traffic. */
  follow(traffic: Traffic): void {
    if (this.traffic && traffic !== this.traffic) {
      this.results.clear();
      // Should this fail, tables are still replaced one by one as they are needed.
      this.running?.empty().catch(() => {});
    }
    this.traffic = traffic;
  }

  /** The one column of a query, in shared memory: the same array for as long as the statement's inputs stay. */
  async rows(statement: Statement, sql: string, ascending: boolean): Promise<Uint32Array> {
    const { parameters, inputs, tables } = statement;
    const key = JSON.stringify([sql, parameters]);
    let result = this.results.get(key);
    if (!result || !sameInputs(result.inputs, inputs)) {
      const rows = this.connect().using(tables.values(), (calls) =>
        calls.numbers(sql, parameters, ascending),
      );
      result = { inputs, rows, size: 0 };
    }
    this.results.delete(key);
    this.results.set(key, result);
    try {
      result.size = (await result.rows).length + key.length;
    } catch (error) {
      this.results.delete(key);
      if (error instanceof Interrupted && !this.isClosed) return this.rows(statement, sql, ascending);
      throw error;
    }
    this.forgetOldest();
    return result.rows;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.running?.close();
  }

  private forgetOldest(): void {
    let rows = sumOf([...this.results.values()], ({ size }) => size);
    for (const [key, { size }] of this.results) {
      if (this.results.size <= MAX_KEPT_RESULTS && rows <= MAX_KEPT_ROWS) return;
      this.results.delete(key);
      rows -= size;
    }
  }
}
