import { dirname } from 'node:path';
import type { CaseStatus, Problem } from '@shared/api/cases';
import { messageOf, UserError } from '@shared/base/errors';
import type { Casework } from '@shared/case/casework';
import { applyEdit } from '@shared/case/merge';
import { derived } from '../base/derived';
import { NeedsAnswer } from '../base/needs-answer';
import { collectGarbage } from '../base/pool/collect-garbage';
import { Cancelled } from '../base/pool/faults';
import { WorkerPool } from '../base/pool/pool';
import { Autosave } from '../base/stored/autosave';
import { NOT_SUPPRESSING, type Analysis, type Suppressing } from '../features/kit/analysis';
import {
  describeFile,
  EvidenceLost,
  nameOfFiles,
  verifyEvidence,
  withHashes,
  type EvidenceFile,
} from '../ingest/files/evidence';
import { Database } from '../store/database';
import { summariseTraffic } from '../traffic/summary';
import { analysisOf, measureSuppressing, partsFrom, type Tools } from './analysis/analysis';
import { Pipeline, type Inputs, type Progress } from './analysis/pipeline';
import { CASEWORK, type SavedCase } from './case/case-file';
import { removeFolder } from './case/data-folder';
import type { Workspace } from './workspace';

/** The part of a case that an analysis rests on. */
type Basis = Pick<SavedCase, 'files' | 'baselines' | 'settings'>;

const summaryOf = derived(summariseTraffic);

const currentAnalysis = derived(
  (pipeline: Pipeline, inputs: Inputs, work: Casework, suppressing: Suppressing, tools: Tools) =>
    analysisOf({ ...partsFrom(pipeline, inputs), ...tools, work, suppressing }),
  ({ products, isComplete }, ...rest) => [products, isComplete, ...rest],
);

/** The case in the window: it runs the analysis, keeps the case saved, and tells how both go. */
export class OpenCase {
  readonly pipeline: Pipeline;
  readonly tools: Tools;
  work: Casework;
  suppressing = NOT_SUPPRESSING;
  /** What the user last asked for. */
  basis: Basis;
  /** The last basis that could be read. Only this is saved, so a bad file or setting never spoils a case. */
  private sound: Basis | null;
  /** What the pipeline runs on, or last ran on. */
  private inputs: Inputs;
  private readonly id: string;
  private readonly pool: WorkerPool;
  private readonly autosave: Autosave;
  private readonly searchFolders: string[] = [];
  private verified = false;
  private lost?: EvidenceLost;
  private running?: Promise<void>;
  private abort = new AbortController();
  private wanted = false;
  private progress: Progress = { stage: 'checking', done: 0 };
  private problem: Problem | null = null;
  private revision = 0;
  private published: unknown[] = [];

  constructor(
    private readonly workspace: Workspace,
    { id, files, baselines, settings, work, savedAt }: SavedCase,
    readonly scratchFolder: string,
  ) {
    this.id = id;
    this.basis = { files, baselines, settings };
    this.sound = savedAt > 0 ? this.basis : null;
    this.verified = this.sound === null;
    this.pool = new WorkerPool(workspace.options.threads);
    const onProgress = (progress: Progress): void => this.advance(progress);
    this.work = work;
    this.inputs = { paths: [], baselinePaths: [], settings };
    this.pipeline = new Pipeline({
      runner: this.pool,
      scratchFolder,
      asFolder: true,
      onProgress,
    });
    this.tools = { runner: this.pool, database: new Database(), rules: () => workspace.ruleBook.rules() };
    this.autosave = new Autosave(
      async () => (this.sound ? workspace.cases.save(this.saved) : undefined),
      () => this.publish(),
    );
  }

  /** The same object until one of its parts changes. */
  get analysis(): Analysis {
    return currentAnalysis(this.pipeline, this.inputs, this.work, this.suppressing, this.tools);
  }

  get saved(): SavedCase {
    return {
      id: this.id,
      savedAt: Date.now() / 1000,
      ...(this.sound ?? this.basis),
      work: this.work,
      identities: {},
      copies: [],
    };
  }

  private get canRevert(): boolean {
    return this.verified && this.sound !== null && this.sound !== this.basis;
  }

  get status(): CaseStatus {
    const { traffic, scene } = this.pipeline.products;
    return {
      id: this.id,
      name: nameOfFiles(this.basis.files),
      stage: this.progress.stage,
      progress: this.progress.done,
      glimpse: this.progress.glimpse ?? null,
      summary: traffic && scene ? summaryOf(traffic) : null,
      homeNetworks: scene?.homeNetworks ?? [],
      settings: this.basis.settings,
      baselines: this.basis.baselines.map(({ name }) => name),
      pending: this.progress.pending ?? [],
      problem: this.problem,
      canRevert: this.canRevert,
      saveError: this.autosave.error,
      revision: this.revision,
    };
  }

  /** Analyses as far as needed. Changes that come meanwhile are taken up together afterwards. */
  analyse(change?: Partial<Basis>): void {
    if (change) this.basis = { ...this.basis, ...change };
    this.wanted = true;
    this.running ??= this.analyseWhileWanted();
  }

  /** Stops the analysis. If a change is waiting for an answer, it is given up. */
  cancel(): void {
    if (this.running) this.interrupt();
    else if (this.canRevert) this.revert();
  }

  lookIn(folder: string): void {
    this.searchFolders.push(folder);
  }

  /** Puts another file in the place of the lost one. It must be the same file, unless none is given. */
  async replaceLost(path?: string): Promise<void> {
    const lost = this.lost?.file;
    if (!lost) return;
    const [file] = await withHashes([describeFile(path ?? lost.path)], this.pool);
    if (path !== undefined && lost.sha256 !== '' && file.sha256 !== lost.sha256) {
      throw new UserError(
        `${file.name}: this is not the file that the case was made from. Its SHA-256 differs.`,
      );
    }
    this.lookIn(dirname(file.path));
    const swap = (files: EvidenceFile[]): EvidenceFile[] =>
      files.map((each) => (each === lost ? file : each));
    this.analyse({ files: swap(this.basis.files), baselines: swap(this.basis.baselines) });
  }

  async changeCasework(change: Partial<Casework>, before: Partial<Casework> = this.work): Promise<void> {
    const work = applyEdit(this.work, { before, after: change });
    CASEWORK.parse(work);
    this.work = work;
    void this.autosave.save();
    if (change.suppressions) await this.applySuppressions();
    this.publish();
  }

  async close(): Promise<void> {
    this.interrupt();
    await Promise.all([this.running, this.autosave.stop(), this.tools.database.close()]);
    this.pool.cancel();
    await removeFolder(this.scratchFolder);
  }

  private revert(): void {
    this.basis = this.sound ?? this.basis;
    this.analyse();
  }

  private interrupt(): void {
    this.wanted = false;
    this.abort.abort(new Cancelled());
    this.pool.cancel();
  }

  private async analyseWhileWanted(): Promise<void> {
    // DuckDB takes a second to start, which the reading hides.
    this.tools.database.connect();
    while (this.wanted) {
      this.wanted = false;
      this.lost = undefined;
      this.problem = null;
      this.abort = new AbortController();
      if (this.progress.stage === 'stopped') this.advance({ stage: 'checking', done: 0 });
      await this.analyseOnce().catch((error: unknown) => this.stopFor(error));
    }
    this.running = undefined;
    void this.hashEvidence();
  }

  private async analyseOnce(): Promise<void> {
    if (!this.verified) await this.verify();
    const basis = this.basis;
    const pathsOf = (files: EvidenceFile[]): string[] => files.map(({ path }) => path);
    this.inputs = {
      paths: pathsOf(basis.files),
      baselinePaths: pathsOf(basis.baselines),
      settings: basis.settings,
    };
    await this.pipeline.run(this.inputs, this.abort.signal);
    await this.applySuppressions();
    this.keep(basis);
    if (!this.wanted) this.advance({ stage: 'ready', done: 1 });
  }

  private async applySuppressions(): Promise<void> {
    const [{ suppressions }, { findings }] = [this.work, this.pipeline.products];
    const suppressing = findings ? await measureSuppressing(this.analysis) : NOT_SUPPRESSING;
    if (suppressions === this.work.suppressions && findings === this.pipeline.products.findings)
      this.suppressing = suppressing;
  }

  private async verify(): Promise<void> {
    this.advance({ stage: 'checking', done: 0 });
    const files = await verifyEvidence(this.basis.files, this.searchFolders, this.pool);
    const baselines = await verifyEvidence(this.basis.baselines, this.searchFolders, this.pool);
    this.basis = { ...this.basis, files, baselines };
    this.verified = true;
    this.keep(this.basis);
  }

  /** Hashing takes as long as reading, so it waits until the findings are there. */
  private async hashEvidence(): Promise<void> {
    const sound = this.sound;
    if (!sound || this.problem || [...sound.files, ...sound.baselines].every(({ sha256 }) => sha256)) return;
    try {
      const [files, baselines] = [
        await withHashes(sound.files, this.pool),
        await withHashes(sound.baselines, this.pool),
      ];
      if (this.basis !== sound) return;
      this.basis = { ...sound, files, baselines };
      this.keep(this.basis);
    } catch (error) {
      if (!(error instanceof Cancelled)) this.workspace.events.failed(messageOf(error));
    }
  }

  private keep(basis: Basis): void {
    this.sound = basis;
    void this.autosave.save();
  }

  private stopFor(error: unknown): void {
    const problem = this.problemOf(error);
    if (problem.kind === 'failed' && this.canRevert) {
      this.workspace.events.failed(problem.message);
      return this.revert();
    }
    this.problem = problem;
    this.advance({ stage: 'stopped', done: 0 });
  }

  private problemOf(error: unknown): Problem {
    const message = error instanceof NeedsAnswer ? error.withoutOption : messageOf(error);
    if (error instanceof EvidenceLost) {
      this.lost = error;
      return { message, kind: error.kind, name: error.file.name };
    }
    if (!(error instanceof NeedsAnswer))
      return { message, kind: error instanceof Cancelled ? 'cancelled' : 'failed' };
    const { question } = error;
    return question.kind !== 'mapping'
      ? { message, ...question }
      : { message, kind: 'mapping', file: this.workspace.files.issue(question.path) };
  }

  private advance(progress: Progress): void {
    const { glimpse, pending, stage } = this.progress;
    const goesOn = progress.stage === stage || progress.stage === 'scoring';
    this.progress = { ...(goesOn && { glimpse, pending }), ...progress };
    // Notes can be made from the first findings on, so a new case is kept from then.
    if (!this.sound && this.pipeline.products.findings) this.keep(this.basis);
    this.publish();
  }

  private publish(): void {
    const { scene, findings } = this.pipeline.products;
    // What was measured speaks of the flows that were there.
    if (!scene) this.suppressing = NOT_SUPPRESSING;
    const results = [scene, findings, this.suppressing];
    if (results.some((result, at) => result !== this.published[at])) {
      if (this.published[0] && this.published[0] !== scene) setImmediate(collectGarbage);
      this.published = results;
      this.revision++;
      if (scene) void this.analysis.store.preload();
    }
    this.workspace.statusChanged(this);
  }
}
