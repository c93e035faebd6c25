import { UserError } from '@shared/base/errors';
import { sumOf } from '@shared/base/statistics';
import { NeedsAnswer } from '../base/needs-answer';
import type { Traffic } from '../traffic/traffic';
import type { InputFile, ReadOptions, ReadWork } from './files/source';
import { SOURCES } from './registry';

/** The part of the progress bar that unpacking takes, where there is any. */
const UNPACKING_SHARE = 0.5;

const bytesOf = (files: InputFile[]): number => sumOf(files, (file) => file.bytes);

/** As opposed to a cancelled task, a dead thread, or too much traffic. */
function isFaultOfFile(error: unknown, files: InputFile[]): error is UserError {
  if (error instanceof NeedsAnswer && error.question.kind === 'range') return false;
  return error instanceof UserError && files.some(({ name }) => error.message.startsWith(name));
}

/** Reads files and folders as one case. */
export async function readTraffic(paths: string[], options: ReadOptions, work: ReadWork): Promise<Traffic> {
  const { runner, onProgress } = work;
  let before = 0;
  const { bySource, warnings } = await runner.run(
    'capture',
    'prepare',
    { paths, scratchFolder: options.scratchFolder },
    (done) => onProgress?.({ done: (before = UNPACKING_SHARE * done) }),
  );

  const parts: Traffic[] = [];
  const sharePerByte = (1 - before) / bytesOf(bySource.flat());
  for (const [index, files] of bySource.entries()) {
    if (files.length === 0) continue;
    const share = sharePerByte * bytesOf(files);
    const source = await SOURCES[index]();
    const reading = source.read(files, options, {
      runner,
      onProgress: ({ done, glimpse }) => onProgress?.({ done: before + share * done, glimpse }),
    });
    // Notes and lists that lie in a folder of captures must not keep the captures from opening.
    const isAside = parts.length > 0 && files.every((file) => file.inFolder);
    try {
      const part = await reading;
      if (!isAside || !part.table) parts.push(part);
      else warnings.push(`${part.files[0].name}: a table without addresses cannot join captures; skipped`);
    } catch (error) {
      if (!isAside || !isFaultOfFile(error, files)) throw error;
      warnings.push(
        `${error.message}; skipped${files.length > 1 ? ', with the other tables of the folder' : ''}`,
      );
    }
    before += share;
  }
  const traffic = parts.length === 1 ? parts[0] : await runner.run('capture', 'merge', parts);
  traffic.health.warnings.unshift(...warnings);
  return traffic;
}
