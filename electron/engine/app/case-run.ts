import type { Casework } from '@shared/case/casework';
import { derived } from '../base/derived';
import type { Runner } from '../base/pool/runner';
import { NOT_SUPPRESSING, type Analysis, type OwnFlows, type Suppressing } from '../features/kit/analysis';
import { asRead, pathsOf, withHashes, type EvidenceFile } from '../ingest/files/evidence';
import type { TrafficFile } from '../traffic/traffic';
import {
  analysisOf,
  measureOwnFlows,
  measureSuppressing,
  partsFrom,
  type Parts,
  type Tools,
} from './analysis/analysis';
import { Keeper } from './analysis/keeper';
import type { KeptResults } from './analysis/kept-results';
import { Pipeline, type Inputs, type Progress } from './analysis/pipeline';
import type { Basis, CaseRecord } from './case/case-record';
import { EvidenceCheck, filesOf, withFiles } from './case/evidence-check';
import { clockShift, followClock, shiftRange, type ClockShift } from './case/follow-clock';
import { followFlows } from './case/follow-flows';

const inputsOf = derived(({ files, baselines, settings }: Basis): Inputs => ({
  paths: pathsOf(files),
  baselinePaths: pathsOf(baselines),
  settings,
}));

const currentAnalysis = derived(
  (
    pipeline: Pipeline,
    basis: Basis,
    tools: Tools,
    own: Pick<Parts, 'findings' | 'work' | 'suppressing' | 'ownFlows'>,
  ) => analysisOf({ ...partsFrom(pipeline, inputsOf(basis)), ...tools, ...own, evidence: filesOf(basis) }),
  ({ products, isComplete }, basis, _, { findings, work, suppressing, ownFlows }) => [
    products,
    isComplete,
    basis,
    findings,
    work,
    suppressing,
    ownFlows,
  ],
);

interface Surroundings {
  tools: Tools;
  results: KeptResults;
  scratchFolder: string;
  onProgress(progress: Progress): void;
  /** The engine itself has changed the work. */
  onWork(work: Casework): void;
  /** Kept results proved damaged while in use. */
  onDamage(): void;
}

/** Brings the results of the open case up to date with a basis, and its work up to date with the results. */
export class CaseRun {
  readonly pipeline: Pipeline;
  readonly evidence: EvidenceCheck;
  /** What the pipeline runs on, or last ran on. */
  basis: Basis;
  suppressing: Suppressing = NOT_SUPPRESSING;
  private ownFlows?: OwnFlows;
  private readonly keeper: Keeper;
  private readonly runner: Runner;
  /** Those that the record's settings were last used on. */
  private readFiles: TrafficFile[] = [];

  constructor(
    private readonly record: CaseRecord,
    private readonly around: Surroundings,
  ) {
    const {
      tools: { runner },
      scratchFolder,
      onProgress,
      onDamage,
    } = around;
    const { files, baselines, settings } = record.facts;
    this.basis = { files, baselines, settings };
    this.runner = runner;
    this.pipeline = new Pipeline({ runner, scratchFolder, asFolder: true, onProgress });
    this.evidence = new EvidenceCheck(runner);
    this.keeper = new Keeper(around.results, this.pipeline, { runner, scratchFolder, onDamage });
  }

  /** The same object until one of its parts changes. */
  get analysis(): Analysis {
    const { findings, suppressing, ownFlows } = this;
    return currentAnalysis(this.pipeline, this.basis, this.around.tools, {
      findings,
      suppressing,
      ownFlows,
      work: this.record.work,
    });
  }

  /** Under the keys by which the case knows them. */
  get findings(): Analysis['findings'] {
    const { traffic, findings } = this.pipeline.products;
    return (
      traffic &&
      findings &&
      this.record.memory.follow(findings, traffic, this.record.work, this.pipeline.isComplete)
    );
  }

  /** Returns the basis as it turned out: files may have been found elsewhere, and a time range moved with the clock. */
  async run(wanted: Basis, signal: AbortSignal): Promise<Basis> {
    const { pipeline, record } = this;
    let [basis, shift] = [wanted, undefined as ClockShift | undefined];
    if (pipeline.wouldRead(inputsOf(basis))) {
      this.around.onProgress({ stage: 'checking', done: 0 });
      basis = await this.evidence.check(basis, record.isKept ? filesOf(record.facts) : []);
      const { settings } = record.facts;
      shift = await clockShift(this.readFiles, settings, basis.settings, {
        runner: this.runner,
        scratchFolder: this.around.scratchFolder,
      });
      if (shift && settings.range && basis.settings.range === settings.range)
        basis = { ...basis, settings: { ...basis.settings, range: shiftRange(settings.range, shift) } };
      signal.throwIfAborted();
      const hashed = await this.keeper.restore(inputsOf(basis), filesOf(basis));
      if (hashed) basis = withFiles(basis, hashed);
    }
    this.basis = basis;
    await pipeline.run(inputsOf(basis), signal);

    const { traffic } = this.analysis;
    this.readFiles = traffic.files;
    this.basis = withFiles(basis, asRead(filesOf(basis), traffic));
    const timed = shift ? followClock(record.work, shift, basis.settings.timeZone) : record.work;
    const work = followFlows(timed, traffic, basis.files);
    if (work !== record.work) this.around.onWork(work);
    return this.basis;
  }

  async applySuppressions(): Promise<void> {
    const [{ work, memory }, { findings }] = [this.record, this];
    const { suppressions } = work;
    // Measuring takes the database, which needs longer to start than a case to reopen.
    const grounds = [
      { ...work, pins: [], annotations: [], title: '', summary: '' },
      memory.neededBy(work),
      this.basis.settings.timeZone,
    ];
    const suppressing =
      findings && suppressions.length > 0
        ? await this.keeper.extra('suppressing', grounds, () => measureSuppressing(this.analysis))
        : NOT_SUPPRESSING;
    if (suppressions === this.record.work.suppressions && findings === this.findings)
      this.suppressing = suppressing;
  }

  async applyOwnFindings(): Promise<void> {
    const [{ ownFindings }, { findings }] = [this.record.work, this];
    const ownFlows = findings && (await measureOwnFlows({ ...this.analysis, ...this.around.tools }));
    if (ownFindings === this.record.work.ownFindings && findings === this.findings) this.ownFlows = ownFlows;
  }

  /** The files as they were read, with their hashes. Hashing takes as long as reading, so it waits for the findings. */
  hashed(): Promise<EvidenceFile[]> {
    return withHashes(filesOf(this.basis), this.runner);
  }

  async keepResults(): Promise<void> {
    const files = filesOf(this.basis);
    if (files.every(({ sha256 }) => sha256))
      await this.keeper.keep(this.record.id, inputsOf(this.basis), files);
  }

  close(): Promise<void> {
    return this.keeper.close();
  }
}
