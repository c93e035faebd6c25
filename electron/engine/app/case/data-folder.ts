import { mkdir, mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { CaseStore } from './case-store';

const OWNER_ONLY = 0o700;
const DAY_MS = 86_400_000;

async function newFolder(parent: string, prefix: string): Promise<string> {
  await mkdir(parent, { recursive: true, mode: OWNER_ONLY });
  return mkdtemp(join(parent, prefix));
}

/** For unpacked copies and exports. It carries the process id, so that what a crash leaves can be told from what is in use. */
export function newScratchFolder(dataFolder: string): Promise<string> {
  return newFolder(join(dataFolder, 'scratch'), `${process.pid}-`);
}

export function newUploadFolder(dataFolder: string): Promise<string> {
  return newFolder(join(dataFolder, 'uploads'), 'upload-');
}

export function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export async function sweepScratch(dataFolder: string): Promise<void> {
  const parent = join(dataFolder, 'scratch');
  for (const name of await readdir(parent).catch(() => [])) {
    if (!isRunning(Number.parseInt(name))) await removeFolder(join(parent, name));
  }
}

/** Removes uploads that no case names: those of `released` at once, others after a day, as they may be on their way to one. */
export async function sweepUploads(
  dataFolder: string,
  store: CaseStore,
  released: string[] = [],
): Promise<void> {
  const parent = join(dataFolder, 'uploads');
  const names = await readdir(parent).catch(() => []);
  if (names.length === 0) return;
  const { cases, complete } = await store.all();
  if (!complete) return;
  const used = new Set(
    cases.flatMap(({ files, baselines }) => [...files, ...baselines].map(({ path }) => dirname(path))),
  );
  const freed = new Set(released.map((path) => dirname(path)));
  for (const folder of names.map((name) => join(parent, name))) {
    if (used.has(folder)) continue;
    if (freed.has(folder) || Date.now() - (await stat(folder)).mtimeMs > DAY_MS) await removeFolder(folder);
  }
}
