import { setImmediate } from 'node:timers/promises';
import { STREAM_LIMIT, type StreamChoice, type StreamHits, type StreamPart } from '@shared/api/streams';
import { firstPassing } from '../../base/columns/order';
import type { FlowStream, Turn } from './flow-stream';
import { unpackHttp } from './unpack-http';

/** Even, and whole lines of a hex dump. */
const PAGE_BYTES = 1 << 16;
const PAGE_TURNS = 500;
const SEARCH_BYTES = 1 << 22;
const MAX_HITS = 10_000;

const bufferOf = ({ buffer, byteOffset, length }: Uint8Array): Buffer =>
  Buffer.from(buffer, byteOffset, length);

/** The chosen sides of a stream end to end, in pages. Places count its bytes from 0. */
export class StreamReading {
  readonly turns: (Omit<Turn, 'bytes'> & { at: number; bytes: Buffer })[] = [];
  readonly pageStarts = [0];
  length = 0;

  constructor(stream: FlowStream, side: StreamChoice['side'], unpacks: boolean) {
    let turnsOnPage = 0;
    for (const turn of stream.turns) {
      if (side !== 'both' && turn.fromResponder !== (side === 'responder')) continue;
      const at = this.length;
      const bytes = unpacks ? unpackHttp(bufferOf(turn.bytes), STREAM_LIMIT - at) : bufferOf(turn.bytes);
      this.turns.push({ ...turn, at, bytes });
      this.length += bytes.length;
      const isFull =
        ++turnsOnPage > PAGE_TURNS || at - this.pageStarts[this.pageStarts.length - 1] >= PAGE_BYTES;
      const pages = this.pageStarts.length;
      if (isFull) this.pageStarts.push(at);
      for (let next = at + PAGE_BYTES; next < this.length; next += PAGE_BYTES) this.pageStarts.push(next);
      if (this.pageStarts.length > pages) turnsOnPage = 1;
    }
  }

  page(number: number): StreamPart[] {
    const { turns, pageStarts } = this;
    const [from, to = this.length] = pageStarts.slice(number, number + 2);
    const first = firstPassing(
      0,
      turns.length,
      (place) => turns[place].at + turns[place].bytes.length > from,
    );
    const end = firstPassing(first, turns.length, (place) => turns[place].at >= to);
    return turns.slice(first, end).map(({ at, bytes, missing, ...turn }) => {
      const skipped = Math.max(0, from - at);
      // A copy, as a view would send its whole buffer.
      const part = new Uint8Array(bytes.subarray(skipped, to - at));
      return { ...turn, at: at + skipped, skipped, missing: skipped > 0 ? 0 : missing, bytes: part };
    });
  }

  async search(sought: Uint8Array, ignoresCase: boolean): Promise<StreamHits> {
    const fold = (bytes: Buffer): string =>
      ignoresCase ? bytes.toString('latin1').toLowerCase() : bytes.toString('latin1');
    const needle = fold(bufferOf(sought));
    const hits: StreamHits['hits'] = [];
    const { pageStarts } = this;
    for (const turn of needle === '' ? [] : this.turns) {
      for (let from = 0, next = 0; from < turn.bytes.length; from += SEARCH_BYTES) {
        if (from > 0) await setImmediate();
        const text = fold(turn.bytes.subarray(from, from + SEARCH_BYTES + needle.length - 1));
        for (
          let found;
          (found = text.indexOf(needle, next - from)) >= 0;
          next = from + found + needle.length
        ) {
          if (hits.length === MAX_HITS) return { hits, hasMore: true };
          const at = turn.at + from + found;
          hits.push({ at, page: firstPassing(0, pageStarts.length, (page) => pageStarts[page] > at) - 1 });
        }
      }
    }
    return { hits, hasMore: false };
  }
}
