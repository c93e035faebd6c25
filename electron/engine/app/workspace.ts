import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, mkdtemp, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { EngineEvents } from '@shared/api/cases';
import { messageOf, UserError } from '@shared/base/errors';
import type { Download } from '@shared/base/handles';
import { DEFAULT_SETTINGS, NO_CASEWORK } from '@shared/case/casework';
import { collectGarbage } from '../base/pool/collect-garbage';
import { WorkerPool } from '../base/pool/pool';
import { isStoredFile } from '../base/stored/is-stored-file';
import { decodeStored } from '../base/stored/stored-file';
import { takingTurns } from '../base/turns';
import { RuleBook } from '../features/rules/rule-book';
import { standingSuppressions } from '../features/suppressions/suppressions';
import { describeFile, isSameFile, type EvidenceFile } from '../ingest/files/evidence';
import { listFiles } from '../ingest/files/files';
import { savedMappings } from '../ingest/tables/planning/saved-mappings';
import { CASE_FORMAT, type SavedCase } from './case/case-file';
import { CaseStore } from './case/case-store';
import { newScratchFolder, removeFolder } from './case/data-folder';
import type { EngineOptions } from './engine';
import { FileHandles } from './file-handles';
import { OpenCase } from './open-case';

const SAMPLE_NAME = 'synthetic-office-day.pcap';

/** What the API's handlers work on: the data folder, the handles issued, and at most one open case. */
export class Workspace {
  readonly dataFolder: string;
  readonly files = new FileHandles();
  readonly cases: CaseStore;
  readonly ruleBook: RuleBook;
  current: OpenCase | null = null;
  /** Opening and closing must not interleave. */
  private readonly inTurn = takingTurns();

  constructor(
    readonly options: EngineOptions,
    readonly events: Pick<EngineEvents, 'statusChanged' | 'failed'>,
  ) {
    this.dataFolder = options.dataFolder;
    this.cases = new CaseStore(options.dataFolder);
    this.ruleBook = new RuleBook(options.dataFolder);
  }

  get openCase(): OpenCase {
    if (!this.current) throw new UserError('No case is open.');
    return this.current;
  }

  /** Makes a file for the user to save. `content` is all of it, or a function that writes it and leaves the stream open. */
  async offer(name: string, content: string | Uint8Array | ((out: Writable) => unknown)): Promise<Download> {
    const folder = await mkdtemp(join(this.openCase.scratchFolder, 'export-'));
    const path = join(folder, name.replace(/[^\p{L}\p{N} ._()+-]/gu, '_').slice(-120));
    const out = createWriteStream(path, { mode: 0o600 });
    const write = async (): Promise<unknown> =>
      typeof content === 'function' ? content(out) : out.write(content);
    try {
      await Promise.all([finished(out), write().then(() => out.end())]);
    } catch (error) {
      out.destroy();
      await removeFolder(folder);
      throw error instanceof UserError ? error : new UserError(`${name}: ${messageOf(error)}`);
    }
    return this.files.issue(path);
  }

  describeFiles(paths: string[]): EvidenceFile[] {
    return paths.length === 0 ? [] : listFiles(paths).map(({ path }) => describeFile(path));
  }

  openPaths(paths: string[]): Promise<void> {
    return this.inTurn(async () => {
      if (paths.length === 1 && (await isStoredFile(paths[0]))) return this.importCase(paths[0]);
      const files = this.describeFiles(paths);
      await this.leave();
      const known = await this.withPool((pool) => this.cases.findByEvidence(files, pool));
      await this.enter(known ?? (await this.newCase(files)));
    });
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
      await this.leave();
      await this.enter(await this.cases.load(id));
    });
  }

  close(): Promise<void> {
    return this.inTurn(() => this.leave());
  }

  isEvidence(path: string): boolean {
    const { files = [], baselines = [] } = this.current?.basis ?? {};
    return [...files, ...baselines].some((file) => isSameFile(file.path, path));
  }

  statusChanged(source: OpenCase): void {
    if (source === this.current) this.events.statusChanged(source.status);
  }

  /** The file itself is left alone: work goes on in a copy, which is reused until the file brings something new. */
  private async importCase(path: string): Promise<void> {
    const imported = decodeStored(CASE_FORMAT, await readFile(path), basename(path));
    await this.leave();
    const own = await this.cases.load(imported.id).catch(() => null);
    const contentOf = ({ settings, work }: SavedCase): string => JSON.stringify([settings, work]);
    await this.enter(
      own && contentOf(own) === contentOf(imported) ? own : { ...imported, id: randomUUID() },
      dirname(path),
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

  private async enter(saved: SavedCase, searchFolder?: string): Promise<void> {
    this.current = new OpenCase(this, saved, await newScratchFolder(this.dataFolder));
    if (searchFolder) this.current.lookIn(searchFolder);
    this.statusChanged(this.current);
    this.current.analyse();
  }

  private async leave(): Promise<void> {
    const closing = this.current;
    if (!closing) return;
    this.current = null;
    this.events.statusChanged(null);
    await closing.close();
    setImmediate(collectGarbage);
  }

  private async withPool<Result>(use: (pool: WorkerPool) => Promise<Result>): Promise<Result> {
    const pool = new WorkerPool(1);
    return use(pool).finally(() => pool.cancel());
  }
}
