import { resolve } from 'node:path';
import { Command } from 'commander';
import { Engine } from '@engine/app/engine';
import { DEFAULT_DATA_FOLDER } from '@engine/base/stored/default-data-folder';
import { listFiles } from '@engine/ingest/files/files';
import { timeZone, wholeNumber } from '../options';
import { serve } from '../server';
import { ENDING_SIGNALS } from '../temporary-folder';
import { keepsFreedMemory, runThriftily } from '../thrifty-process';

interface Flags {
  port: number;
  dataDir: string;
  timeZone?: string;
  threads?: number;
}

/** Ctrl-C arrives more than once, from the terminal and from each parent, and must not cut the saving short. */
function stopWhenAsked(engine: Engine): void {
  let stopping: Promise<void> | undefined;
  const stop = (): void => void (stopping ??= engine.stop().finally(() => process.exit()));
  for (const ending of [...ENDING_SIGNALS, 'disconnect']) process.on(ending, stop);
  if (process.connected === false) stop();
  // The parent's channel alone must not keep a server alive that has failed to start.
  process.channel?.unref();
}

async function run(files: string[], flags: Flags): Promise<void> {
  if (files.length > 0) listFiles(files);
  if (keepsFreedMemory()) return runThriftily();
  const engine = new Engine({
    dataFolder: resolve(flags.dataDir),
    threads: flags.threads,
    timeZone: flags.timeZone,
  });
  stopWhenAsked(engine);
  const address = await serve(engine, flags.port);
  if (files.length > 0) await engine.control.openPaths(files.map((file) => resolve(file)));
  console.log(address);
}

export const command = new Command('serve')
  .description('serve the window to a browser on this machine')
  .argument('[file...]', 'captures, flow logs or folders, or one saved case')
  .option('--port <number>', 'the port on 127.0.0.1; 0 takes a free one', wholeNumber(0, 65535), 0)
  .option('--data-dir <folder>', 'where cases, rules and uploads are kept', DEFAULT_DATA_FOLDER)
  .option('--time-zone <zone>', 'of new cases (default: UTC)', timeZone)
  .option('--threads <count>', 'worker threads (default: one per core, up to 8)', wholeNumber(1, 64))
  .action(run);
