import { createCipheriv, createDecipheriv, createHmac } from 'node:crypto';
import { StreamBuffer } from '../../streams/stream-buffer';

// Initial packets are encrypted with keys that anyone can derive: RFC 9001, section 5, and RFC 9369.
interface Version {
  salt: string;
  label: string;
  initialType: number;
}
const DRAFT_29 = { salt: 'afbfec289993d24c9e9786f19c6111e04390a899', label: 'quic', initialType: 0 };
const VERSIONS = new Map<number, Version>([
  [1, { salt: '38762cf7f55934b34d179ae6a4c80cadccbb7f0a', label: 'quic', initialType: 0 }],
  [0x6b3343cf, { salt: '0dede3def700a6db819381be6e269dcbf9bd2ed9', label: 'quicv2', initialType: 1 }],
  ...[0x1d, 0x1e, 0x1f, 0x20].map((draft): [number, Version] => [0xff000000 + draft, DRAFT_29]),
]);
const MAX_ID_BYTES = 20;
const TAG_BYTES = 16;
const MAX_HELLO_BYTES = 16384;
const FRAME = { padding: 0, ping: 1, ack: 2, ackWithEcn: 3, crypto: 6 };

interface Keys {
  key: Buffer;
  iv: Buffer;
  mask: Buffer;
}

/** Whether a datagram starts with the long header of a known version, an earlier draft, or Google's QUIC. */
export function isQuic(bytes: Buffer, start: number, end: number): boolean {
  if (start + 7 > end || !(bytes[start] & 0x80)) return false;
  const version = bytes.readUInt32BE(start + 1);
  if (version >>> 16 === 0x5130) return true;
  return (VERSIONS.has(version) || version >>> 8 === 0xff0000) && bytes[start + 5] <= MAX_ID_BYTES;
}

function expand(secret: Buffer, label: string, length: number): Buffer {
  const info = Buffer.from(
    `\0${String.fromCharCode(length, 6 + label.length)}tls13 ${label}\0\x01`,
    'latin1',
  );
  return createHmac('sha256', secret).update(info).digest().subarray(0, length);
}

function clientKeys({ salt, label }: Version, connectionId: Buffer): Keys {
  const initial = createHmac('sha256', Buffer.from(salt, 'hex')).update(connectionId).digest();
  const secret = expand(initial, 'client in', 32);
  return {
    key: expand(secret, `${label} key`, 16),
    iv: expand(secret, `${label} iv`, 12),
    mask: expand(secret, `${label} hp`, 16),
  };
}

/** Past the end it gives zeros, so callers need only check `at` afterwards. */
class Cursor {
  constructor(
    readonly bytes: Buffer,
    public at = 0,
  ) {}

  varint(): number {
    const first = this.bytes[this.at++] ?? 0;
    let value = first & 0x3f;
    for (let left = (1 << (first >> 6)) - 1; left > 0; left--)
      value = 256 * value + (this.bytes[this.at++] ?? 0);
    return value;
  }

  take(length: number): Buffer {
    return this.bytes.subarray(this.at, (this.at += length));
  }
}

function decrypt(packet: Buffer, numberAt: number, { key, iv, mask: maskKey }: Keys): Buffer | null {
  const mask = createCipheriv('aes-128-ecb', maskKey, null).update(
    packet.subarray(numberAt + 4, numberAt + 20),
  );
  const first = packet[0] ^ (mask[0] & 0x0f);
  const numberBytes = 1 + (first & 3);
  const header = Buffer.from(packet.subarray(0, numberAt + numberBytes));
  const nonce = Buffer.from(iv);
  header[0] = first;
  for (let at = 0; at < numberBytes; at++)
    nonce[12 - numberBytes + at] ^= header[numberAt + at] ^= mask[1 + at];
  const decipher = createDecipheriv('aes-128-gcm', key, nonce);
  decipher.setAAD(header).setAuthTag(packet.subarray(-TAG_BYTES));
  const frames = decipher.update(packet.subarray(header.length, -TAG_BYTES));
  try {
    decipher.final();
    return frames;
  } catch {
    return null;
  }
}

/** The ClientHello of one connection, gathered from its Initial packets. */
export class QuicHello {
  private readonly stream = new StreamBuffer(MAX_HELLO_BYTES);
  /** They stay those of the first packet, even when the server has chosen another connection id. */
  private keys?: Keys;

  /** As much of it as has come, from its handshake header on. */
  get hello(): Buffer {
    return this.stream.bytes.subarray(0, this.stream.length);
  }

  get hasClient(): boolean {
    return this.keys !== undefined;
  }

  read(datagram: Buffer): void {
    for (let rest = datagram; isQuic(rest, 0, rest.length);) rest = rest.subarray(this.readPacket(rest));
  }

  /** Gives the size of the first packet in `bytes`. */
  private readPacket(bytes: Buffer): number {
    const version = VERSIONS.get(bytes.readUInt32BE(1));
    if (!version || ((bytes[0] >> 4) & 3) !== version.initialType) return bytes.length;
    const cursor = new Cursor(bytes, 5);
    const connectionId = cursor.take(cursor.varint());
    // The source connection id, and the token.
    cursor.take(cursor.varint());
    cursor.take(cursor.varint());
    const length = cursor.varint();
    if (length < 4 + TAG_BYTES || cursor.at + length > bytes.length) return bytes.length;

    const packet = bytes.subarray(0, cursor.at + length);
    let frames = this.keys && decrypt(packet, cursor.at, this.keys);
    if (!frames) {
      const keys = clientKeys(version, connectionId);
      frames = decrypt(packet, cursor.at, keys);
      if (frames) this.keys = keys;
    }
    if (frames) this.readFrames(new Cursor(frames));
    return packet.length;
  }

  private readFrames(cursor: Cursor): void {
    const { bytes } = cursor;
    while (cursor.at < bytes.length) {
      const type = bytes[cursor.at++];
      if (type === FRAME.crypto) {
        const offset = cursor.varint();
        const piece = cursor.take(cursor.varint());
        this.stream.place(offset, piece, 0, piece.length);
      } else if (type === FRAME.ack || type === FRAME.ackWithEcn) {
        cursor.varint();
        cursor.varint();
        const fields = 1 + 2 * cursor.varint() + (type === FRAME.ackWithEcn ? 3 : 0);
        for (let field = 0; field < fields && cursor.at < bytes.length; field++) cursor.varint();
      } else if (type !== FRAME.padding && type !== FRAME.ping) return;
    }
  }
}
