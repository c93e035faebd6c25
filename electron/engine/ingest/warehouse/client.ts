import { randomUUID } from 'node:crypto';
import { Agent } from 'node:https';
import type { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { ClickHouseLogLevel, createClient, type ClickHouseClient } from '@clickhouse/client';
import { UserError } from '@shared/base/errors';
import { warehouseUrl, type Warehouse } from '@shared/case/warehouse';
import { causeOf } from './faults';

export interface Access {
  password: string;
  signal?: AbortSignal;
  /** How long one query may take, in seconds. */
  patience?: number;
}

/** Numbers of 64 bits come as text. */
export type Row = Record<string, unknown>;

const PATIENCE = 3600;
/** For what a healthy server answers at once. */
export const MOMENT = 30;
const KILL_SECONDS = 3;
const TAIL_BYTES = 32_768;

/** It sends no setting with its queries, since a read-only account may change none. */
export class WarehouseClient {
  readonly url: string;
  private readonly client: ClickHouseClient;
  private readonly running = new Map<AbortController, Promise<unknown>>();

  constructor(
    { url, user, authority }: Warehouse,
    private readonly access: Access,
  ) {
    this.url = warehouseUrl(url);
    const { origin, pathname, protocol } = new URL(this.url);
    this.client = createClient({
      url: origin,
      pathname,
      username: user,
      password: access.password,
      application: 'Oddflow',
      // The library's own limit ends when the answer begins; `ask` times all of it.
      request_timeout: 2 ** 31 - 1,
      keep_alive: { enabled: false },
      log: { level: ClickHouseLogLevel.OFF },
      // Stated, so that NODE_TLS_REJECT_UNAUTHORIZED cannot switch it off.
      http_agent: protocol === 'https:' ? new Agent({ ca: authority, rejectUnauthorized: true }) : undefined,
    });
  }

  /** The answer is one JSON document, so that one which was cut short cannot pass for whole. */
  rows(sql: string, seconds = Infinity): Promise<Row[]> {
    return this.run(`${sql} FORMAT JSONCompact`, seconds, async (stream) => {
      const body = await text(stream);
      const { meta, data, exception } = parsed(body);
      if (!meta || !data || exception) throw new Error(exception ?? body.slice(-TAIL_BYTES));
      return data.map((cells) => {
        const row: Row = {};
        meta.forEach(({ name }, at) => (row[name] = cells[at]));
        return row;
      });
    });
  }

  /** Leaves `out` open. The query must not give the words with which the server reports a fault. */
  writeCsv(sql: string, out: Writable): Promise<void> {
    return this.run(`${sql} FORMAT CSVWithNames`, Infinity, async (stream) => {
      let tail = Buffer.alloc(0);
      const watched = async function* (chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
        for await (const chunk of chunks) {
          tail = Buffer.concat([tail, chunk]).subarray(-TAIL_BYTES);
          yield chunk;
        }
      };
      try {
        await pipeline(stream, watched, out, { end: false });
      } catch (error) {
        if (!tail.includes('Exception: ')) throw error;
      }
      if (tail.includes('Exception: ')) throw new Error(tail.toString());
    });
  }

  /** Also stops the queries that are still running. */
  async close(): Promise<void> {
    for (const stop of this.running.keys()) stop.abort();
    await Promise.all(this.running.values());
    await this.client.close();
  }

  private run<T>(query: string, seconds: number, take: (stream: Readable) => Promise<T>): Promise<T> {
    const stop = new AbortController();
    const answer = this.ask(query, seconds, stop, take).finally(() => this.running.delete(stop));
    this.running.set(
      stop,
      answer.catch(() => {}),
    );
    return answer;
  }

  private async ask<T>(
    query: string,
    seconds: number,
    stop: AbortController,
    take: (stream: Readable) => Promise<T>,
  ): Promise<T> {
    const { signal, password, patience = PATIENCE } = this.access;
    signal?.throwIfAborted();
    const limit = Math.min(seconds, patience);
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, 1000 * limit);
    signal?.addEventListener('abort', abort);
    const id = `oddflow-${randomUUID()}`;
    try {
      const { stream } = await this.client.exec({ query, query_id: id, abort_signal: stop.signal });
      stop.signal.addEventListener('abort', () => stream.destroy());
      return await take(stream);
    } catch (error) {
      if (stop.signal.aborted) await this.kill(id);
      signal?.throwIfAborted();
      // A fault of the disk that a slice is written to is not the server's.
      if (/^(ENOSPC|EDQUOT|EFBIG)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
      const cause = stop.signal.aborted ? `it gave no whole answer within ${limit} s` : causeOf(error);
      const isEchoed = password !== '' && cause.includes(': ') && cause.includes(password);
      throw new UserError(`${this.url}: ${isEchoed ? cause.slice(0, cause.indexOf(': ')) : cause}`);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  /** A server goes on with a query whose caller has left. Every account may stop its own. */
  private async kill(id: string): Promise<void> {
    const query = `KILL QUERY WHERE query_id = '${id}' ASYNC`;
    await this.client
      .command({ query, abort_signal: AbortSignal.timeout(1000 * KILL_SECONDS) })
      .catch(() => {});
  }
}

function parsed(body: string): { meta?: { name: string }[]; data?: unknown[][]; exception?: string } {
  try {
    return (JSON.parse(body) as object | null) ?? {};
  } catch {
    return {};
  }
}
