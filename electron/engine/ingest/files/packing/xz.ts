import { ReadableStream } from 'node:stream/web';
import { XzReadableStream } from 'xz-decompress';
import type { Decompress } from './codecs';

export const decompress: Decompress = (packed, write) =>
  new XzReadableStream(ReadableStream.from(packed) as never).pipeTo(new WritableStream({ write }));
