import { ReadableStream } from 'node:stream/web';
import { XzReadableStream } from 'xz-decompress';
import { DataFault, type Decompress } from './codecs';

/** XZ Embedded's XZ_OPTIONS_ERROR. */
const UNSUPPORTED_OPTION = /error code 6$/;

export const decompress: Decompress = (packed, write) =>
  new XzReadableStream(ReadableStream.from(packed) as never)
    .pipeTo(new WritableStream({ write }))
    .catch((error: Error) => {
      if (!UNSUPPORTED_OPTION.test(error.message)) throw error;
      throw new DataFault(
        'written with a SHA-256 check or a filter, which is not read; unpack it with xz first',
      );
    });
