/** Case files that come from outside the data folder. The file itself is left alone, and work goes on in a copy. */
import { createHash, randomUUID } from 'node:crypto';
import { basename, dirname } from 'node:path';
import { sumOf } from '@shared/base/statistics';
import { annotationOf, NO_CASEWORK, type Casework } from '@shared/case/casework';
import { applyEdit } from '@shared/case/merge';
import type { Runner } from '../../base/pool/runner';
import { readStored } from '../../base/stored/stored-file';
import {
  describeFiles,
  findEvidence,
  isSameEvidence,
  pathsOf,
  type EvidenceFile,
} from '../../ingest/files/evidence';
import { CASE_FORMAT, type SavedCase } from './case-file';
import type { CaseStore } from './case-store';

export interface HandedOver {
  saved: SavedCase;
  name: string;
  /** Where its files may lie. */
  folder: string;
  /** The other files that were chosen, and are no part of it. */
  leftOut: EvidenceFile[];
}

const bytesOf = (files: EvidenceFile[]): number => sumOf(files, ({ bytes }) => bytes);

/** What a stamp says holds only on the machine that took it. */
const unstamped = (file: EvidenceFile): EvidenceFile => ({ ...file, version: undefined });

export function forHandingOver(saved: SavedCase): SavedCase {
  const { files, baselines, truth } = saved;
  return {
    ...saved,
    files: files.map(unstamped),
    baselines: baselines.map(unstamped),
    truth: truth && unstamped(truth),
  };
}

/** Tells one saved copy from another, wherever its files lie. */
export function digestOfCopy({ id, savedAt, work }: SavedCase): string {
  const content = [
    id,
    savedAt,
    work.title,
    work.summary,
    work.annotations.map(({ note, verdict }) => [note, verdict]),
  ];
  return createHash('sha256').update(JSON.stringify(content)).digest('hex');
}

/**
 * The case that is meant, if `casePaths` are among the chosen `paths`: the newest that accounts for most of the other
 * files, pointed at those. A case of one capture among many does not keep their folder from opening.
 */
export async function chosenCase(
  paths: string[],
  casePaths: string[],
  runner: Runner,
): Promise<HandedOver | undefined> {
  const others = describeFiles(paths).filter(({ path }) => !casePaths.includes(path));
  const isNamed = (path: string): boolean =>
    others.length === 0 || paths.some((given) => basename(given) === basename(path));
  const cases: { saved: SavedCase; path: string }[] = [];
  for (const path of casePaths) {
    const reading = readStored(CASE_FORMAT, path);
    const saved = await (isNamed(path) ? reading : reading.catch(() => undefined));
    if (saved) cases.push({ saved: forHandingOver(saved), path });
  }
  for (const { saved, path } of cases.sort((a, b) => b.saved.savedAt - a.saved.savedAt)) {
    const located = async (files: EvidenceFile[]): Promise<EvidenceFile[]> => {
      const found: EvidenceFile[] = [];
      for (const file of files) {
        // Those that were chosen come before the place where the sender had the file.
        const among = await findEvidence({ ...file, path: '' }, pathsOf(others), runner);
        found.push(among ?? file);
      }
      return found;
    };
    const [files, baselines] = [await located(saved.files), await located(saved.baselines)];
    const [truth] = await located(saved.truth ? [saved.truth] : []);
    const used = [...pathsOf([...files, ...baselines]), truth?.path];
    const leftOut = others.filter((file) => !used.includes(file.path));
    if (isNamed(path) || 2 * bytesOf(leftOut) < bytesOf(others))
      return {
        saved: { ...saved, files, baselines, truth },
        name: basename(path),
        folder: dirname(path),
        leftOut,
      };
  }
  return undefined;
}

/** All of both. Where the verdicts differ, ours stands and theirs goes into the note. */
function unite(ours: Casework, theirs: Casework, name: string): Casework {
  const annotations = theirs.annotations.map((note) => {
    const own = annotationOf(ours, note.kind, note.key)?.verdict;
    if (!own || !note.verdict || own === note.verdict) return note;
    return { ...note, note: `${note.note}\n(Judged ${note.verdict} in ${name}.)`.trim() };
  });
  return applyEdit({ ...theirs, annotations }, { before: NO_CASEWORK, after: ours });
}

/**
 * The case in which work on this file goes on. A file that was opened before leads to the same case again, and a later
 * copy of a case that is here adds its work to that.
 */
export async function takeOver(
  store: CaseStore,
  { saved, name }: HandedOver,
): Promise<{ saved: SavedCase; isMerged: boolean }> {
  const digest = digestOfCopy(saved);
  const kin = (await store.all()).filter((own) => own.id === saved.id || own.copies.includes(digest));
  const seen = kin.find(({ copies }) => copies.includes(digest));
  const own = seen ?? kin.find(({ files }) => isSameEvidence(files, saved.files));
  if (!own) {
    const id = store.has(saved.id) ? randomUUID() : saved.id;
    return { saved: { ...saved, id, origin: name, copies: [...saved.copies, digest] }, isMerged: false };
  }
  const found = [...saved.files, ...saved.baselines].filter(({ version }) => version);
  const located = (files: EvidenceFile[]): EvidenceFile[] =>
    files.map((file) => found.find(({ sha256 }) => sha256 === file.sha256) ?? file);
  const current =
    seen ??
    (await store.update(own.id, (latest) => ({
      ...latest,
      work: unite(latest.work, saved.work, name),
      identities: { ...saved.identities, ...latest.identities },
      copies: [...latest.copies, digest],
    })));
  return {
    saved: { ...current, files: located(current.files), baselines: located(current.baselines) },
    isMerged: !seen,
  };
}
