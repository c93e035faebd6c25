import { createHash, randomBytes } from 'node:crypto';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { copyFile, link, mkdir, stat, statfs, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { sumOf } from '@shared/base/statistics';
import { bundledFile } from '../../base/bundle';
import type { Runner } from '../../base/pool/runner';
import { openColumnFile, writeColumnFile, type OpenColumnFile } from '../../base/stored/column-file';
import { namesIn, removeFolder } from '../../base/stored/leftovers';
import { patientRename } from '../../base/stored/patient-rename';
import { sweepUnfinished } from '../../base/stored/replace-file';
import { withHashes, type EvidenceFile } from '../../ingest/files/evidence';
import { hasPasswords } from '../../ingest/files/passwords';
import type { Products } from './pipeline';

/** Of all kept results together. Those used longest ago go first. */
const MOST_BYTES = 8 * 2 ** 30;
/** They never take more than this share of the free space, which the analyst's own work needs more. */
const MOST_OF_FREE = 0.25;
const RESULTS = 'results';

/** All that decides the results. */
export interface Grounds {
  /** Traffic and baselines, in order. */
  files: EvidenceFile[];
  /** Plain JSON. */
  choices: unknown;
}

interface Contents {
  products: Products;
  files: EvidenceFile[];
  /** When each file of the entry was last written, by its name. Any other time means that it was touched. */
  seals: Record<string, number>;
  /** The name of each unpacked copy, by where it lay. */
  unpacked: Record<string, string>;
}

export interface Restoring {
  runner: Runner;
  scratchFolder: string;
  /** Columns are read when first needed, so damage that left no other trace shows only then. */
  onDamage?: () => void;
}

export interface Restored extends Pick<OpenColumnFile, 'close'> {
  entry: string;
  products: Products;
  /** With their hashes. */
  files: EvidenceFile[];
}

const digestOf = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 24);

/** An entry's name holds what it can be found by: sizes, as a hint, then either content or untouched files. */
function keysOf({ files, choices }: Grounds): { sizes: string; content: string; untouched: string } {
  // The build's hash covers every detector's version, and any change of code that forgot to raise one.
  const rest = [readFileSync(bundledFile('build-id'), 'utf8'), process.versions.node, choices];
  return {
    sizes: digestOf(
      rest,
      files.map(({ name, bytes }) => [name, bytes]),
    ),
    content: digestOf(files.map(({ sha256 }) => sha256)),
    untouched: digestOf(files.map(({ version }) => version)),
  };
}

/** Of results that belong to no case. */
export const ownerOfFiles = (files: EvidenceFile[]): string =>
  digestOf(files.map(({ sha256 }) => sha256).sort());

/**
 * The columns and results of earlier analyses, one entry for each case. They can always be made again, so whatever
 * goes wrong with them is passed over in silence.
 */
export class KeptResults {
  private readonly folder: string;

  constructor(
    dataFolder: string,
    private readonly mostBytes = MOST_BYTES,
  ) {
    this.folder = join(dataFolder, 'results');
  }

  /** Files are hashed only if they were touched since, and their names and sizes fit an entry. */
  async restore(
    grounds: Grounds,
    { runner, scratchFolder, onDamage }: Restoring,
  ): Promise<Restored | undefined> {
    const { sizes, untouched } = keysOf(grounds);
    const alike = (await namesIn(this.folder)).filter((name) => name.startsWith(sizes));
    let name = alike.find((each) => each.includes(untouched));
    if (!name && alike.length > 0) {
      const { content } = keysOf({ ...grounds, files: await withHashes(grounds.files, runner) });
      name = alike.find((each) => each.split('.')[1] === content);
    }
    if (!name) return undefined;
    const entry = join(this.folder, name);
    const discard = (): void => rmSync(entry, { recursive: true, force: true });
    let file: OpenColumnFile | undefined;
    try {
      file = openColumnFile(join(entry, RESULTS), () => (discard(), onDamage?.()));
      return {
        entry,
        close: file.close,
        ...(await takeOver(entry, file.value as Contents, grounds.files, scratchFolder)),
      };
    } catch {
      file?.close();
      await removeFolder(entry).catch(() => {});
      return undefined;
    }
  }

  /** Takes the place of the owner's earlier entry, and gives its path if it could be written. The files must have their hashes. */
  async keep(owner: string, grounds: Grounds, products: Products): Promise<string | undefined> {
    const draft = join(this.folder, `.oddflow-${process.pid}-${randomBytes(6).toString('hex')}.part`);
    try {
      await this.removeOf(owner);
      await mkdir(draft, { recursive: true, mode: 0o700 });
      const { bavail, bsize } = await statfs(draft);
      await fill(
        draft,
        { products, files: grounds.files },
        Math.min(this.mostBytes, MOST_OF_FREE * bavail * bsize),
      );
      const { sizes, content, untouched } = keysOf(grounds);
      const entry = join(this.folder, [sizes, content, untouched, owner].join('.'));
      await patientRename(draft, entry);
      await this.trim();
      return entry;
    } catch {
      await removeFolder(draft).catch(() => {});
      return undefined;
    }
  }

  async removeOf(...owners: string[]): Promise<void> {
    await sweepUnfinished(this.folder);
    for (const name of await namesIn(this.folder))
      if (owners.includes(name.split('.')[3])) await removeFolder(join(this.folder, name));
  }

  removeAll(): Promise<void> {
    return removeFolder(this.folder).catch(() => {});
  }

  private async trim(): Promise<void> {
    const entries: { path: string; bytes: number; usedAt: number }[] = [];
    for (const name of (await namesIn(this.folder)).filter((each) => !each.startsWith('.'))) {
      const path = join(this.folder, name);
      const bytes = sumOf(await namesIn(path), (file) => statSync(join(path, file)).size);
      entries.push({ path, bytes, usedAt: (await stat(path)).mtimeMs });
    }
    let total = 0;
    for (const { path, bytes } of entries.sort((a, b) => b.usedAt - a.usedAt))
      if ((total += bytes) > this.mostBytes) await removeFolder(path);
  }
}

async function fill(
  entry: string,
  contents: Omit<Contents, 'seals' | 'unpacked'>,
  room: number,
): Promise<void> {
  // Whole even seconds in the past, which every file system can hold and no later write can give.
  const seal = 2 * Math.floor(Date.now() / 2000) - 2;
  const seals: Contents['seals'] = { [RESULTS]: 1000 * seal };
  const unpacked: Contents['unpacked'] = {};
  // Packets and previews come from a file's plain bytes, and unpacking again would take as long as reading.
  for (const [at, { path, plainPath }] of (contents.products.traffic?.files ?? []).entries()) {
    if (plainPath === path || unpacked[plainPath]) continue;
    if (hasPasswords()) throw new Error('It may come from an encrypted archive.');
    if ((room -= (await stat(plainPath)).size) < 0) throw new RangeError('There is no room for it.');
    const name = (unpacked[plainPath] = `unpacked-${at}`);
    await link(plainPath, join(entry, name)).catch(() => copyFile(plainPath, join(entry, name)));
    seals[name] = (await stat(join(entry, name))).mtimeMs;
  }
  await writeColumnFile(join(entry, RESULTS), { ...contents, seals, unpacked } satisfies Contents, room);
  await utimes(join(entry, RESULTS), seal, seal);
}

/** Checks the entry's seals, and points its traffic at the files where they lie now. */
async function takeOver(
  entry: string,
  { products, files, seals, unpacked }: Contents,
  now: EvidenceFile[],
  scratchFolder: string,
): Promise<Pick<Restored, 'products' | 'files'>> {
  for (const [name, seal] of Object.entries(seals))
    if ((await stat(join(entry, name))).mtimeMs !== seal) throw new Error('The entry was touched.');
  const moved = new Map(files.map(({ path }, at) => [path, now[at].path]));
  for (const [plainPath, name] of Object.entries(unpacked)) {
    // With a link of its own, the case keeps its packets if the entry is dropped meanwhile.
    const [kept, own] = [join(entry, name), join(scratchFolder, `kept-${randomBytes(6).toString('hex')}`)];
    moved.set(
      plainPath,
      await link(kept, own).then(
        () => own,
        () => kept,
      ),
    );
  }
  for (const file of products.traffic?.files ?? []) {
    file.plainPath = moved.get(file.plainPath) ?? file.plainPath;
    file.path = moved.get(file.path) ?? file.path;
  }
  await utimes(entry, new Date(), new Date()).catch(() => {});
  return { products, files: now.map((file, at) => ({ ...file, sha256: files[at].sha256 })) };
}
