import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isRunning, namesIn, removeFolder, sweepLeftovers } from '../../base/stored/leftovers';
import { sweepUnfinished } from '../../base/stored/replace-file';
import type { CaseStore } from './case-store';

const OWNER_ONLY = 0o700;

/** It carries the process id, so that what a crash leaves can be told from what is in use. */
async function newFolder(parent: string): Promise<string> {
  await mkdir(parent, { recursive: true, mode: OWNER_ONLY });
  return mkdtemp(join(parent, `${process.pid}-`));
}

/** For unpacked copies and exports. */
export function newScratchFolder(dataFolder: string): Promise<string> {
  return newFolder(join(dataFolder, 'scratch'));
}

/** Removes what a killed process left: its scratch folders, and files that it was writing. */
export async function sweepDataFolder(dataFolder: string): Promise<void> {
  await sweepLeftovers(join(dataFolder, 'scratch'), /^(\d+)-/);
  for (const folder of ['', 'cases', 'results', 'regions'].map((name) => join(dataFolder, name))) {
    await sweepUnfinished(folder);
    // As the first release named them.
    for (const name of await namesIn(folder))
      if (/^([\da-f-]{36}\.oddflow|(rules|suppressions|mappings)\.json)\.\d+$/.test(name))
        await rm(join(folder, name), { force: true });
  }
}

/** The copies of files that were chosen in a browser, a folder each. One stays only as long as something needs it. */
export class Uploads {
  private readonly parent: string;
  /** Those of this process that nothing has taken up yet. More files of the same choice may still be arriving. */
  private readonly waiting = new Set<string>();

  constructor(
    dataFolder: string,
    private readonly cases: CaseStore,
    /** The paths that the open case has in use, saved or not. */
    private readonly inUse: () => string[],
  ) {
    this.parent = join(dataFolder, 'uploads');
  }

  async newPath(name: string): Promise<string> {
    const folder = await newFolder(this.parent);
    this.waiting.add(basename(folder));
    return join(folder, basename(name).replace(/^\.*$|[\\:\0]/g, '_'));
  }

  /** To be called once it is clear that whatever needs this file has it in use. */
  taken(path: string): void {
    this.waiting.delete(basename(dirname(path)));
  }

  /** Removes those of these files that are uploads which nothing needs. */
  release(paths: string[]): Promise<void> {
    return this.removeUnneeded(
      paths
        .map(dirname)
        .filter((folder) => dirname(folder) === this.parent)
        .map((folder) => basename(folder)),
    );
  }

  /** Removes every upload that nothing needs, except what another running Oddflow may be about to use. */
  async sweep(waitingToo = false): Promise<void> {
    const isFree = (name: string): boolean => {
      const owner = Number.parseInt(name);
      return owner === process.pid ? waitingToo || !this.waiting.has(name) : !isRunning(owner);
    };
    await this.removeUnneeded((await namesIn(this.parent)).filter(isFree));
  }

  private async removeUnneeded(names: string[]): Promise<void> {
    if (names.length === 0) return;
    const saved = await this.cases.namedAmong(names);
    const open = new Set(this.inUse().map((path) => basename(dirname(path))));
    for (const name of names)
      if (!saved.has(name) && !open.has(name)) await removeFolder(join(this.parent, name));
  }
}
