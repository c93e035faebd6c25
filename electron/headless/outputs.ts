import { createWriteStream, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { isSameFile } from '@engine/app/case/evidence';
import { messageOf, UserError } from '@shared/base/errors';

export const STANDARD_OUTPUT = '-';

/** Refuses, before any long work, an output that cannot be written or that would replace an input. */
export function checkOutputs(outputs: (string | undefined)[], inputs: string[]): void {
  for (const output of outputs) {
    if (output === undefined || output === STANDARD_OUTPUT) continue;
    if (!existsSync(dirname(output))) throw new UserError(`${output}: its folder does not exist.`);
    if (inputs.some((input) => isSameFile(output, input))) {
      throw new UserError(`${output}: this is also an input, and Oddflow never overwrites those.`);
    }
  }
}

export async function writeOutput(path: string, write: (out: Writable) => unknown): Promise<void> {
  if (path === STANDARD_OUTPUT) return void (await write(process.stdout));
  const out = createWriteStream(path);
  try {
    await Promise.all([finished(out), Promise.resolve(write(out)).then(() => out.end())]);
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`${path}: ${messageOf(error)}`);
  }
}

export function writeJson(path: string, value: object): Promise<void> {
  return writeOutput(path, (out) => out.write(`${JSON.stringify(value, null, 2)}\n`));
}

/** A private folder that goes when the process ends, also by an interrupt. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'oddflow-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  process.on('SIGINT', () => process.exit(130));
  process.on('SIGTERM', () => process.exit(143));
  return folder;
}
