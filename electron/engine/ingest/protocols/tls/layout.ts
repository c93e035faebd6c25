import { uint16, uint24 } from '../kit/bytes';
import type { TextBuffer } from '../kit/text-buffer';

// RFC 8446, sections 4.1.2, 4.1.3 and 5.1; RFC 6066, section 3.
export const RECORD = { changeCipher: 20, alert: 21, handshake: 22, applicationData: 23 };
export const HANDSHAKE = { clientHello: 1, serverHello: 2, certificate: 11 };
export const RECORD_HEADER_BYTES = 5;
export const HANDSHAKE_HEADER_BYTES = 4;
export const SERVER_NAME = 0;
const MAX_RECORD_BYTES = 16384 + 2048;
const SESSION_ID_AT = HANDSHAKE_HEADER_BYTES + 2 + 32;

export function startsRecord(bytes: Uint8Array, start: number, end: number): boolean {
  const type = bytes[start];
  if (type < RECORD.changeCipher || type > RECORD.applicationData || start + RECORD_HEADER_BYTES >= end)
    return false;
  const length = uint16(bytes, start + 3);
  return bytes[start + 1] === 3 && bytes[start + 2] <= 4 && length > 0 && length <= MAX_RECORD_BYTES;
}

// Each of these takes the start of a handshake message. Where the message is cut, the offset lies past the cut.

export function messageEnd(bytes: Uint8Array, start: number): number {
  return start + HANDSHAKE_HEADER_BYTES + uint24(bytes, start + 1);
}

/** In either hello, what follows the session id. */
export function ciphersAt(bytes: Uint8Array, start: number): number {
  return start + SESSION_ID_AT + 1 + (bytes[start + SESSION_ID_AT] ?? 0);
}

export function firstExtensionAt(bytes: Uint8Array, start: number): number {
  const ciphers = ciphersAt(bytes, start);
  if (bytes[start] === HANDSHAKE.serverHello) return ciphers + 2 + 1 + 2;
  const compressions = ciphers + 2 + uint16(bytes, ciphers);
  return compressions + 1 + (bytes[compressions] ?? 0) + 2;
}

/** Puts the server name of a ClientHello in `text`, if it lies before `end`. */
export function findServerName(bytes: Uint8Array, start: number, end: number, text: TextBuffer): boolean {
  const limit = Math.min(end, messageEnd(bytes, start));
  for (let at = firstExtensionAt(bytes, start); at + 9 <= limit; at += 4 + uint16(bytes, at + 2)) {
    if (uint16(bytes, at) !== SERVER_NAME) continue;
    const nameEnd = at + 9 + uint16(bytes, at + 7);
    if (nameEnd <= limit) text.setHost(bytes, at + 9, nameEnd);
    return nameEnd <= limit;
  }
  return false;
}
