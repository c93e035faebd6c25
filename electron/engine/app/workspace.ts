import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { EngineEvents } from '@shared/api/cases';
import { messageOf, UserError } from '@shared/base/errors';
import type { Download } from '@shared/base/handles';
import { DEFAULT_SETTINGS, NO_CASEWORK, type Settings } from '@shared/case/casework';
import { collectGarbageSoon } from '../base/pool/collect-garbage';
import { WorkerPool } from '../base/pool/pool';
import { removeFolder } from '../base/stored/leftovers';
import { pour, type Content } from '../base/stored/replace-file';
import { takingTurns } from '../base/turns';
import { Networks } from '../features/history/networks';
import { RuleBook } from '../features/rules/rule-book';
import { standingSuppressions } from '../features/suppressions/suppressions';
import { describeFiles, isSameFile, nameOfFiles, pathsOf, type EvidenceFile } from '../ingest/files/evidence';
import { savedMappings, withRemembered } from '../ingest/tables/planning/saved-mappings';
import { KeptResults, ownerOfFiles } from './analysis/kept-results';
import { evidenceOf, type SavedCase } from './case/case-file';
import { caseFilesAmong } from './case/case-files-among';
import { CaseStore } from './case/case-store';
import { newScratchFolder, sweepDataFolder, Uploads } from './case/data-folder';
import { chosenCase, takeOver, type HandedOver } from './case/hand-over';
import type { EngineOptions } from './engine';
import { FileHandles } from './file-handles';
import { NetworkLink } from './network-link';
import { OpenCase } from './open-case';

/** A sample with other bytes needs another name, or it would replace the evidence of a saved case. */
const SAMPLE_NAME = 'synthetic-office.pcap';

/** What the API's handlers work on: the data folder, the handles issued, and at most one open case. */
export class Workspace {
  readonly dataFolder: string;
  readonly files = new FileHandles((path) => this.uploads.taken(path));
  readonly cases: CaseStore;
  readonly uploads: Uploads;
  readonly results: KeptResults;
  readonly ruleBook: RuleBook;
  readonly networks: Networks;
  readonly networkLink = new NetworkLink(this);
  current: OpenCase | null = null;
  /** Opening and closing must not interleave. */
  private readonly inTurn = takingTurns();
  /** Chosen files that wait for their turn, or are being opened. */
  private readonly opening = new Set<string[]>();

  constructor(
    readonly options: EngineOptions,
    readonly events: EngineEvents,
  ) {
    this.dataFolder = options.dataFolder;
    this.cases = new CaseStore(options.dataFolder);
    this.uploads = new Uploads(options.dataFolder, this.cases, () =>
      [...this.opening, this.current?.paths ?? []].flat(),
    );
    this.results = new KeptResults(options.dataFolder);
    this.ruleBook = new RuleBook(options.dataFolder);
    this.networks = new Networks(options.dataFolder);
  }

  get openCase(): OpenCase {
    if (!this.current) throw new UserError('No case is open.');
    return this.current;
  }

  /** Makes a file for the user to save. */
  async offer(given: string, content: Content): Promise<Download> {
    const { scratchFolder } = this.openCase;
    const name = given.replace(/[^\p{L}\p{N} ._()+-]/gu, '_').slice(-120);
    let folder: string | undefined;
    try {
      folder = await mkdtemp(join(scratchFolder, 'export-'));
      await pour(content, createWriteStream(join(folder, name), { mode: 0o600 }));
      return this.files.issue(join(folder, name));
    } catch (error) {
      if (folder) await removeFolder(folder);
      // A full disk is just when the user needs to save elsewhere.
      if (typeof content !== 'function') return this.files.hold(name, Buffer.from(content));
      throw error instanceof UserError ? error : new UserError(`${name}: ${messageOf(error)}`);
    }
  }

  /** `settings` are laid over the case's own. */
  async openPaths(paths: string[], settings?: Partial<Settings>): Promise<void> {
    this.opening.add(paths);
    try {
      await this.inTurn(() => this.withPool((pool) => this.openChosen(paths, pool, settings)));
    } finally {
      this.opening.delete(paths);
      await this.uploads.release(paths);
    }
  }

  async openSample(): Promise<void> {
    const path = join(this.dataFolder, 'sample', SAMPLE_NAME);
    await this.close();
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await this.withPool((pool) => pool.run('sample', 'write', path));
    await this.openPaths([path]);
  }

  openSaved(id: string): Promise<void> {
    return this.inTurn(async () => {
      await this.saveOrRefuse();
      await this.enter(await this.cases.load(id));
    });
  }

  /** Refuses while there are changes that could not be saved, unless they are to be given up. */
  close(giveUpUnsaved = false): Promise<void> {
    return this.inTurn(async () => {
      if (!giveUpUnsaved) await this.saveOrRefuse();
      await this.leave();
    });
  }

  /** With it go its kept results, and the uploads that no other case needs. */
  deleteCase(id: string): Promise<void> {
    return this.inTurn(async () => {
      if (this.current?.record.id === id) await this.leave();
      const saved = await this.cases.load(id).catch(() => null);
      await this.cases.remove(id);
      await this.results.removeOf(id, ...(saved ? [ownerOfFiles(saved.files)] : []));
      await this.uploads.release(saved ? pathsOf(evidenceOf(saved)) : []);
      await this.tidy();
    });
  }

  async tidy(): Promise<void> {
    await sweepDataFolder(this.dataFolder);
    // The open case may be using an upload that it does not save, such as a file to learn from.
    if (!this.current) await this.uploads.sweep();
  }

  isEvidence(path: string): boolean {
    return this.current?.paths.some((own) => isSameFile(own, path)) ?? false;
  }

  statusChanged(source: OpenCase): void {
    if (source !== this.current) return;
    const { status } = source;
    this.events.statusChanged(status);
    if (status.stage === 'ready') void this.networkLink.follow(source);
  }

  private async openChosen(paths: string[], pool: WorkerPool, settings?: Partial<Settings>): Promise<void> {
    const casePaths = await caseFilesAmong(paths);
    await this.saveOrRefuse();
    const handed = casePaths.length > 0 && (await chosenCase(paths, casePaths, pool));
    if (handed) return this.openHandedOver(handed);
    const files = describeFiles(paths).filter(({ path }) => !casePaths.includes(path));
    const known = await this.cases.findByEvidence(files, pool);
    const saved = known ?? (await this.newCase(files));
    await this.enter({ ...saved, settings: { ...saved.settings, ...settings } });
  }

  private async openHandedOver(handed: HandedOver): Promise<void> {
    const { saved, isMerged } = await takeOver(this.cases, handed);
    await this.enter(saved, handed.folder);
    if (isMerged) this.events.noted(`The work in ${handed.name} was added to your copy of this case.`);
    if (handed.leftOut.length > 0)
      this.events.noted(
        `No part of the case ${handed.name}, and so left out: ${nameOfFiles(handed.leftOut)}.`,
      );
  }

  private async newCase(files: EvidenceFile[]): Promise<SavedCase> {
    const orNone = (error: unknown): never[] => (this.events.failed(messageOf(error)), []);
    return {
      id: randomUUID(),
      savedAt: 0,
      files,
      baselines: [],
      identities: {},
      copies: [],
      settings: {
        ...DEFAULT_SETTINGS,
        timeZone: this.options.timeZone ?? DEFAULT_SETTINGS.timeZone,
        mappings: await savedMappings(this.dataFolder).catch(orNone),
      },
      work: { ...NO_CASEWORK, suppressions: await standingSuppressions(this.dataFolder).catch(orNone) },
    };
  }

  /** New files are tried while the open case stays, so that a wrong one costs the analyst nothing. */
  private async enter(saved: SavedCase, searchFolder?: string): Promise<void> {
    // A damaged file of mappings is reported when a case is made.
    const mappings = withRemembered(
      saved.settings.mappings,
      await savedMappings(this.dataFolder).catch(() => []),
    );
    const next = new OpenCase(
      this,
      { ...saved, settings: { ...saved.settings, mappings } },
      await newScratchFolder(this.dataFolder),
    );
    if (searchFolder) next.lookIn(searchFolder);
    const isOnTrial = this.current !== null && !next.record.isKept;
    const fault = isOnTrial && (await next.trial());
    if (fault) {
      await next.close();
      throw new UserError(fault);
    }
    await this.leave(next);
    this.statusChanged(next);
    if (!isOnTrial) next.analyse();
  }

  private async saveOrRefuse(): Promise<void> {
    await this.current?.record.flush();
    const error = this.current?.record.saveError;
    if (error)
      throw new UserError(
        `The open case has changes that could not be saved (${error}). Make room, or save a copy and close it.`,
      );
  }

  private async leave(next: OpenCase | null = null): Promise<void> {
    const closing = this.current;
    this.current = null;
    if (closing) {
      this.events.statusChanged(null);
      await closing.close();
      collectGarbageSoon();
    }
    this.current = next;
    if (closing) await this.uploads.sweep();
  }

  private async withPool<Result>(use: (pool: WorkerPool) => Promise<Result>): Promise<Result> {
    const pool = new WorkerPool(1);
    return use(pool).finally(() => pool.cancel());
  }
}
