import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { sweepLeftovers } from '@engine/base/stored/leftovers';

/** Each would end the process without a chance to tidy up. */
export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** A private folder that goes when the process ends, or after a kill when the next one starts. */
export function temporaryFolder(): string {
  void sweepLeftovers(tmpdir(), /^oddflow-scratch-(\d+)-\w{6}$/);
  const folder = mkdtempSync(join(tmpdir(), `oddflow-scratch-${process.pid}-`));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ENDING_SIGNALS)
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  return folder;
}
