import { setImmediate } from 'node:timers/promises';
import { createDuckDB, DEFAULT_RUNTIME, VoidLogger, type DuckDBBindings } from '@duckdb/duckdb-wasm/blocking';
import { tableFromIPC } from 'apache-arrow';
import { sharedColumn } from '@shared/base/memory';
import { bundledFile } from '../../base/bundle';
import { arrowStreams, type TableSource } from './arrow-tables';

export type Parameter = string | number;

/**
 * Extensions would be downloaded, and a failed download hangs. The planner takes a positional join for empty,
 * and would hash all the flows instead of the small table beside them. The lock makes all of this final.
 */
const SETUP = `
  SET autoinstall_known_extensions = false;
  SET autoload_known_extensions = false;
  SET enable_external_access = false;
  SET memory_limit = '3GB';
  SET disabled_optimizers = 'build_side_probe_side';
  SET lock_configuration = true;
  CREATE SCHEMA store;`;

function isAscending(numbers: Uint32Array): boolean {
  for (let at = 1; at < numbers.length; at++) if (numbers[at] < numbers[at - 1]) return false;
  return true;
}

/** DuckDB itself. Its calls block, so it lives on a thread of its own. */
export class Duck {
  private readonly connection: number;

  private constructor(private readonly bindings: DuckDBBindings) {
    bindings.open({ query: { queryPollingInterval: 20 } });
    this.connection = this.connect();
    this.execute(SETUP);
  }

  static async start(): Promise<Duck> {
    const bundle = { mainModule: bundledFile('duckdb-eh.wasm'), mainWorker: '' };
    // Unlike the runtime for Node, the default one has no way to open a file.
    const bindings = await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), DEFAULT_RUNTIME);
    return new Duck(await bindings.instantiate(() => {}));
  }

  execute(sql: string): void {
    this.bindings.runQuery(this.connection, sql);
  }

  /** Makes or replaces the table `store.NAME`. */
  load(name: string, table: TableSource): void {
    this.execute(`DROP TABLE IF EXISTS store.${name}`);
    let create = true;
    for (const stream of arrowStreams(table)) {
      this.bindings.insertArrowFromIPCStream(this.connection, stream, { schema: 'store', name, create });
      create = false;
    }
  }

  /** The one column of a query, which must be of type UINTEGER, in shared memory. */
  numbers(sql: string, parameters: Parameter[], ascending: boolean): Uint32Array {
    const { bindings, connection } = this;
    const statement = bindings.createPrepared(connection, sql);
    try {
      const table = tableFromIPC(bindings.runPrepared(connection, statement, parameters));
      const numbers = sharedColumn(Uint32Array, table.numRows);
      let filled = 0;
      for (const { values, length } of table.getChildAt(0)?.data ?? []) {
        numbers.set((values as Uint32Array).subarray(0, length), filled);
        filled += length;
      }
      // Rows mostly come in order by themselves, but a join need not keep it. ORDER BY would always sort.
      return ascending && !isAscending(numbers) ? numbers.sort() : numbers;
    } finally {
      bindings.closePrepared(connection, statement);
    }
  }

  /** Runs a query that can change nothing, in slices, so that other calls are answered meanwhile. Gives an Arrow stream. */
  async read(sql: string, stop: Int32Array): Promise<Uint8Array> {
    const [{ bindings }, connection] = [this, this.connect()];
    try {
      bindings.runQuery(connection, 'BEGIN TRANSACTION READ ONLY');
      let header = bindings.startPendingQuery(connection, sql, false);
      while (!header) {
        await setImmediate();
        if (Atomics.load(stop, 0)) {
          bindings.cancelPendingQuery(connection);
          throw new Error('Cancelled.');
        }
        header = bindings.pollPendingQuery(connection);
      }
      const parts = [header];
      for (;;) {
        const part = bindings.fetchQueryResults(connection);
        if (part?.length === 0) return Buffer.concat(parts);
        if (part) parts.push(part);
      }
    } finally {
      bindings.disconnect(connection);
    }
  }

  private connect(): number {
    return this.bindings.connect().useUnsafe((_, connection) => connection);
  }
}
