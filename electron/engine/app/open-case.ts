import type { CaseStatus, Problem } from '@shared/api/cases';
import { messageOf } from '@shared/base/errors';
import type { Casework } from '@shared/case/casework';
import { applyEdit } from '@shared/case/merge';
import { derived, sameInputs } from '../base/derived';
import { NeedsAnswer } from '../base/needs-answer';
import { collectGarbageSoon } from '../base/pool/collect-garbage';
import { Cancelled } from '../base/pool/faults';
import { WorkerPool } from '../base/pool/pool';
import { DISK_IS_FULL } from '../base/stored/autosave';
import { removeFolder } from '../base/stored/leftovers';
import { NOT_SUPPRESSING, type Analysis } from '../features/kit/analysis';
import { RegionFiles } from '../features/regions/region-files';
import { EvidenceLost, nameOfFiles, pathsOf, type EvidenceFile } from '../ingest/files/evidence';
import { Database } from '../store/database';
import { summariseTraffic } from '../traffic/summary';
import type { Tools } from './analysis/analysis';
import type { Pipeline, Progress } from './analysis/pipeline';
import { CASEWORK, evidenceOf, type SavedCase } from './case/case-file';
import { CaseRecord, type Basis } from './case/case-record';
import { withFiles } from './case/evidence-check';
import { CaseRun } from './case-run';
import type { FileHandles } from './file-handles';
import type { Workspace } from './workspace';

/** Files that have not failed by now are taken to be traffic, so that the window can show how the reading goes. */
const TRIAL_MS = 3000;

const summaryOf = derived(summariseTraffic);
const handleOf = derived(({ path }: EvidenceFile, handles: FileHandles) => handles.issue(path));
const partsOf = ({ files, baselines, settings }: Basis): unknown[] => [files, baselines, settings];

/** The case in the window: it starts and stops the analysis, has the case saved, and tells how both go. */
export class OpenCase {
  /** Holds the last basis that could be read, so that a bad file or setting never spoils a case. */
  readonly record: CaseRecord;
  readonly tools: Tools;
  /** What the user last asked for. */
  basis: Basis;
  private readonly run: CaseRun;
  private readonly pool: WorkerPool;
  private running?: Promise<void>;
  private abort = new AbortController();
  private wanted = false;
  private wasReady = false;
  private progress: Progress = { stage: 'checking', done: 0 };
  private problem: Problem | null = null;
  private revision = 0;
  /** What the revision stands for. */
  private shown: unknown[] = [];
  /** Files that the case has had, which may be uploads that it no longer needs. */
  private readonly had: Set<string>;
  private endTrial?: (fault?: string) => void;

  constructor(
    private readonly workspace: Workspace,
    saved: SavedCase,
    readonly scratchFolder: string,
  ) {
    this.pool = new WorkerPool(workspace.options.threads);
    this.tools = {
      runner: this.pool,
      database: new Database(),
      regions: new RegionFiles(workspace.dataFolder),
      rules: () => workspace.ruleBook.rules(),
      judgement: (analysis) => workspace.networks.judgementOf(analysis),
    };
    this.record = new CaseRecord(workspace.cases, saved, {
      workChanged: (earlier) => void this.takeWork(earlier, true),
      saveErrorChanged: () => {
        // Results can be made again, and notes cannot.
        if (this.record.saveError === DISK_IS_FULL) void workspace.results.removeAll();
        this.publish();
      },
      saved: (replaced) => this.releaseUploads(replaced),
    });
    this.run = new CaseRun(this.record, {
      tools: this.tools,
      results: workspace.results,
      scratchFolder,
      onProgress: (progress) => this.advance(progress),
      onWork: (work) => void this.setWork(work, true),
      onDamage: () => setImmediate(() => this.readAgain()),
    });
    this.basis = this.run.basis;
    this.had = new Set(this.paths);
  }

  get pipeline(): Pipeline {
    return this.run.pipeline;
  }

  get analysis(): Analysis {
    return this.run.analysis;
  }

  /** Of all the files that it rests on, or is about to. */
  get paths(): string[] {
    const { facts } = this.record;
    return pathsOf([...evidenceOf(facts), ...evidenceOf(this.basis)]);
  }

  get status(): CaseStatus {
    const { traffic, scene } = this.pipeline.products;
    const { truth } = this.record.facts;
    return {
      id: this.record.id,
      name: nameOfFiles(this.basis.files),
      files: this.basis.files.map(({ name, bytes }) => ({ name, bytes })),
      stage: this.progress.stage,
      progress: this.progress.done,
      glimpse: this.progress.glimpse ?? null,
      summary: traffic && scene ? summaryOf(traffic) : null,
      homeNetworks: scene?.homeNetworks ?? [],
      settings: this.basis.settings,
      baselines: this.basis.baselines.map(({ name }) => name),
      truth: truth ? handleOf(truth, this.workspace.files) : null,
      pending: this.progress.pending ?? [],
      problem: this.problem,
      canRevert: this.canRevert,
      saveError: this.record.saveError,
      revision: this.revision,
    };
  }

  private get canRevert(): boolean {
    return this.record.isKept && !sameInputs(partsOf(this.record.facts), partsOf(this.basis));
  }

  /** Analyses as far as needed. Changes that come meanwhile are taken up together afterwards. */
  analyse(change?: Partial<Basis>): void {
    if (change) this.basis = { ...this.basis, ...change };
    for (const path of this.paths) this.had.add(path);
    this.wanted = true;
    this.running ??= this.analyseWhileWanted();
  }

  /** Begins the analysis. Resolves once the files look like traffic, or with the reason why they are none. */
  trial(): Promise<string | undefined> {
    return new Promise((resolve) => {
      this.endTrial = resolve;
      setTimeout(() => resolve(undefined), TRIAL_MS).unref();
      this.analyse();
    });
  }

  /** Stops the analysis. If a change is waiting for an answer, it is given up. */
  cancel(): void {
    if (this.running) this.interrupt();
    else if (this.canRevert) this.revert();
  }

  lookIn(folder: string): void {
    this.run.evidence.lookIn(folder);
  }

  /** Answers a lost file with its new place or, without one, takes it as it is now. */
  async replaceLost(path?: string): Promise<void> {
    this.basis = await this.run.evidence.replaceLost(this.basis, path);
    if (path === undefined) this.readAgain();
    else this.analyse();
  }

  async changeCasework(
    after: Partial<Casework>,
    before: Partial<Casework> = this.record.work,
  ): Promise<void> {
    const work = applyEdit(this.record.work, { before, after });
    CASEWORK.parse(work);
    await this.setWork(work, false);
  }

  setTruth(truth?: EvidenceFile): void {
    this.record.change({ truth });
    this.publish();
  }

  async close(): Promise<void> {
    // Another Oddflow may have deleted the case, and its results must not come back.
    const isWorthKeeping = !this.running && this.workspace.cases.has(this.record.id);
    this.interrupt();
    await Promise.all([this.running, isWorthKeeping && this.run.keepResults(), this.tools.database.close()]);
    this.pool.cancel();
    await Promise.all([this.record.close(), this.run.close()]);
    // What cannot be removed now goes at the next start.
    await removeFolder(this.scratchFolder).catch(() => {});
  }

  private setWork(work: Casework, isNewToWindows: boolean): Promise<void> {
    const earlier = this.record.work;
    this.record.work = work;
    this.record.change();
    return this.takeWork(earlier, isNewToWindows);
  }

  private async takeWork(earlier: Casework, isNewToWindows: boolean): Promise<void> {
    if (isNewToWindows && this.workspace.current === this) this.workspace.events.caseworkChanged();
    const hasNewKeys = this.shown[1] !== this.run.findings;
    if (hasNewKeys || earlier.suppressions !== this.record.work.suppressions)
      await this.run.applySuppressions();
    if (hasNewKeys || earlier.ownFindings !== this.record.work.ownFindings) await this.run.applyOwnFindings();
    this.publish();
  }

  private readAgain(): void {
    this.pipeline.forget();
    this.analyse();
  }

  private revert(): void {
    const { files, baselines, settings } = this.record.facts;
    this.analyse({ files, baselines, settings });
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
      this.problem = null;
      this.abort = new AbortController();
      if (this.progress.stage === 'stopped') this.advance({ stage: 'checking', done: 0 });
      await this.analyseOnce().catch((error: unknown) => this.stopFor(error));
    }
    this.running = undefined;
    if (!this.problem) void this.hashAndKeep();
  }

  private async analyseOnce(): Promise<void> {
    const wanted = this.basis;
    this.settle(wanted, await this.run.run(wanted, this.abort.signal));
    await this.run.applySuppressions();
    await this.run.applyOwnFindings();
    this.publish();
    await this.record.flush();
    if (!this.wanted) this.advance({ stage: 'ready', done: 1 });
  }

  /** Saves what `wanted` turned out to be. What the user has changed meanwhile still waits. */
  private settle(wanted: Basis, sound: Basis): void {
    const now = <Part extends keyof Basis>(part: Part): Basis[Part] =>
      this.basis[part] === wanted[part] ? sound[part] : this.basis[part];
    this.basis = { files: now('files'), baselines: now('baselines'), settings: now('settings') };
    this.record.isKept = true;
    this.record.change(sound);
  }

  private async hashAndKeep(): Promise<void> {
    const { basis } = this.run;
    try {
      const hashed = withFiles(basis, await this.run.hashed());
      if (this.running || this.run.basis !== basis) return;
      if (hashed !== basis) this.settle(basis, (this.run.basis = hashed));
      // Later results wait until the case closes, since a slider would have them written over and over.
      if (!this.wasReady) await this.run.keepResults();
      this.wasReady = true;
    } catch (error) {
      if (!(error instanceof Cancelled)) this.workspace.events.failed(messageOf(error));
    }
  }

  private releaseUploads(replaced: string[]): void {
    const needed = new Set(this.paths);
    const unneeded = [...replaced, ...this.had].filter((path) => !needed.has(path));
    for (const path of unneeded) this.had.delete(path);
    void this.workspace.uploads.release(unneeded);
  }

  private stopFor(error: unknown): void {
    const problem = this.problemOf(error);
    if (problem.kind === 'failed' && this.canRevert) {
      this.workspace.events.failed(problem.message);
      return this.revert();
    }
    this.problem = problem;
    this.endTrial?.(problem.kind === 'failed' ? problem.message : undefined);
    this.advance({ stage: 'stopped', done: 0 });
  }

  private problemOf(error: unknown): Problem {
    const message = error instanceof NeedsAnswer ? error.withoutOption : messageOf(error);
    if (error instanceof EvidenceLost) return { message, kind: error.kind, name: error.file.name };
    if (!(error instanceof NeedsAnswer))
      return { message, kind: error instanceof Cancelled ? 'cancelled' : 'failed' };
    const { question } = error;
    return question.kind !== 'mapping'
      ? { message, ...question }
      : {
          message,
          kind: 'mapping',
          file: { ...this.workspace.files.issue(question.path), name: question.name },
        };
  }

  private advance(progress: Progress): void {
    const { glimpse, pending, stage } = this.progress;
    const goesOn = progress.stage === stage || progress.stage === 'scoring';
    this.progress = { ...(goesOn && { glimpse, pending }), ...progress };
    const { traffic, findings } = this.pipeline.products;
    if (traffic ?? progress.glimpse) this.endTrial?.();
    // Notes can be made from the first findings on, so a new case is kept from then.
    if (!this.record.isKept && findings) this.settle(this.run.basis, this.run.basis);
    this.publish();
  }

  private publish(): void {
    const { scene } = this.pipeline.products;
    // What was measured speaks of the flows that were there.
    if (!scene) this.run.suppressing = NOT_SUPPRESSING;
    const results = [scene, this.run.findings, this.run.suppressing, scene && this.analysis.findings];
    if (!sameInputs(this.shown, results)) {
      if (this.shown[0] && this.shown[0] !== scene) collectGarbageSoon();
      this.shown = results;
      this.revision++;
      if (scene) void this.analysis.store.preload();
    }
    this.workspace.statusChanged(this);
  }
}
