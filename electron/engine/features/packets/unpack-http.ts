import { Body, CHUNKED, UNTIL_CLOSE } from '../../ingest/protocols/http/body';
import { unpack, UNPACKERS } from '../../ingest/protocols/http/decompress';

const HEAD_END = '\r\n\r\n';
const MAX_HEAD_BYTES = 1 << 16;
const START_LINE = /^(HTTP\/1\.\d \d{3}|[A-Z]+ \S+ HTTP\/1\.\d)/;
const BOMB_NOTICE = Buffer.from('\n[The rest is left out: it unpacks to far more than its size.]\n');

/** The body at `start` without its framing, and where it ends. Broken framing is kept as it is. */
function readBody(bytes: Buffer, start: number, length: number): { body: Buffer; end: number } {
  if (length === 0) return { body: Buffer.alloc(0), end: start };
  const parts: Buffer[] = [];
  const body = new Body(length, { add: (part: Buffer) => void parts.push(part), gap: () => {} });
  let end = start;
  while (end < bytes.length && body.state !== 'whole') {
    const used = body.read(bytes.subarray(end));
    if (used === 0 || body.state === 'broken')
      return { body: Buffer.concat([...parts, bytes.subarray(end)]), end: bytes.length };
    end += used;
  }
  return { body: Buffer.concat(parts), end };
}

/** The HTTP messages of one turn with their bodies joined and decompressed, until `room` bytes are made. All else stays. */
export function unpackHttp(bytes: Buffer, room: number): Buffer {
  const parts: Buffer[] = [];
  let at = 0;
  while (room > 0) {
    const headLength = bytes.subarray(at, at + MAX_HEAD_BYTES).indexOf(HEAD_END);
    const head = bytes.toString('latin1', at, at + Math.max(0, headLength));
    if (!START_LINE.test(head)) break;
    const header = (name: string): string =>
      new RegExp(`^${name}:(.*)`, 'im').exec(head)?.[1].trim().toLowerCase() ?? '';
    const start = at + headLength + HEAD_END.length;
    const unpacker = UNPACKERS.get(header('content-encoding'));
    const declared = /^\d+$/.test(header('content-length')) ? Number(header('content-length')) : undefined;
    const isChunked = header('transfer-encoding').includes('chunked');
    const { body, end } = readBody(
      bytes,
      start,
      isChunked ? CHUNKED : (declared ?? (unpacker ? UNTIL_CLOSE : 0)),
    );
    const plain = unpacker ? unpack(unpacker, body) : { bytes: body, isBomb: false };
    parts.push(bytes.subarray(at, start), plain.bytes, ...(plain.isBomb ? [BOMB_NOTICE] : []));
    room -= plain.bytes.length;
    at = end;
  }
  return at === 0 ? bytes : Buffer.concat([...parts, bytes.subarray(at)]);
}
