import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { messageOf, UserError } from '@shared/base/errors';

export const tasks = {
  /** The SHA-256 of each file, in hex. */
  async hash(paths: string[]): Promise<string[]> {
    const digests: string[] = [];
    for (const path of paths) {
      const hash = createHash('sha256');
      try {
        for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk);
      } catch (error) {
        throw new UserError(`${basename(path)}: ${messageOf(error)}`);
      }
      digests.push(hash.digest('hex'));
    }
    return digests;
  },
};

declare module '../pool/runner' {
  interface TaskModules {
    files: typeof tasks;
  }
}
