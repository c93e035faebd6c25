import { closeSync, fstatSync, openSync, readdirSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { messageOf, UserError } from '@shared/base/errors';
import { MAX_FILES } from './limits';
import type { InputFile } from './source';

/** How much of a file its source is shown in order to recognise it. */
export const HEAD_BYTES = 1 << 16;

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file; it may have been moved or deleted',
  ENOTDIR: 'no such file',
  EACCES: 'no permission to read it',
  EPERM: 'no permission to read it',
  EIO: 'the disk failed while it was being read',
  ENOSPC: 'no room on the disk for its unpacked copy',
  EDQUOT: 'no room within the disk quota for its unpacked copy',
};

/** A failure of the file system as one line that names the file. Any other error stays as it is. */
export function fileFault(name: string, error: unknown): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  return code && syscall ? new UserError(`${name}: ${CAUSES[code] ?? messageOf(error)}`) : error;
}

export function readHead(path: string, name: string): { head: Buffer; size: number } {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    const { size } = fstatSync(descriptor);
    const head = Buffer.allocUnsafe(Math.min(size, HEAD_BYTES));
    return { head: head.subarray(0, readSync(descriptor, head, 0, head.length, 0)), size };
  } catch (error) {
    throw fileFault(name, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The files among `paths` and within their folders, each once. Folders are read by name, without hidden files. */
export function listFiles(paths: string[]): InputFile[] {
  const files: InputFile[] = [];
  const seen = new Set<string>();
  const visit = (path: string, inFolder: boolean): void => {
    const name = basename(path);
    const status = statSync(path, { throwIfNoEntry: !inFolder });
    if (!status?.isFile() && !status?.isDirectory()) {
      if (inFolder) return;
      throw new UserError(`${name}: not a regular file; save it to disk first`);
    }
    const real = realpathSync.native(path);
    if (seen.has(real)) return;
    seen.add(real);
    if (status.isFile()) files.push({ name, path, plainPath: path, bytes: status.size, inFolder });
    else
      for (const entry of readdirSync(path).sort())
        if (!entry.startsWith('.')) visit(join(path, entry), true);
    if (files.length > MAX_FILES) throw new UserError(`${name}: a case holds at most 65,535 files`);
  };
  for (const path of paths.map((given) => resolve(given))) {
    try {
      visit(path, false);
    } catch (error) {
      throw fileFault(basename((error as NodeJS.ErrnoException).path ?? path), error);
    }
  }
  if (files.length === 0)
    throw new UserError(`${basename(resolve(paths[0] ?? ''))}: the folder holds no files`);
  return toldApart(files);
}

/** Notes and filters know a file by its name, so namesakes take as many of their folders as it needs. */
function toldApart(files: InputFile[]): InputFile[] {
  for (let depth = 2; ; depth++) {
    const uses = new Map<string, number>();
    for (const { name } of files) uses.set(name, (uses.get(name) ?? 0) + 1);
    if (uses.size === files.length) return files;
    for (const file of files)
      if (uses.get(file.name) !== 1) file.name = file.path.split(sep).slice(-depth).join('/');
  }
}

/** A text that changes whenever the file does. */
export function fileVersion(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return JSON.stringify([path, stats?.ino, stats?.size, stats?.mtimeMs, stats?.ctimeMs]);
}
