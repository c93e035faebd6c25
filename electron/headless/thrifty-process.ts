import { fork } from 'node:child_process';
import { once } from 'node:events';
import { ENDING_SIGNALS } from './temporary-folder';

/**
 * Left to itself, glibc keeps freed blocks of up to 32 MB, which is most columns of a closed case. Only a variable that
 * is set when the process starts makes it give them back (mallopt(3)).
 */
export const THRIFTY_ENVIRONMENT = { MALLOC_MMAP_THRESHOLD_: String(1 << 20) };

export const keepsFreedMemory = (): boolean =>
  process.platform === 'linux' && process.env.MALLOC_MMAP_THRESHOLD_ === undefined;

/** Runs this command again with that variable. The child learns of a kill of this process by being disconnected. */
export async function runThriftily(): Promise<void> {
  const [, script, ...args] = process.argv;
  const child = fork(script, args, { env: { ...process.env, ...THRIFTY_ENVIRONMENT } });
  for (const signal of ENDING_SIGNALS) process.on(signal, () => child.kill(signal));
  const [code] = (await once(child, 'exit')) as [number | null];
  process.exitCode = code ?? (child.killed ? 0 : 1);
}
