import { rename } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** What Windows answers while another program has the file open. */
const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];
const PAUSES_MS = [10, 30, 100, 300, 600, 1000, 1000];

export const isInUse = (error: unknown): boolean =>
  process.platform === 'win32' && IN_USE.includes((error as NodeJS.ErrnoException).code ?? '');

/** On Windows, virus scanners and indexers hold every new file open for a moment. */
export async function patientRename(from: string, to: string): Promise<void> {
  for (const pause of PAUSES_MS) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!isInUse(error)) throw error;
      await sleep(pause);
    }
  }
  await rename(from, to);
}
