import type { EventFacts } from '../../../traffic/events/event-tables';
import { LF } from '../kit/bytes';
import type { Connection, StreamDecoder, StreamProtocol } from '../kit/decoder';
import { recogniserOf } from '../kit/signatures';

// RFC 4253, section 4.2.
const MAX_BANNER_BYTES = 255;
/** So many lines or packets are passed over in waiting for the other banner. */
const PATIENCE = 32;

function open(connection: Connection): StreamDecoder {
  const place = connection.here();
  const facts: EventFacts<'login'> = { protocol: 'ssh' };
  let passedOver = 0;
  const take = (line: Buffer, fromClient: boolean): void => {
    const text = line.toString('latin1', 0, MAX_BANNER_BYTES).trimEnd();
    if (text.startsWith('SSH-')) facts[fromClient ? 'client_software' : 'server_software'] ??= text;
    if ((facts.client_software && facts.server_software) || ++passedOver > PATIENCE) connection.stop();
  };
  return {
    read(bytes, fromClient) {
      const end = bytes.indexOf(LF) + 1 || (bytes.length < MAX_BANNER_BYTES ? 0 : bytes.length);
      if (end > 0) take(bytes.subarray(0, end), fromClient);
      return end;
    },
    gap(unread, _, fromClient) {
      take(unread, fromClient);
      return true;
    },
    end: () => connection.emit('login', place, facts),
  };
}

export const ssh: StreamProtocol = {
  name: 'ssh',
  recognise: recogniserOf('ssh'),
  resumesAnywhere: true,
  open,
};
