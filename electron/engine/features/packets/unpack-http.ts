import { unpack, UNPACKERS } from '../../ingest/protocols/http/decompress';

const HEAD_END = '\r\n\r\n';
const MAX_HEAD_BYTES = 1 << 16;
const START_LINE = /^(HTTP\/1\.\d \d{3}|[A-Z]+ \S+ HTTP\/1\.\d)/;
const BOMB_NOTICE = Buffer.from('\n[The rest is left out: it unpacks to far more than its size.]\n');

/** A chunked body without its framing (RFC 9112, 7.1), and where the message ends. Broken framing is kept as it is. */
function joinChunks(bytes: Buffer, start: number): { body: Buffer; end: number } {
  const chunks: Buffer[] = [];
  for (let at = start; at < bytes.length;) {
    const lineEnd = bytes.indexOf('\r\n', at);
    const size = parseInt(bytes.toString('latin1', at, Math.min(lineEnd, at + 16)), 16);
    if (size === 0) {
      const end = bytes.indexOf(HEAD_END, lineEnd);
      return { body: Buffer.concat(chunks), end: end < 0 ? bytes.length : end + HEAD_END.length };
    }
    if (!(size > 0)) return { body: Buffer.concat([...chunks, bytes.subarray(at)]), end: bytes.length };
    chunks.push(bytes.subarray(lineEnd + 2, lineEnd + 2 + size));
    at = lineEnd + 2 + size + 2;
  }
  return { body: Buffer.concat(chunks), end: bytes.length };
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
    const plainEnd = start + (declared ?? (unpacker ? bytes.length : 0));
    const { body, end } = header('transfer-encoding').includes('chunked')
      ? joinChunks(bytes, start)
      : { body: bytes.subarray(start, plainEnd), end: plainEnd };
    const plain = unpacker ? unpack(unpacker, body) : { bytes: body, isBomb: false };
    parts.push(bytes.subarray(at, start), plain.bytes, ...(plain.isBomb ? [BOMB_NOTICE] : []));
    room -= plain.bytes.length;
    at = end;
  }
  return at === 0 ? bytes : Buffer.concat([...parts, bytes.subarray(at)]);
}
