import { UserError } from '@shared/base/errors';
import { NeedsAnswer } from '../../base/needs-answer';
import type { Runner } from '../../base/pool/runner';
import type { Traffic } from '../../traffic/traffic';
import { endGrowth } from './growing-copy';
import type { InputFile, ReadOptions, ReadWork, Source } from './source';

/** Each costs a new start. With more unclear files than this, it is the folder that is unclear. */
const MAX_LEFT_OUT = 50;

export interface SourceReading {
  /** Absent if no file could be read. */
  traffic?: Traffic;
  /** Of the files that were left out, one each. */
  faults: UserError[];
  warnings: string[];
}

/** As opposed to a cancelled task, a dead thread, or too much traffic. */
function fileAtFault(error: unknown, files: InputFile[]): InputFile | undefined {
  if (!(error instanceof UserError) || (error instanceof NeedsAnswer && error.question.kind === 'range'))
    return undefined;
  const named = files.filter(({ name }) => error.message.startsWith(name));
  return named.sort((a, b) => b.name.length - a.name.length)[0];
}

/** Starts to fill the copies that are still empty, on all threads but the reader's. Gives what came of each. */
function unpackBeside(files: InputFile[], runner: Runner): Map<InputFile, Promise<string[]>> {
  const lanes: Promise<unknown>[] = [];
  const outcomes = new Map<InputFile, Promise<string[]>>();
  for (const file of files) {
    const { growing } = file;
    if (!growing) continue;
    const lane = outcomes.size % Math.max(1, runner.threads - 1);
    const start = (): Promise<string[]> => runner.run('capture', 'unpackBeside', file);
    // The reader would wait for ever on a task that never ran.
    const outcome = (lanes[lane]?.then(start) ?? start()).finally(() => endGrowth(growing.growth));
    lanes[lane] = outcome.catch(() => {});
    outcomes.set(file, outcome);
  }
  return outcomes;
}

/** Reads the files of one source. One that was merely found in a folder or an archive never stops the rest. */
export async function readSource(
  source: Source,
  all: InputFile[],
  options: ReadOptions,
  work: ReadWork,
): Promise<SourceReading> {
  const unpacking = unpackBeside(all, work.runner);
  const faults: UserError[] = [];
  try {
    for (let files = all; files.length > 0 && faults.length < MAX_LEFT_OUT;) {
      try {
        const [traffic, ...warnings] = await Promise.all([
          source.read(files, options, work),
          ...files.flatMap((file) => unpacking.get(file) ?? []),
        ]);
        return { traffic, faults, warnings: warnings.flat() };
      } catch (error) {
        const faulty = fileAtFault(error, files);
        if (!faulty?.inFolder) throw error;
        faults.push(error as UserError);
        // Tables are asked about only when none of them is clear.
        if (error instanceof NeedsAnswer && error.question.kind === 'mapping') break;
        files = files.filter((file) => file !== faulty);
      }
    }
    const rest = all.length - faults.length;
    return {
      faults,
      warnings: rest > 0 ? [`${all[0].name}: ${rest} more files of its kind were skipped`] : [],
    };
  } finally {
    for (const { growing } of all) if (growing) endGrowth(growing.growth);
  }
}
