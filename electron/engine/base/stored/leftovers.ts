import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';

/** What a process makes for a while carries its id, so that what a kill left can be told from what is in use. */
export function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** A folder that does not exist holds nothing. */
export function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

/** Removes what matches `name`, whose first group is a process id, if that process has ended. */
export async function sweepLeftovers(folder: string, name: RegExp): Promise<void> {
  for (const entry of await namesIn(folder)) {
    const owner = name.exec(entry)?.[1];
    // In a shared folder it may be another user's.
    if (owner && !isRunning(Number(owner))) await removeFolder(join(folder, entry)).catch(() => {});
  }
}
