import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { messageOf, UserError } from '@shared/base/errors';

export const tasks = {
  /** The SHA-256 of so many bytes of each file, in hex. */
  async hash(files: { path: string; bytes: number }[]): Promise<string[]> {
    const digests: string[] = [];
    for (const { path, bytes } of files) {
      const hash = createHash('sha256');
      try {
        const chunks = bytes > 0 ? createReadStream(path, { end: bytes - 1, highWaterMark: 1 << 20 }) : [];
        for await (const chunk of chunks) hash.update(chunk);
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
