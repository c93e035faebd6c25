import { XzReadableStream } from 'xz-decompress';
import { CutShort, type Decompress } from './codecs';

/** Streams start at multiples of four, so no chunk's end splits these bytes. */
const STREAM_START = Buffer.from('fd377a58', 'hex');

/** The chunks, cut wherever another stream may start. */
function* pieces(packed: Iterable<Buffer>): Generator<Buffer> {
  for (const chunk of packed) {
    for (let at = 0, end; at < chunk.length; at = end) {
      end = chunk.indexOf(STREAM_START, at + 1);
      if (end < 0) end = chunk.length;
      yield chunk.subarray(at, end);
    }
  }
}

/** The library stops after one stream, and joined files have several. */
export const decompress: Decompress = async (packed, write) => {
  const rest = pieces(packed);
  for (let first = rest.next(); !first.done; first = rest.next()) {
    const start = first.value;
    if (!start.subarray(0, 4).equals(STREAM_START)) continue;
    const input = new ReadableStream<Uint8Array>(
      {
        start: (controller) => controller.enqueue(start),
        pull(controller) {
          const next = rest.next();
          if (next.done) throw new CutShort();
          controller.enqueue(next.value);
        },
      },
      { highWaterMark: 0 },
    );
    await new XzReadableStream(input).pipeTo(new WritableStream({ write }));
  }
};
