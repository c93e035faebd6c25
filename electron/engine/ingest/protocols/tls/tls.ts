import type { EventFacts, Place } from '../../../traffic/events/event-tables';
import { ByteQueue } from '../../streams/byte-queue';
import { uint16, uint24 } from '../kit/bytes';
import type { Connection, StreamDecoder, StreamProtocol } from '../kit/decoder';
import { certificateFacts } from './certificate';
import { readClientHello, readServerHello } from './hellos';
import * as L from './layout';

const MAX_MESSAGE_BYTES = 1 << 17;
/** So many packets of a client are passed over in waiting for the server's hello. */
const PATIENCE = 16;
/** After the lengths of the chain and of its first certificate, which is the server's own. */
const LEAF_AT = L.HANDSHAKE_HEADER_BYTES + 3 + 3;

class Side {
  /** Handshake messages may span records. */
  readonly messages = new ByteQueue();
  /** All that it sends in the clear, and is of interest, has been read. */
  isOver = false;
}

/** Reads the handshake up to where encryption starts, and no further. */
class TlsDecoder implements StreamDecoder {
  private readonly client = new Side();
  private readonly server = new Side();
  private readonly facts: EventFacts<'tls'> = { protocol: 'tls' };
  private place?: Place;
  private passedOver = 0;

  constructor(private readonly connection: Connection) {}

  get heldBytes(): number {
    return this.client.messages.length + this.server.messages.length;
  }

  read(bytes: Buffer, fromClient: boolean): number {
    const side = fromClient ? this.client : this.server;
    if (side.isOver) {
      if (++this.passedOver > PATIENCE) this.connection.stop();
      return bytes.length;
    }
    if (bytes.length <= L.RECORD_HEADER_BYTES) return 0;
    const end = L.RECORD_HEADER_BYTES + uint16(bytes, 3);
    const type = L.startsRecord(bytes, 0, bytes.length) ? bytes[0] : 0;
    // A warning, such as of an unknown name, may come before the server's hello.
    if (type === L.RECORD.alert && this.place) return end > bytes.length ? 0 : end;
    if (type !== L.RECORD.handshake) {
      this.finishSide(side);
      return bytes.length;
    }
    if (end > bytes.length) return 0;
    this.takeFragment(side, bytes.subarray(L.RECORD_HEADER_BYTES, end));
    return end;
  }

  gap(unread: Buffer, _: number, fromClient: boolean): boolean {
    const side = fromClient ? this.client : this.server;
    if (!side.isOver && unread[0] === L.RECORD.handshake)
      this.takeFragment(side, unread.subarray(L.RECORD_HEADER_BYTES));
    this.finishSide(side);
    return true;
  }

  end(): void {
    const { facts, connection } = this;
    for (const side of [this.client, this.server]) this.finishSide(side, false);
    if (this.place && (facts.server_name || facts.ja3 || facts.version || facts.subject))
      connection.emit('tls', this.place, facts);
  }

  private takeFragment(side: Side, fragment: Buffer): void {
    const { messages } = side;
    this.place ??= this.connection.here();
    let rest = fragment;
    if (messages.length > 0) {
      messages.push(fragment);
      rest = messages.bytes;
    }
    const total = rest.length;
    while (!side.isOver && rest.length >= L.messageEnd(rest, 0)) {
      const end = L.messageEnd(rest, 0);
      side.isOver = this.readMessage(rest.subarray(0, end));
      rest = rest.subarray(end);
    }
    if (messages.length > 0) messages.drop(total - rest.length);
    else if (!side.isOver) messages.push(rest);
    if (side.isOver || messages.length > MAX_MESSAGE_BYTES) this.finishSide(side);
  }

  /** Takes a message, whole or cut, and says whether it is its sender's last of interest. */
  private readMessage(message: Buffer): boolean {
    const { facts } = this;
    const [type] = message;
    const hasVersion = message[L.HANDSHAKE_HEADER_BYTES] === 3 || message[L.HANDSHAKE_HEADER_BYTES] === 0x7f;
    if (type === L.HANDSHAKE.serverHello && hasVersion) {
      readServerHello(message, facts);
      return facts.version === '1.3';
    }
    if (type === L.HANDSHAKE.clientHello && hasVersion) readClientHello(message, facts);
    else if (type === L.HANDSHAKE.certificate) {
      const end = LEAF_AT + uint24(message, LEAF_AT - 3);
      if (end <= message.length) Object.assign(facts, certificateFacts(message.subarray(LEAF_AT, end)));
    }
    return true;
  }

  private finishSide(side: Side, mayStop = true): void {
    if (!side.isOver && side.messages.length > 0) this.readMessage(side.messages.bytes);
    side.messages.drop();
    side.isOver = true;
    if (mayStop && (!this.place || (this.client.isOver && this.server.isOver))) this.connection.stop();
  }
}

export const tls: StreamProtocol = {
  name: 'tls',
  recognise(bytes) {
    if (!L.startsRecord(bytes, 0, bytes.length)) return undefined;
    const first = bytes[0] === L.RECORD.handshake ? bytes[L.RECORD_HEADER_BYTES] : 0;
    return first === L.HANDSHAKE.clientHello
      ? 'client'
      : first === L.HANDSHAKE.serverHello
        ? 'server'
        : 'either';
  },
  open: (connection) => new TlsDecoder(connection),
};
