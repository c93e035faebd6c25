import type { EventFacts, Place } from '../../../traffic/events/event-tables';
import type { Connection, DatagramDecoder, DatagramProtocol } from '../kit/decoder';
import { readClientHello } from './hellos';
import { messageEnd } from './layout';
import { isQuic, QuicHello } from './quic-initial';

/** A hello comes within the first few datagrams. */
const PATIENCE = 24;

class QuicDecoder implements DatagramDecoder {
  private readonly initial = new QuicHello();
  private readonly place: Place;
  private datagrams = 0;

  constructor(private readonly connection: Connection) {
    this.place = connection.here();
  }

  read(bytes: Buffer): void {
    this.initial.read(bytes);
    const { hello } = this.initial;
    if (hello.length >= messageEnd(hello, 0) || ++this.datagrams === PATIENCE) this.connection.stop();
  }

  end(): void {
    const { hello } = this.initial;
    const facts: EventFacts<'tls'> = { protocol: 'quic', version: '1.3' };
    readClientHello(hello.subarray(0, messageEnd(hello, 0)), facts);
    if (facts.server_name || facts.ja3) this.connection.emit('tls', this.place, facts);
  }
}

export const quic: DatagramProtocol = {
  name: 'quic',
  recognise: (bytes) => (isQuic(bytes, 0, bytes.length) ? 'either' : undefined),
  open: (connection) => new QuicDecoder(connection),
};
