import { statSync } from 'node:fs';
import { Command } from 'commander';
import { WorkerPool } from '@engine/base/pool/pool';
import { loadBaseline } from '@engine/features/baselines/baseline';
import { readBaseline, writeBaseline } from '@engine/features/baselines/baseline-file';
import { messageOf, UserError } from '@shared/base/errors';
import { plural } from '@shared/base/units';
import { settingsOf, withAnalysisOptions, type AnalysisFlags } from '../options';
import { checkOutputs, temporaryFolder } from '../outputs';
import { clearProgress, printable, showProgress, warn } from '../terminal';

interface Flags extends AnalysisFlags {
  out: string;
  update?: string;
}

/** Only a baseline is ever replaced: a slip of the shell must not cost a capture. */
async function checkReplaceable(path: string): Promise<void> {
  if (!statSync(path, { throwIfNoEntry: false })?.size) return;
  await readBaseline(path).catch(() => {
    throw new UserError(
      `${path}: this exists and is no baseline that Oddflow can read, so it was left as it is.`,
    );
  });
}

async function learn(named: string[], flags: Flags): Promise<void> {
  const files = [...(flags.baseline ?? []), ...named];
  checkOutputs([flags.out], files);
  if (flags.update) await readBaseline(flags.update);
  if (flags.out !== flags.update) await checkReplaceable(flags.out);
  const runner = new WorkerPool(flags.threads);
  const baseline = await loadBaseline(
    flags.update ? [flags.update, ...files] : files,
    { ...(await settingsOf(flags)), scratchFolder: temporaryFolder() },
    { runner, onProgress: ({ done }) => showProgress('reading', done) },
  ).finally(() => runner.cancel());
  clearProgress();
  baseline.warnings.forEach(warn);
  await writeBaseline(flags.out, baseline).catch((error: unknown) => {
    throw new UserError(`${flags.out}: ${messageOf(error)}`);
  });
  const flows = baseline.lessons.reduce((total, lesson) => total + lesson.flows, 0);
  const fileCount = baseline.lessons.flatMap((lesson) => lesson.files).length;
  console.log(
    `${printable(flags.out)}: a baseline of ${plural(flows, 'flow')} from ${plural(fileCount, 'file')}.`,
  );
}

export const command = withAnalysisOptions(
  new Command('baseline')
    .description('learn what is normal from earlier traffic, and save it for analyze --baseline')
    .argument('<file...>', 'captures, flow logs or folders')
    .requiredOption('--out <file>', 'where to save the baseline')
    .option('--update <file>', 'a saved baseline to bring up to date; may be the same as --out'),
).action(learn);
