import { existsSync } from 'node:fs';
import { readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { RecentCase } from '@shared/api/cases';
import { messageOf } from '@shared/base/errors';
import { sumOf } from '@shared/base/statistics';
import type { Runner } from '../../base/pool/runner';
import { namesIn } from '../../base/stored/leftovers';
import { whileLocked } from '../../base/stored/lock';
import { FromNewerRelease, readStored, writeStored } from '../../base/stored/stored-file';
import {
  isSameEvidence,
  isUntouched,
  nameOfFiles,
  withHashes,
  type EvidenceFile,
} from '../../ingest/files/evidence';
import { fileVersion } from '../../ingest/files/files';
import { CASE_FORMAT, CASE_ID, type SavedCase } from './case-file';
import { CASE_ENDING } from './case-files-among';

const totalBytes = (files: EvidenceFile[]): number => sumOf(files, ({ bytes }) => bytes);

/** The cases in the data folder, one file each. */
export class CaseStore {
  private readonly folder: string;

  constructor(dataFolder: string) {
    this.folder = join(dataFolder, 'cases');
  }

  load(id: string): Promise<SavedCase> {
    return readStored(CASE_FORMAT, this.pathOf(id));
  }

  save(saved: SavedCase): Promise<void> {
    return writeStored(CASE_FORMAT, this.pathOf(saved.id), saved);
  }

  /** Null for a file that is gone or damaged, which the open case may then replace with what it holds. */
  loadToReplace(id: string): Promise<SavedCase | null> {
    return this.load(id).catch((error: unknown) =>
      error instanceof FromNewerRelease ? Promise.reject(error) : null,
    );
  }

  whileLocked<Result>(id: string, use: () => Promise<Result>): Promise<Result> {
    return whileLocked(this.pathOf(id), use);
  }

  update(id: string, change: (saved: SavedCase) => SavedCase): Promise<SavedCase> {
    return this.whileLocked(id, async () => {
      const saved = change(await this.load(id));
      await this.save(saved);
      return saved;
    });
  }

  has(id: string): boolean {
    return existsSync(this.pathOf(id));
  }

  /** Changes whenever the file does. */
  stampOf(id: string): string {
    return this.has(id) ? fileVersion(this.pathOf(id)) : 'missing';
  }

  async remove(id: string): Promise<void> {
    for (const ending of ['', '.lock']) await rm(this.pathOf(id) + ending, { force: true, recursive: true });
  }

  /** Those of these words that occur in a case file. A damaged case thereby holds on to its own uploads, and no others. */
  async namedAmong(words: string[]): Promise<Set<string>> {
    const named = new Set<string>();
    for (const id of await this.ids()) {
      const text = await readFile(this.pathOf(id), 'utf8').catch(() => (this.has(id) ? null : ''));
      for (const word of words) if (text?.includes(word) ?? true) named.add(word);
    }
    return named;
  }

  /** Newest first. Damaged cases are listed too, so that none seems to have vanished. */
  async recent(): Promise<RecentCase[]> {
    const cases: RecentCase[] = [];
    for (const id of await this.ids()) {
      try {
        const { savedAt, files, work, origin } = await this.load(id);
        const notes = work.annotations.length + work.pins.length;
        cases.push({
          id,
          name: work.title || nameOfFiles(files),
          savedAt,
          bytes: totalBytes(files),
          notes,
          origin,
        });
      } catch (error) {
        const savedAt = (await stat(this.pathOf(id))).mtimeMs / 1000;
        cases.push({ id, name: 'Unreadable case', savedAt, bytes: 0, notes: 0, damage: messageOf(error) });
      }
    }
    return cases.sort((a, b) => b.savedAt - a.savedAt);
  }

  /** The readable cases, newest first. */
  async all(): Promise<SavedCase[]> {
    const loaded: (SavedCase | null)[] = [];
    for (const id of await this.ids()) loaded.push(await this.load(id).catch(() => null));
    return loaded.filter((saved) => saved !== null).sort((a, b) => b.savedAt - a.savedAt);
  }

  /** The case of exactly these files, wherever they are now. They are hashed only if the sizes fit one. */
  async findByEvidence(files: EvidenceFile[], runner: Runner): Promise<SavedCase | undefined> {
    const cases = await this.all();
    const alike = cases.filter((saved) => totalBytes(saved.files) === totalBytes(files));
    if (alike.length === 0) return undefined;
    const untouched = alike.flatMap((saved) => saved.files).filter(isUntouched);
    const byVersion = new Map(untouched.map((file) => [file.version, file]));
    const hashed = await withHashes(
      files.map((file) => byVersion.get(file.version) ?? file),
      runner,
    );
    // A case that was closed at once has no hashes yet.
    for (const each of alike) each.files = await withHashes(each.files, runner).catch(() => each.files);
    const saved = alike.find((candidate) => isSameEvidence(candidate.files, hashed));
    // The case's order of files decides the order of simultaneous flows, so it is kept.
    const now = new Map(hashed.flatMap((file) => [[file.sha256, file] as const, [file.path, file] as const]));
    return saved && { ...saved, files: saved.files.map((file) => now.get(file.sha256 || file.path) ?? file) };
  }

  private async ids(): Promise<string[]> {
    const names = await namesIn(this.folder);
    return names
      .filter((name) => name.endsWith(CASE_ENDING))
      .map((name) => name.slice(0, -CASE_ENDING.length))
      .filter((id) => CASE_ID.safeParse(id).success);
  }

  private pathOf(id: string): string {
    return join(this.folder, CASE_ID.parse(id) + CASE_ENDING);
  }
}
