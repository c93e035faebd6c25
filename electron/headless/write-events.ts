import type { Writable } from 'node:stream';
import type { Traffic } from '@engine/traffic/traffic';

/** Loads its writer only when it is needed. */
export async function writeEvents(out: Writable, traffic: Traffic, showPasswords = false): Promise<void> {
  const { writeEventLines } = await import('@engine/features/flows/events-jsonl');
  await writeEventLines(out, traffic, showPasswords);
}
