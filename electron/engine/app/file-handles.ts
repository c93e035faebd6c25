import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { UserError } from '@shared/base/errors';
import type { FileHandle } from '@shared/base/handles';

/** Stands between the window and the file system: only a path that was issued a handle can be named. */
export class FileHandles {
  private readonly paths = new Map<string, string>();

  issue(path: string): FileHandle {
    const handle = randomUUID();
    this.paths.set(handle, path);
    return { handle, name: basename(path) };
  }

  pathOf({ handle }: Pick<FileHandle, 'handle'>): string {
    const path = this.paths.get(handle);
    if (path === undefined) throw new UserError('That file is no longer open. Choose it again.');
    return path;
  }
}
