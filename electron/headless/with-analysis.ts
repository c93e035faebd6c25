import { dirname } from 'node:path';
import { finalAnalysis } from '@engine/app/analysis/analysis';
import { Pipeline } from '@engine/app/analysis/pipeline';
import type { SavedCase } from '@engine/app/case/case-file';
import { WorkerPool } from '@engine/base/pool/pool';
import type { Runner } from '@engine/base/pool/runner';
import { isStoredFile } from '@engine/base/stored/is-stored-file';
import type { Assessed } from '@engine/features/kit/analysis';
import { verifyEvidence, type EvidenceFile } from '@engine/ingest/files/evidence';
import { Database } from '@engine/store/database';
import type { Rule } from '@shared/api/rules';
import { NO_CASEWORK } from '@shared/case/casework';
import { settingsOf, type AnalysisFlags } from './options';
import { temporaryFolder } from './temporary-folder';
import { clearProgress, showProgress, warn, warnOfInput } from './terminal';

/** Its files are looked for where they were, and beside the case file. */
async function loadCase(path: string, runner: Runner): Promise<SavedCase> {
  const [{ CASE_FORMAT }, { readStored }] = await Promise.all([
    import('@engine/app/case/case-file'),
    import('@engine/base/stored/stored-file'),
  ]);
  const saved = await readStored(CASE_FORMAT, path);
  const verified = (files: EvidenceFile[]): Promise<EvidenceFile[]> =>
    verifyEvidence(files, [dirname(path)], runner);
  return { ...saved, files: await verified(saved.files), baselines: await verified(saved.baselines) };
}

/** Analyses files as the window would, warns of what went wrong, and hands the result to `use`, with the seconds of each stage. */
export async function withAnalysis(
  files: string[],
  flags: AnalysisFlags,
  use: (analysis: Assessed, timings: Record<string, number>) => Promise<void>,
  rules: Rule[] = [],
): Promise<void> {
  const runner = new WorkerPool(flags.threads);
  const saved =
    files.length === 1 && (await isStoredFile(files[0])) ? await loadCase(files[0], runner) : undefined;
  const inputs = {
    paths: saved?.files.map(({ path }) => path) ?? files,
    baselinePaths: flags.baseline ?? saved?.baselines.map(({ path }) => path) ?? [],
    settings: await settingsOf(flags, saved?.settings),
  };
  const tools = { runner, database: new Database(), rules: () => Promise.resolve(rules) };
  const pipeline = new Pipeline({
    runner,
    scratchFolder: temporaryFolder(),
    asFolder: !!saved,
    onProgress: process.stderr.isTTY ? ({ stage, done }): void => showProgress(stage, done) : undefined,
  });
  try {
    await pipeline.run(inputs);
    const analysis = await finalAnalysis(pipeline, inputs, saved?.work ?? NO_CASEWORK, tools);
    clearProgress();
    warnOfInput(analysis.traffic);
    for (const status of analysis.findings.set.detectors) {
      if (!status.ran && analysis.failures.includes(status.id))
        warn(`detector ${status.id}: ${status.reason}`);
    }
    await use(analysis, pipeline.timings);
  } finally {
    runner.cancel();
    await tools.database.close();
  }
}
