import { dirname } from 'node:path';
import { UserError } from '@shared/base/errors';
import type { Runner } from '../../base/pool/runner';
import {
  describeFile,
  EvidenceLost,
  isUntouched,
  verifyEvidence,
  withHashes,
  type EvidenceFile,
} from '../../ingest/files/evidence';
import type { Basis } from './case-record';

export const filesOf = ({ files, baselines }: Basis): EvidenceFile[] => [...files, ...baselines];

/** The same basis with its traffic and baselines, in that order, replaced by `all`. */
export function withFiles(basis: Basis, all: EvidenceFile[]): Basis {
  const own = (files: EvidenceFile[], from: number): EvidenceFile[] =>
    files.every((file, at) => file === all[from + at]) ? files : all.slice(from, from + files.length);
  const [files, baselines] = [own(basis.files, 0), own(basis.baselines, basis.files.length)];
  return files === basis.files && baselines === basis.baselines ? basis : { ...basis, files, baselines };
}

/** Makes sure, each time that a case's files are read, that they are those which its work is about. */
export class EvidenceCheck {
  private readonly folders: string[] = [];
  private lost?: EvidenceFile;

  constructor(private readonly runner: Runner) {}

  lookIn(folder: string): void {
    this.folders.push(folder);
  }

  /** Files that are new to the case are taken as they are now. Those among `saved` must be what they were. */
  async check(basis: Basis, saved: EvidenceFile[]): Promise<Basis> {
    const stamps = new Set(saved.map(({ path, version }) => `${path} ${version}`));
    const checked: EvidenceFile[] = [];
    this.lost = undefined;
    for (const file of filesOf(basis)) {
      if (stamps.has(`${file.path} ${file.version}`)) checked.push(await this.verify(file));
      else checked.push(isUntouched(file) ? file : describeFile(file.path));
    }
    return withFiles(basis, checked);
  }

  /** Puts another file in the place of the lost one. It must be the same file, unless none is given. */
  async replaceLost(basis: Basis, path?: string): Promise<Basis> {
    const { lost } = this;
    if (!lost) return basis;
    const [file] = await withHashes([describeFile(path ?? lost.path)], this.runner);
    if (path !== undefined && lost.sha256 !== '' && file.sha256 !== lost.sha256)
      throw new UserError(
        `${file.name}: this is not the file that the case was made from. Its SHA-256 differs.`,
      );
    this.lookIn(dirname(file.path));
    return withFiles(
      basis,
      filesOf(basis).map((each) => (each.path === lost.path ? file : each)),
    );
  }

  private async verify(file: EvidenceFile): Promise<EvidenceFile> {
    try {
      return (await verifyEvidence([file], this.folders, this.runner))[0];
    } catch (error) {
      if (error instanceof EvidenceLost) this.lost = file;
      throw error;
    }
  }
}
