import { mkdir, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';

/** No write takes this long, so an older lock was left by a process that was killed. */
const ABANDONED_MS = 10_000;
const RETRY_MS = 10;

async function take(lock: string): Promise<boolean> {
  try {
    await mkdir(lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    const held = await stat(lock).catch(() => undefined);
    if (held && Math.abs(Date.now() - held.mtimeMs) > ABANDONED_MS)
      await rm(lock, { recursive: true, force: true });
    return false;
  }
}

/** Keeps every other Oddflow on this data folder from changing the file meanwhile. */
export async function whileLocked<Result>(path: string, use: () => Promise<Result>): Promise<Result> {
  const lock = `${path}.lock`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  while (!(await take(lock))) await setTimeout(RETRY_MS);
  return use().finally(() => rm(lock, { recursive: true, force: true }));
}
