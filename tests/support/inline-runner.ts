import type { Runner, UntypedRun } from '@engine/base/pool/runner';
import { runTask } from '@engine/app/analysis/tasks';

const run: UntypedRun = (module, name, input, onProgress) =>
  runTask(module, name, input, onProgress ?? (() => {}));

/** Runs tasks on the calling thread, from source, so that a test needs neither a build nor a pool. */
export const inlineRunner: Runner = { threads: 1, run: run as Runner['run'] };
