import type { EventFacts, Place } from '../../../traffic/events/event-tables';
import { u32be } from '../binary/fields';
import { Framer, NEED_MORE, NO_MESSAGE } from '../binary/framer';
import type { DatagramProtocol, Sender, StreamProtocol, Witness } from '../kit/decoder';
import { kerberosFacts, kerberosTag, TAG } from './kerberos-messages';

const LENGTH_BYTES = 4;
const MAX_MESSAGE_BYTES = 1 << 17;

function senderOf(bytes: Buffer): Sender | undefined {
  const tag = kerberosTag(bytes);
  if (tag === 0 || tag === TAG.apReq) return undefined;
  return tag === TAG.asReq || tag === TAG.tgsReq ? 'client' : 'server';
}

/** A client waits for each answer before it asks again, so an answer belongs to the latest request. */
class Exchanges {
  private asked?: { place: Place; facts: EventFacts<'login'> };

  constructor(private readonly witness: Witness) {}

  read(bytes: Buffer): void {
    const sender = senderOf(bytes);
    if (sender === 'client') {
      this.end();
      this.asked = { place: this.witness.here(), facts: kerberosFacts(bytes) };
    } else if (sender === 'server') {
      const answer = kerberosFacts(bytes);
      const { facts } = (this.asked ??= { place: this.witness.here(), facts: {} });
      // A request for a service ticket hides its account, and only the answer tells it.
      Object.assign(facts, answer, {
        account: facts.account ?? answer.account,
        domain: answer.domain ?? facts.domain,
        service: facts.service ?? answer.service,
      });
      this.end();
    }
  }

  end(): void {
    if (this.asked)
      this.witness.emit('login', this.asked.place, { protocol: 'kerberos', ...this.asked.facts });
    this.asked = undefined;
  }
}

export const kerberosOverUdp: DatagramProtocol = {
  name: 'kerberos',
  recognise: senderOf,
  open: (connection) => new Exchanges(connection),
};

export const kerberosOverTcp: StreamProtocol = {
  name: 'kerberos',
  recognise: (bytes) =>
    u32be(bytes, 0) < MAX_MESSAGE_BYTES ? senderOf(bytes.subarray(LENGTH_BYTES)) : undefined,
  open(connection) {
    const exchanges = new Exchanges(connection);
    return new Framer({
      lengthOf(bytes) {
        if (bytes.length < LENGTH_BYTES) return NEED_MORE;
        return u32be(bytes, 0) < MAX_MESSAGE_BYTES ? LENGTH_BYTES + u32be(bytes, 0) : NO_MESSAGE;
      },
      message: (head) => exchanges.read(head.subarray(LENGTH_BYTES)),
      end: () => exchanges.end(),
    });
  },
};
