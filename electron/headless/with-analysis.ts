import { resolve } from 'node:path';
import { finalAnalysis } from '@engine/app/analysis/analysis';
import { Keeper } from '@engine/app/analysis/keeper';
import { KeptResults, ownerOfFiles } from '@engine/app/analysis/kept-results';
import { Pipeline, type Inputs, type Products } from '@engine/app/analysis/pipeline';
import type { SavedCase } from '@engine/app/case/case-file';
import { caseFilesAmong } from '@engine/app/case/case-files-among';
import { FindingMemory } from '@engine/app/case/follow-findings';
import { followFlows } from '@engine/app/case/follow-flows';
import { WorkerPool } from '@engine/base/pool/pool';
import type { Runner } from '@engine/base/pool/runner';
import { DamagedFile } from '@engine/base/stored/column-file';
import type { Assessed } from '@engine/features/kit/analysis';
import { RegionFiles } from '@engine/features/regions/region-files';
import {
  asRead,
  describeFiles,
  nameOfFiles,
  pathsOf,
  verifyEvidence,
  withHashes,
  type EvidenceFile,
} from '@engine/ingest/files/evidence';
import { Database } from '@engine/store/database';
import type { Rule } from '@shared/api/rules';
import { NO_CASEWORK } from '@shared/case/casework';
import type { LoadedRules } from './known';
import { settingsOf, type AnalysisFlags } from './options';
import { temporaryFolder } from './temporary-folder';
import { clearProgress, showProgress, warn, warnOfInput } from './terminal';

const NO_RULES = Promise.resolve<Rule[]>([]);

/** Its files are looked for among those given, where they were, and beside the case file. */
async function caseAmong(paths: string[], runner: Runner): Promise<SavedCase | undefined> {
  const casePaths = await caseFilesAmong(paths);
  if (casePaths.length === 0) return undefined;
  const handed = await (await import('@engine/app/case/hand-over')).chosenCase(paths, casePaths, runner);
  if (!handed) return undefined;
  const { saved, folder, name, leftOut } = handed;
  if (leftOut.length > 0) warn(`${nameOfFiles(leftOut)}: no part of the case ${name}; left out`);
  const verified = (files: EvidenceFile[]): Promise<EvidenceFile[]> =>
    verifyEvidence(files, [folder], runner);
  return { ...saved, files: await verified(saved.files), baselines: await verified(saved.baselines) };
}

export interface Run {
  /** The seconds of each stage. */
  timings: Record<string, number>;
  database: Database;
  /** For what takes time to work out from the analysis, so that it is kept with the results. */
  kept<Value>(name: string, make: () => Promise<Value>): Promise<Value>;
}

function warnOfFaults({ traffic, findings, failures }: Assessed): void {
  clearProgress();
  warnOfInput(traffic);
  for (const status of findings.set.detectors)
    if (!status.ran && failures.includes(status.id)) warn(`detector ${status.id}: ${status.reason}`);
}

/** Analyses files as the window would, warns of what went wrong, and hands the result to `use`. */
export async function withAnalysis(
  paths: string[],
  flags: AnalysisFlags,
  use: (analysis: Assessed, run: Run) => Promise<void>,
  ruling?: LoadedRules,
): Promise<void> {
  const runner = new WorkerPool(flags.threads);
  const tools = {
    runner,
    database: new Database(),
    regions: new RegionFiles(flags.dataDir),
    rules: () => ruling?.rules ?? NO_RULES,
  };
  const scratchFolder = temporaryFolder();

  async function analyse(saved: SavedCase | undefined, inputs: Inputs): Promise<void> {
    const pipeline = new Pipeline({
      runner,
      scratchFolder,
      asFolder: !!saved,
      onScene: ruling?.begin,
      onProgress: process.stderr.isTTY ? ({ stage, done }): void => showProgress(stage, done) : undefined,
    });
    const keeper = flags.dataDir
      ? new Keeper(new KeptResults(resolve(flags.dataDir)), pipeline, { runner, scratchFolder })
      : undefined;
    const files = saved?.files ?? describeFiles(paths);
    const described = [
      ...files,
      ...(saved && !flags.baseline ? saved.baselines : describeFiles(inputs.baselinePaths)),
    ];
    const restored = await keeper?.restore(inputs, described);
    // A faulty file of rules should not wait for the long analysis.
    await Promise.all([pipeline.run(inputs), ruling?.rules]);

    const { traffic, findings } = pipeline.products as Required<Products>;
    const evidence = asRead(restored ?? described, traffic);
    const work = saved
      ? followFlows(saved.work, traffic, saved.files)
      : { ...NO_CASEWORK, suppressions: flags.suppressions ?? [] };
    const followed = saved
      ? new FindingMemory(saved.identities).follow(findings, traffic, work, true)
      : findings;
    const analysis = await finalAnalysis(pipeline, inputs, work, tools, { evidence, findings: followed });
    warnOfFaults(analysis);
    await use(analysis, {
      timings: pipeline.timings,
      database: tools.database,
      kept: (name, make) => keeper?.extra(name, work, make) ?? make(),
    });
    // A file that has changed meanwhile cannot be hashed, and its results are not worth keeping.
    const hashed = keeper && (await withHashes(evidence, runner).catch(() => undefined));
    if (hashed) await keeper.keep(ownerOfFiles(hashed.slice(0, files.length)), inputs, hashed);
  }

  try {
    const saved = await caseAmong(paths, runner);
    const inputs = {
      paths: saved ? pathsOf(saved.files) : paths,
      baselinePaths: flags.baseline ?? pathsOf(saved?.baselines ?? []),
      settings: await settingsOf(flags, saved?.settings),
    };
    await analyse(saved, inputs).catch((error: unknown) =>
      error instanceof DamagedFile ? analyse(saved, inputs) : Promise.reject(error as Error),
    );
  } finally {
    runner.cancel();
    ruling?.cancel();
    await tools.database.close();
  }
}
