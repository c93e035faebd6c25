import { dirname } from 'node:path';
import { Session } from '@engine/app/analysis/session';
import type { SavedCase } from '@engine/app/case/case-file';
import { verifyEvidence, type EvidenceFile } from '@engine/app/case/evidence';
import { WorkerPool } from '@engine/base/pool/pool';
import type { Runner } from '@engine/base/pool/runner';
import { isStoredFile } from '@engine/base/stored/is-stored-file';
import { NO_CASEWORK } from '@shared/case/casework';
import { settingsOf, type AnalysisFlags } from './options';
import { temporaryFolder } from './temporary-folder';
import { clearProgress, showProgress, warn } from './terminal';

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

/** Analyses files as the window would, warns of what went wrong, and hands the session to `use`. */
export async function withSession(
  files: string[],
  flags: AnalysisFlags,
  use: (session: Session) => Promise<void>,
): Promise<void> {
  const runner = new WorkerPool(flags.threads);
  const saved =
    files.length === 1 && (await isStoredFile(files[0])) ? await loadCase(files[0], runner) : undefined;
  const inputs = {
    paths: saved?.files.map(({ path }) => path) ?? files,
    baselinePaths: flags.baseline ?? saved?.baselines.map(({ path }) => path) ?? [],
    settings: await settingsOf(flags, saved?.settings),
  };
  const session = new Session(inputs, saved?.work ?? NO_CASEWORK, {
    runner,
    scratchFolder: temporaryFolder(),
    asFolder: !!saved,
    onProgress: process.stderr.isTTY ? ({ stage, done }): void => showProgress(stage, done) : undefined,
  });
  try {
    await session.analyse();
    clearProgress();
    session.traffic.health.warnings.forEach(warn);
    for (const status of session.findings.set.detectors) {
      if (!status.ran && session.pipeline.failures.includes(status.id))
        warn(`detector ${status.id}: ${status.reason}`);
    }
    await use(session);
  } finally {
    runner.cancel();
    await session.close();
  }
}
