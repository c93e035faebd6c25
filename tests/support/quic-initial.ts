import { createCipheriv } from 'node:crypto';
import { bytesOf, hex, u16 } from './messages';

/** The client's keys for the connection id below, as the appendices of RFC 9001, RFC 9369 and draft 29 give them. */
export const QUIC_VERSIONS = {
  'version 1': [
    'c1 00000001',
    '1f369613dd76d5467730efcbe3b1a22d',
    'fa044b2f42a3fd3b46fb255c',
    '9f50449e04a0e810283a1e9933adedd2',
  ],
  'version 2': [
    'd1 6b3343cf',
    '8b1a0bc121284290a29e0971b5cd045d',
    '91f73e2351d8fa91660e909f',
    '45b95e15235d6f45a6b19cbcb0294ba9',
  ],
  'draft 29': [
    'c1 ff00001d',
    '175257a31eb09dea9366d8bb79ad80ba',
    '6b26114b9cba2b63a9e8dd4f',
    '9ddd12c994c0698b89374a9c077a3077',
  ],
};
const CONNECTION_ID = '08 8394c8f03e515708';

const varint = (value: number) => u16(0x4000 | value);

/** An Initial packet with the piece of a ClientHello that lies at `offset`. */
export function quicInitial(
  [start, key, iv, maskKey]: string[],
  number: number,
  offset: number,
  piece: Buffer,
) {
  const frames = bytesOf([1, 6], varint(offset), varint(piece.length), piece, Buffer.alloc(40));
  const header = bytesOf(hex(`${start} ${CONNECTION_ID} 00 00`), varint(2 + frames.length + 16), u16(number));
  const nonce = hex(iv);
  nonce[11] ^= number;
  const cipher = createCipheriv('aes-128-gcm', hex(key), nonce).setAAD(header);
  const sealed = bytesOf(cipher.update(frames), cipher.final(), cipher.getAuthTag());
  const mask = createCipheriv('aes-128-ecb', hex(maskKey), null).update(sealed.subarray(2, 18));
  header[0] ^= mask[0] & 0x0f;
  header[header.length - 2] ^= mask[1];
  header[header.length - 1] ^= mask[2];
  return bytesOf(header, sealed);
}
