import { COMPLETE, FOREIGN, PARTIAL, uint16, type Message, type Verdict } from './message';

// RFC 8446, sections 4.1.2 and 5.1; RFC 6066, section 3.
const [CHANGE_CIPHER, HANDSHAKE, APPLICATION_DATA] = [20, 22, 23];
const CLIENT_HELLO = 1;
const SERVER_NAME = 0;
const RECORD_HEADER_BYTES = 5;
const MAX_RECORD_BYTES = 16384 + 2048;

export function readTls(bytes: Buffer, start: number, end: number, message: Message): Verdict {
  const type = bytes[start];
  if (type < CHANGE_CIPHER || type > APPLICATION_DATA || start + RECORD_HEADER_BYTES >= end) return FOREIGN;
  const length = uint16(bytes, start + 3);
  if (bytes[start + 1] !== 3 || bytes[start + 2] > 4 || length === 0 || length > MAX_RECORD_BYTES)
    return FOREIGN;
  const body = start + RECORD_HEADER_BYTES;
  message.reset(type === HANDSHAKE && bytes[body] === CLIENT_HELLO);
  if (!message.isRequest) return COMPLETE;
  if (body + length >= end) return readClientHello(bytes, body, end, message);

  // A hello may be spread over several records.
  const pieces: Buffer[] = [];
  for (let at = start; at + RECORD_HEADER_BYTES < end && bytes[at] === HANDSHAKE;) {
    const next = at + RECORD_HEADER_BYTES + uint16(bytes, at + 3);
    pieces.push(bytes.subarray(at + RECORD_HEADER_BYTES, Math.min(next, end)));
    at = next;
  }
  const hello = Buffer.concat(pieces);
  return readClientHello(hello, 0, hello.length, message);
}

/** Finds the server name in a ClientHello, from its handshake header on. */
export function readClientHello(bytes: Uint8Array, start: number, end: number, message: Message): Verdict {
  const SESSION_ID_AT = 4 + 2 + 32;
  if (start + SESSION_ID_AT >= end) return PARTIAL;
  const helloEnd = start + 4 + (bytes[start + 1] << 16) + uint16(bytes, start + 2);
  const limit = Math.min(end, helloEnd);
  const unfound = helloEnd <= end ? COMPLETE : PARTIAL;
  let at = start + SESSION_ID_AT;
  at += 1 + bytes[at];
  if (at + 2 > limit) return unfound;
  at += 2 + uint16(bytes, at);
  if (at + 1 > limit) return unfound;
  for (at += 1 + bytes[at] + 2; at + 9 <= limit; at += 4 + uint16(bytes, at + 2)) {
    if (uint16(bytes, at) !== SERVER_NAME) continue;
    const nameEnd = at + 9 + uint16(bytes, at + 7);
    if (nameEnd > limit) break;
    message.name = message.text.codeOfHost(bytes, at + 9, nameEnd);
    return COMPLETE;
  }
  return unfound;
}
