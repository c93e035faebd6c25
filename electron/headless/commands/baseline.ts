import { Command } from 'commander';
import { WorkerPool } from '@engine/base/pool/pool';
import { loadBaseline } from '@engine/features/baselines/baseline';
import { encodeBaseline, readBaseline } from '@engine/features/baselines/baseline-file';
import { plural } from '@shared/base/units';
import { settingsOf, withAnalysisOptions, type AnalysisFlags } from '../options';
import { Outputs } from '../outputs';
import { temporaryFolder } from '../temporary-folder';
import { clearProgress, printable, showProgress, warn } from '../terminal';

interface Flags extends AnalysisFlags {
  out: string;
  update?: string;
}

async function learn(named: string[], flags: Flags): Promise<void> {
  const files = [...(flags.baseline ?? []), ...named];
  const outputs = new Outputs({ baseline: flags.out }, [files, flags.map]);
  if (flags.update) await readBaseline(flags.update);
  const runner = new WorkerPool(flags.threads);
  const baseline = await loadBaseline(
    flags.update ? [flags.update, ...files] : files,
    { ...(await settingsOf(flags)), scratchFolder: temporaryFolder() },
    { runner, onProgress: ({ done }) => showProgress('reading', done) },
  ).finally(() => runner.cancel());
  clearProgress();
  baseline.warnings.forEach(warn);
  await outputs.write('baseline', encodeBaseline(baseline));
  if (outputs.takeStandardOutput) return;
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
