import { parentPort, type MessagePort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { TableSource } from './arrow-tables';
import { Duck, type Parameter } from './duck';

const started = Duck.start();

/** Calls take effect in the order in which they were made, so nobody need wait for a `load`. */
const calls = {
  execute: async (sql: string) => (await started).execute(sql),
  load: async (name: string, table: TableSource) => (await started).load(name, table),
  numbers: async (sql: string, parameters: Parameter[], ascending = false) =>
    (await started).numbers(sql, parameters, ascending),
  read: async (sql: string, stop: Int32Array) => (await started).read(sql, stop),
};

export type DatabaseCalls = typeof calls;

const port = parentPort as MessagePort;
createBirpc(calls, { post: (message) => port.postMessage(message), on: (hear) => port.on('message', hear) });
