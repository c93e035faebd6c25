import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app } from 'electron';

/** The little that the shell keeps between starts. Losing it does no harm, so faults are passed over. */
type Kept = 'last-open-folder' | 'last-save-folder' | 'theme';

const pathOf = (name: Kept): string => join(app.getPath('userData'), name);

export const remember = (name: Kept, value: string): Promise<void> =>
  writeFile(pathOf(name), value).catch(() => {});

export function recall(name: Kept): string | undefined {
  try {
    return readFileSync(pathOf(name), 'utf8');
  } catch {
    return undefined;
  }
}
