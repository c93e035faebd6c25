import { statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { UserError } from '@shared/base/errors';
import { plural } from '@shared/base/units';
import type { Runner } from '../../base/pool/runner';
import { fileVersion } from './files';

/** A file that a case rests on. Its hash names it; the path is only where it was last seen. */
export interface EvidenceFile {
  name: string;
  path: string;
  bytes: number;
  /** Empty until it is computed, which waits for the first analysis. */
  sha256: string;
  /** `fileVersion` when it was last seen to have these bytes. While that holds, it need not be hashed again. */
  version?: string;
}

export class EvidenceLost extends UserError {
  constructor(
    readonly kind: 'moved' | 'changed',
    readonly file: EvidenceFile,
  ) {
    super(
      kind === 'moved'
        ? `${file.name}: the file is no longer where this case last saw it.`
        : `${file.name}: the file has changed since this case was saved.`,
    );
  }
}

const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;

export function describeFile(path: string): EvidenceFile {
  return { name: basename(path), path: resolve(path), bytes: sizeOf(path) ?? 0, sha256: '' };
}

/** Also through links and other spellings of a path. */
export function isSameFile(one: string, other: string): boolean {
  const [a, b] = [one, other].map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }));
  return !!a?.isFile() && a.dev === b?.dev && a.ino === b.ino;
}

export function nameOfFiles(files: { name: string }[]): string {
  return files.length > 1
    ? `${files[0].name} and ${plural(files.length - 1, 'other file')}`
    : (files[0]?.name ?? '');
}

/** Hashes of this process, so that a file is read for one only once while it stays untouched. */
const digests = new Map<string, string>();

export async function withHashes(files: EvidenceFile[], runner: Runner): Promise<EvidenceFile[]> {
  const versions = files.map(({ path }) => fileVersion(path));
  const unknown = [...files.keys()].filter((at) => !digests.has(versions[at]));
  if (unknown.length > 0) {
    const hashes = await runner.run(
      'files',
      'hash',
      unknown.map((at) => files[at].path),
    );
    unknown.forEach((at, place) => digests.set(versions[at], hashes[place]));
  }
  return files.map((file, at) => ({ ...file, sha256: digests.get(versions[at]) ?? '' }));
}

/** Finds each file where it was last seen or by name in one of `folders`, and makes sure that it is the same. */
export async function verifyEvidence(
  files: EvidenceFile[],
  folders: string[],
  runner: Runner,
): Promise<EvidenceFile[]> {
  const found = files.map((file) => {
    const places = [file.path, ...folders.map((folder) => join(folder, basename(file.name)))];
    const path = places.find((place) => sizeOf(place) === file.bytes);
    if (path === undefined)
      throw new EvidenceLost(sizeOf(file.path) === undefined ? 'moved' : 'changed', file);
    return { ...file, path };
  });
  const hashed = await withHashes(found, runner);
  const changed = files.find(({ sha256 }, at) => sha256 !== '' && sha256 !== hashed[at].sha256);
  if (changed) throw new EvidenceLost('changed', changed);
  return hashed;
}

/** Whether `files`, which are hashed, are those that a case names, in any order. */
export function isSameEvidence(named: EvidenceFile[], files: EvidenceFile[]): boolean {
  const known = new Set(files.flatMap(({ sha256, path }) => [sha256, path]));
  return named.length === files.length && named.every(({ sha256, path }) => known.has(sha256 || path));
}
