import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { RecentCase } from '@shared/api/cases';
import { messageOf } from '@shared/base/errors';
import { sumOf } from '@shared/base/statistics';
import type { Runner } from '../../base/pool/runner';
import { readStored, writeStored } from '../../base/stored/stored-file';
import { isSameEvidence, nameOfFiles, withHashes, type EvidenceFile } from '../../ingest/files/evidence';
import { CASE_FORMAT, CASE_ID, type SavedCase } from './case-file';

export const CASE_ENDING = '.oddflow';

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

  remove(id: string): Promise<void> {
    return rm(this.pathOf(id), { force: true });
  }

  /** Newest first. Damaged cases are listed too, so that none seems to have vanished. */
  async recent(): Promise<RecentCase[]> {
    const cases: RecentCase[] = [];
    for (const id of await this.ids()) {
      try {
        const { savedAt, files, work } = await this.load(id);
        const notes = work.annotations.length + work.pins.length;
        cases.push({ id, name: work.title || nameOfFiles(files), savedAt, bytes: totalBytes(files), notes });
      } catch (error) {
        const savedAt = (await stat(this.pathOf(id))).mtimeMs / 1000;
        cases.push({ id, name: 'Unreadable case', savedAt, bytes: 0, notes: 0, damage: messageOf(error) });
      }
    }
    return cases.sort((a, b) => b.savedAt - a.savedAt);
  }

  /** The readable cases, newest first, and whether that is all of them. */
  async all(): Promise<{ cases: SavedCase[]; complete: boolean }> {
    const loaded: (SavedCase | null)[] = [];
    for (const id of await this.ids()) loaded.push(await this.load(id).catch(() => null));
    const cases = loaded.filter((saved) => saved !== null).sort((a, b) => b.savedAt - a.savedAt);
    return { cases, complete: cases.length === loaded.length };
  }

  /** The case of exactly these files, wherever they are now. They are hashed only if the sizes fit one. */
  async findByEvidence(files: EvidenceFile[], runner: Runner): Promise<SavedCase | undefined> {
    const { cases } = await this.all();
    const alike = cases.filter((saved) => totalBytes(saved.files) === totalBytes(files));
    if (alike.length === 0) return undefined;
    const hashed = await withHashes(files, runner);
    const saved = alike.find((candidate) => isSameEvidence(candidate.files, hashed));
    // The case's order of files decides the order of simultaneous flows, so it is kept.
    const now = new Map(hashed.flatMap((file) => [[file.sha256, file] as const, [file.path, file] as const]));
    return saved && { ...saved, files: saved.files.map((file) => now.get(file.sha256 || file.path) ?? file) };
  }

  private async ids(): Promise<string[]> {
    const names = await readdir(this.folder).catch(() => []);
    return names
      .filter((name) => name.endsWith(CASE_ENDING))
      .map((name) => name.slice(0, -CASE_ENDING.length))
      .filter((id) => CASE_ID.safeParse(id).success);
  }

  private pathOf(id: string): string {
    return join(this.folder, CASE_ID.parse(id) + CASE_ENDING);
  }
}
