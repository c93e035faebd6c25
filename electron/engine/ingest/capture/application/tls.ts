import { uint16 } from '../../protocols/kit/bytes';
import * as L from '../../protocols/tls/layout';
import type { QuicHello } from '../../protocols/tls/quic-initial';
import { COMPLETE, FOREIGN, PARTIAL, type Message, type Verdict } from './message';

export function readTls(bytes: Buffer, start: number, end: number, message: Message): Verdict {
  if (!L.startsRecord(bytes, start, end)) return FOREIGN;
  const body = start + L.RECORD_HEADER_BYTES;
  message.reset(bytes[start] === L.RECORD.handshake && bytes[body] === L.HANDSHAKE.clientHello);
  if (!message.isRequest) return COMPLETE;
  if (body + uint16(bytes, start + 3) >= end) return readServerName(bytes, body, end, message);

  // A hello may be spread over several records.
  const pieces: Buffer[] = [];
  for (let at = start; at + L.RECORD_HEADER_BYTES < end && bytes[at] === L.RECORD.handshake;) {
    const next = at + L.RECORD_HEADER_BYTES + uint16(bytes, at + 3);
    pieces.push(bytes.subarray(at + L.RECORD_HEADER_BYTES, Math.min(next, end)));
    at = next;
  }
  const hello = Buffer.concat(pieces);
  return readServerName(hello, 0, hello.length, message);
}

export function readQuic(initial: QuicHello, datagram: Buffer, message: Message): Verdict {
  initial.read(datagram);
  message.reset(initial.hasClient);
  const { hello } = initial;
  return readServerName(hello, 0, hello.length, message);
}

function readServerName(bytes: Uint8Array, start: number, end: number, message: Message): Verdict {
  if (!L.findServerName(bytes, start, end, message.text))
    return L.messageEnd(bytes, start) <= end ? COMPLETE : PARTIAL;
  message.name = message.text.code();
  return COMPLETE;
}
