import unbzip2Stream from 'unbzip2-stream';
import type { Decompress } from './codecs';

export const decompress: Decompress = (packed, write) =>
  new Promise((resolve, reject) => {
    let failed = false;
    const stream = unbzip2Stream();
    stream.on('data', write).on('end', resolve);
    stream.on('error', (error: Error) => ((failed = true), reject(error)));
    for (const chunk of packed) {
      stream.write(chunk);
      if (failed) return;
    }
    stream.end();
  });
