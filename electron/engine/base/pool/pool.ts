import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { UserError } from '@shared/base/errors';
import { bundledFile } from '../bundle';
import { Cancelled, errorOf, type Fault } from './faults';
import type { Runner, TaskModule, UntypedRun } from './runner';

export interface Request {
  module: TaskModule;
  name: string;
  input: unknown;
}
export type Reply = { progress: unknown } | { result: unknown } | { fault: Fault };

interface Job {
  request: Request;
  onProgress?: (progress: unknown) => void;
  resolve: (result: unknown) => void;
  reject: (error: Error) => void;
}

/** More threads than this would add memory and no speed: there are few long tasks. */
const MAX_THREADS = 8;
/** An idle thread collects no garbage, so it would hold on to columns that are no longer needed. */
const IDLE_MS = 15_000;

const threadScript = (): string => bundledFile('pool-thread.cjs');
let early: Worker | undefined;

/** Starts a thread for the first pool that needs one, so that it gets ready while the program is still loading. */
export function startThreadEarly(): void {
  early = new Worker(threadScript());
  early.unref();
}

export class WorkerPool implements Runner {
  private readonly waiting: Job[] = [];
  private readonly busy = new Map<Worker, Job>();
  private readonly idle = new Map<Worker, { module: TaskModule; timer: NodeJS.Timeout }>();

  constructor(
    readonly threads = Math.min(MAX_THREADS, availableParallelism()),
    private readonly script = threadScript(),
  ) {}

  private readonly enqueue: UntypedRun = (module, name, input, onProgress) =>
    new Promise((resolve, reject) => {
      this.waiting.push({ request: { module, name, input }, onProgress, resolve, reject });
      this.dispatch();
    });

  readonly run = this.enqueue as Runner['run'];

  /** Ends every task and thread. The pool can be used again. */
  cancel(): void {
    for (const job of [...this.waiting.splice(0), ...this.busy.values()]) job.reject(new Cancelled());
    for (const worker of [...this.busy.keys(), ...this.idle.keys()]) this.retire(worker);
  }

  private dispatch(): void {
    while (this.busy.size < this.threads && this.waiting.length > 0) {
      const [worker, place] = this.nextMatch();
      const [job] = this.waiting.splice(place, 1);
      clearTimeout(this.idle.get(worker)?.timer);
      this.idle.delete(worker);
      this.busy.set(worker, job);
      worker.ref();
      worker.postMessage(job.request);
    }
  }

  /**
   * A thread and the place of a waiting job. Each thread compiles its own code, which costs about as much as running
   * it, so a thread stays with the module that it ran last.
   */
  private nextMatch(): [Worker, number] {
    for (const [worker, { module }] of this.idle) {
      const place = this.waiting.findIndex(({ request }) => request.module === module);
      if (place >= 0) return [worker, place];
    }
    const [worker = this.spawn()] = this.idle.keys();
    return [worker, 0];
  }

  private spawn(): Worker {
    const worker = early ?? new Worker(this.script);
    early = undefined;
    const died = (cause: string): void => {
      this.busy.get(worker)?.reject(new UserError(`A worker thread stopped: ${cause}.`));
      this.retire(worker);
      this.dispatch();
    };
    worker.on('message', (reply: Reply) => this.receive(worker, reply));
    worker.on('error', (error) => died(error.message));
    worker.on('exit', (code) => died(`it ended with code ${code}`));
    return worker;
  }

  private receive(worker: Worker, reply: Reply): void {
    const job = this.busy.get(worker);
    if (!job) return;
    if ('progress' in reply) return job.onProgress?.(reply.progress);
    this.busy.delete(worker);
    const timer = setTimeout(() => this.retire(worker), IDLE_MS).unref();
    this.idle.set(worker, { module: job.request.module, timer });
    worker.unref();
    if ('fault' in reply) job.reject(errorOf(reply.fault));
    else job.resolve(reply.result);
    // The job that follows from this result may suit the thread best, and has yet to be asked for.
    setImmediate(() => this.dispatch());
  }

  private retire(worker: Worker): void {
    clearTimeout(this.idle.get(worker)?.timer);
    this.idle.delete(worker);
    this.busy.delete(worker);
    void worker.terminate();
  }
}
