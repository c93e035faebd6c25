import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { MessageChannel, Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Remote } from '@shared/api';
import type { RecentCase } from '@shared/api/cases';
import type { FileHandle } from '@shared/base/handles';
import { bundledFile } from '../base/bundle';

export interface EngineOptions {
  dataFolder: string;
  threads?: number;
  /** Of new cases. */
  timeZone?: string;
}

/** What only a host may ask, because it speaks of paths. */
export interface EngineControl {
  issueHandles(paths: string[]): FileHandle[];
  pathOf(handle: string): string;
  /** The path of an export, or its bytes if the data folder had no room for it. */
  sourceOf(handle: string): string | Uint8Array;
  newUploadPath(name: string): string;
  /** What goes wrong is shown in the window. */
  openPaths(paths: string[]): void;
  openCase(id: string): void;
  recentCases(): RecentCase[];
  /** Whether the open case rests on this file. */
  isEvidence(path: string): boolean;
  close(): void;
}

export interface HostEvents {
  casesChanged(): void;
}

/** One window's line to the engine. */
export interface Line {
  send(text: string): void;
  close(): void;
}

/**
 * The engine as a host holds it. It lives in a thread of its own, so the host never blocks.
 * If that thread dies, its lines are lost and the next use starts a new one.
 */
export class Engine {
  private thread?: { worker: Worker; control: Remote<EngineControl>; windows: MessageChannel['port1'] };

  constructor(
    private readonly options: EngineOptions,
    private readonly events: HostEvents = { casesChanged() {} },
  ) {}

  get control(): Remote<EngineControl> {
    return this.start().control;
  }

  connect(receive: (text: string) => void, onLost: () => void): Line {
    const { port1: near, port2: far } = new MessageChannel();
    this.start().windows.postMessage(far, [far]);
    near.on('message', receive).once('close', onLost);
    return { send: (text) => near.postMessage(text), close: () => near.off('close', onLost).close() };
  }

  async download(handle: string): Promise<Readable> {
    const source = await this.control.sourceOf(handle);
    return typeof source === 'string' ? createReadStream(source) : Readable.from([source]);
  }

  /** Saves the open case first. */
  async stop(): Promise<void> {
    const { thread } = this;
    await thread?.control.close();
    await thread?.worker.terminate();
  }

  private start(): NonNullable<Engine['thread']> {
    if (this.thread) return this.thread;
    const { port1: windows, port2 } = new MessageChannel();
    const workerData = { ...this.options, windows: port2 };
    const worker = new Worker(bundledFile('engine-thread.cjs'), { workerData, transferList: [port2] });
    const control = createBirpc<Remote<EngineControl>, HostEvents>(this.events, {
      post: (message) => worker.postMessage(message),
      on: (listener) => void worker.on('message', listener),
      timeout: -1,
    });
    worker.on('error', (error) => console.error(`oddflow: the engine stopped: ${error.message}`));
    worker.on('exit', () => {
      this.thread = undefined;
      control.$close(new Error('The engine stopped.'));
    });
    this.thread = { worker, control, windows };
    return this.thread;
  }
}
