import { statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { UserError } from '@shared/base/errors';
import { plural } from '@shared/base/units';
import type { Runner } from '../../base/pool/runner';
import type { Traffic } from '../../traffic/traffic';
import { fileVersion, listFiles } from './files';

/** A file that a case rests on. Its hash names it; the path is only where it was last seen. */
export interface EvidenceFile {
  name: string;
  path: string;
  /** As many as were analysed. A capture that is still being written has more by now. */
  bytes: number;
  /** Of those bytes. Empty until it is computed, which waits for the first analysis. */
  sha256: string;
  /** `fileVersion` when it was last seen to have these bytes. While that holds, it need not be hashed again. */
  version?: string;
}

const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;

export class EvidenceLost extends UserError {
  readonly kind: 'moved' | 'changed';

  constructor(readonly file: EvidenceFile) {
    const size = sizeOf(file.path);
    super(
      size === undefined
        ? `${file.name}: the file is no longer where this case last saw it.`
        : `${file.name}: the file has ${size > file.bytes ? 'grown or changed' : 'changed'} since this case read it.`,
    );
    this.kind = size === undefined ? 'moved' : 'changed';
  }
}

export function describeFile(given: string): EvidenceFile {
  const path = resolve(given);
  return { name: basename(path), path, version: fileVersion(path), bytes: sizeOf(path) ?? 0, sha256: '' };
}

/** The files among `paths` and within their folders. */
export function describeFiles(paths: string[]): EvidenceFile[] {
  return paths.length === 0 ? [] : listFiles(paths).map(({ path }) => describeFile(path));
}

export const pathsOf = (files: EvidenceFile[]): string[] => files.map(({ path }) => path);

export const isUntouched = ({ path, version, bytes }: EvidenceFile): boolean =>
  version === fileVersion(path) && bytes === sizeOf(path);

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

/** A capture may have grown between being chosen and being read. */
export function asRead(files: EvidenceFile[], traffic: Traffic): EvidenceFile[] {
  const read = new Map(
    traffic.files.filter((file) => file.plainPath === file.path).map(({ path, bytes }) => [path, bytes]),
  );
  return files.map((file) => {
    const bytes = read.get(file.path) ?? file.bytes;
    return bytes > file.bytes ? { ...describeFile(file.path), bytes } : file;
  });
}

/** Hashes of this process, so that a file is read for one only once while it stays untouched. */
const digests = new Map<string, string>();
const digestKey = ({ version, bytes }: EvidenceFile): string => `${version} ${bytes}`;

/** Fills in the hashes that are missing, and never replaces one. Refuses a file that was rewritten since it was described. */
export async function withHashes(files: EvidenceFile[], runner: Runner): Promise<EvidenceFile[]> {
  const unknown = files.filter((file) => !file.sha256 && !digests.has(digestKey(file)));
  const checkKept = (file: EvidenceFile): void => {
    // What is appended to a capture changes nothing that was read of it.
    if (!isUntouched(file) && (sizeOf(file.path) ?? -1) <= file.bytes) throw new EvidenceLost(file);
  };
  unknown.forEach(checkKept);
  const hashes = unknown.length > 0 ? await runner.run('files', 'hash', unknown) : [];
  unknown.forEach(checkKept);
  unknown.forEach((file, at) => digests.set(digestKey(file), hashes[at]));
  return files.map((file) => (file.sha256 ? file : { ...file, sha256: digests.get(digestKey(file)) ?? '' }));
}

/** The file where it was last seen, or else the first of `places` that has its content. */
export async function findEvidence(
  file: EvidenceFile,
  places: string[],
  runner: Runner,
): Promise<EvidenceFile | undefined> {
  if (isUntouched(file)) return file;
  for (const path of [file.path, ...places].filter((place) => sizeOf(place) === file.bytes)) {
    const [found] = await withHashes([describeFile(path)], runner);
    // Without a hash, all that can be told is whether the very file was written to.
    const isIt = file.sha256 ? found.sha256 === file.sha256 : !file.version || path !== file.path;
    if (isIt) return found;
  }
  return undefined;
}

/** Finds each file where it was last seen or by name in one of `folders`, and makes sure that it is the same. */
export async function verifyEvidence(
  files: EvidenceFile[],
  folders: string[],
  runner: Runner,
): Promise<EvidenceFile[]> {
  const verified: EvidenceFile[] = [];
  for (const file of files) {
    const found = await findEvidence(
      file,
      folders.map((folder) => join(folder, basename(file.name))),
      runner,
    );
    if (!found) throw new EvidenceLost(file);
    verified.push(found);
  }
  return verified;
}

/** Whether `files` are those that a case names, in any order. */
export function isSameEvidence(named: EvidenceFile[], files: EvidenceFile[]): boolean {
  const known = new Set(files.flatMap(({ sha256, path }) => [sha256, path]));
  return named.length === files.length && named.every(({ sha256, path }) => known.has(sha256 || path));
}
