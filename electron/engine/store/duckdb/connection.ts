import { Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { messageOf, UserError } from '@shared/base/errors';
import { bundledFile } from '../../base/bundle';
import { sameInputs } from '../../base/derived';
import type { TableSource } from './arrow-tables';
import type { DatabaseCalls } from './database-thread';

/** A table, and the objects that it was made from: while they stay the same, it is not loaded again. */
export interface StoredTable {
  name: string;
  inputs: unknown[];
  source: () => TableSource;
}

/** The thread was ended on purpose while a call was waiting, which was not that call's fault. */
export class Interrupted extends UserError {}

/** The database's thread, and the knowledge of what it holds. Tables are loaded when a query first needs them. */
export class Connection {
  isClosed = false;
  private readonly worker = new Worker(bundledFile('database-thread.cjs'));
  private readonly held = new Map<string, { inputs: unknown[]; loaded: Promise<void> }>();
  private waiting = 0;
  private readonly calls: BirpcReturn<DatabaseCalls> = createBirpc<DatabaseCalls>(
    {},
    {
      post: (message) => this.worker.postMessage(message),
      on: (hear) => this.worker.on('message', hear),
      timeout: -1,
    },
  );

  constructor() {
    this.worker.on(
      'error',
      (error) => void this.close(new UserError(`The database stopped: ${error.message}.`)),
    );
    this.worker.unref();
  }

  /** Makes a call once the tables are up to date. No other call comes between. */
  async using<Result>(
    tables: Iterable<StoredTable>,
    call: (calls: DatabaseCalls) => Promise<Result>,
  ): Promise<Result> {
    if (this.waiting++ === 0) this.worker.ref();
    try {
      const loaded = Promise.all([...tables].map((table) => this.hold(table)));
      return (await Promise.all([loaded, call(this.calls)]))[1];
    } catch (error) {
      // After a trap in its WebAssembly or a fatal error, DuckDB cannot be trusted.
      if (error instanceof Error && /RuntimeError|FATAL Error/.test(error.stack ?? '')) void this.close();
      throw error instanceof UserError ? error : new UserError(messageOf(error));
    } finally {
      if (--this.waiting === 0) this.worker.unref();
    }
  }

  /** Frees every table, and with it what the table was made from. */
  empty(): Promise<void> {
    this.held.clear();
    return this.using([], (calls) => calls.execute('DROP SCHEMA store CASCADE; CREATE SCHEMA store'));
  }

  async close(reason: UserError = new Interrupted('The database was closed.')): Promise<void> {
    this.isClosed = true;
    this.calls.$rejectPendingCalls(({ reject }) => reject(reason));
    this.calls.$close();
    await this.worker.terminate();
  }

  private hold({ name, inputs, source }: StoredTable): Promise<void> {
    const held = this.held.get(name);
    if (held && sameInputs(held.inputs, inputs)) return held.loaded;
    const loaded = this.calls.load(name, source());
    this.held.set(name, { inputs, loaded });
    loaded.catch(() => this.held.delete(name));
    return loaded;
  }
}
