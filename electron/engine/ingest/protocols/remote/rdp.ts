import type { EventFacts } from '../../../traffic/events/event-tables';
import { accountFacts } from '../kit/accounts';
import { uint16 } from '../kit/bytes';
import type { Connection, StreamDecoder, StreamProtocol } from '../kit/decoder';
import { recogniserOf } from '../kit/signatures';

// MS-RDPBCGR, sections 2.2.1.1 and 2.2.1.2.
const TPKT_BYTES = 4;
const NEGOTIATION_AT = 11;
const [RESPONSE, FAILURE] = [2, 3];
const SECURITY: Partial<Record<number, string>> = {
  0: 'RDP',
  1: 'TLS',
  2: 'NLA',
  4: 'RDSTLS',
  8: 'NLA',
  16: 'Entra ID',
};
const FAILURES = [
  '',
  'SSL_REQUIRED_BY_SERVER',
  'SSL_NOT_ALLOWED_BY_SERVER',
  'SSL_CERT_NOT_ON_SERVER',
  'INCONSISTENT_FLAGS',
  'HYBRID_REQUIRED_BY_SERVER',
  'SSL_WITH_USER_AUTH_REQUIRED_BY_SERVER',
];

/** Only the first message of each side is in the clear. The client's may name the account, or its first letters. */
function open(connection: Connection): StreamDecoder {
  const place = connection.here();
  const facts: EventFacts<'login'> = { protocol: 'rdp' };
  let hasAsked = false;
  return {
    read(bytes, fromClient) {
      if (fromClient && hasAsked) {
        connection.handOver();
        return 0;
      }
      const length = Math.max(TPKT_BYTES, uint16(bytes, 2));
      if (bytes.length < length) return 0;
      if (fromClient) {
        hasAsked = true;
        const name = /Cookie: mstshash=([^\r\n]*)/.exec(bytes.toString('utf8', NEGOTIATION_AT, length))?.[1];
        Object.assign(facts, accountFacts(name ?? ''));
      } else {
        const [type, value] =
          length > NEGOTIATION_AT ? [bytes[NEGOTIATION_AT], bytes[NEGOTIATION_AT + 4]] : [RESPONSE, 0];
        if (type === RESPONSE) facts.request = SECURITY[value];
        else if (type === FAILURE) facts.error = FAILURES[value];
        connection.handOver();
      }
      return length;
    },
    end: () => connection.emit('login', place, facts),
  };
}

export const rdp: StreamProtocol = { name: 'rdp', recognise: recogniserOf('rdp'), open };
