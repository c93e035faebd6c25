import { ZSTDDecoder } from 'zstddec/stream';
import { CutShort, type Decompress } from './codecs';

/** The library answers damage with empty chunks without end. Sound data gives one for each empty frame. */
const MAX_EMPTY_CHUNKS = 100_000;

export const decompress: Decompress = async (packed, write) => {
  const decoder = new ZSTDDecoder();
  await decoder.init();
  let [empty, atEnd] = [0, false];
  function* input(): Generator<Buffer> {
    yield* packed;
    atEnd = true;
  }
  try {
    for (const chunk of decoder.decodeStreaming(input())) {
      empty = chunk.length > 0 ? 0 : empty + 1;
      if (empty > MAX_EMPTY_CHUNKS) throw new Error('no progress');
      if (empty === 0) write(chunk);
    }
  } catch (error) {
    throw atEnd ? new CutShort() : error;
  }
};
