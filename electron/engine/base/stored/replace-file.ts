import { randomBytes } from 'node:crypto';
import { createWriteStream, rmSync } from 'node:fs';
import { realpath, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { UserError } from '@shared/base/errors';
import { sweepLeftovers } from './leftovers';
import { isInUse, patientRename } from './patient-rename';

/** All of a file, or a function that writes it and leaves the stream open. */
export type Content = string | Uint8Array | ((out: Writable) => unknown);

const UNFINISHED = /^\.oddflow-(\d+)-[\da-f]+\.part$/;
const unfinished = new Set<string>();
process.on('exit', () => unfinished.forEach((path) => rmSync(path, { force: true })));

/** Writes the content and closes the stream. */
export async function pour(content: Content, out: Writable): Promise<void> {
  const write = async (): Promise<unknown> =>
    typeof content === 'function' ? content(out) : out.write(content);
  const closed = finished(out);
  try {
    await Promise.all([closed, write().then(() => out.end())]);
  } catch (error) {
    out.destroy();
    await closed.catch(() => {});
    throw error;
  }
}

export function sweepUnfinished(folder: string): Promise<void> {
  return sweepLeftovers(folder, UNFINISHED);
}

/**
 * Replaces a file in one step, so that an interrupt, a crash or a full disk leaves the former one whole.
 * Without `mode` it keeps the former one's permissions.
 */
export async function replaceFile(
  given: string,
  content: Content,
  { mode, flush = true }: { mode?: number; flush?: boolean } = {},
): Promise<void> {
  const path = await realpath(given).catch(() => given);
  await sweepUnfinished(dirname(path));
  const part = join(dirname(path), `.oddflow-${process.pid}-${randomBytes(6).toString('hex')}.part`);
  mode ??= (await stat(path).catch(() => undefined))?.mode;
  unfinished.add(part);
  try {
    await pour(content, createWriteStream(part, { flags: 'wx', mode, flush }));
    await patientRename(part, path).catch((error: unknown) => {
      throw isInUse(error)
        ? new UserError(`${basename(path)}: it is read-only, or open in another program`)
        : error;
    });
  } finally {
    await rm(part, { force: true });
    unfinished.delete(part);
  }
}
