import { createReadStream } from 'node:fs';
import { extract } from 'tar-stream';
import type { Archive } from './archive';

export const tar: Archive = {
  name: 'tar',
  async *members(path) {
    const entries = extract();
    const source = createReadStream(path, { highWaterMark: 1 << 20 });
    source.on('error', (error) => entries.destroy(error)).pipe(entries as unknown as NodeJS.WritableStream);
    try {
      for await (const entry of entries) {
        yield {
          path: entry.header.name,
          isFile: entry.header.type === 'file' || entry.header.type === 'contiguous-file',
          async read(write) {
            for await (const chunk of entry) write(chunk as Buffer);
          },
        };
        entry.resume();
      }
    } finally {
      source.destroy();
    }
  },
};
