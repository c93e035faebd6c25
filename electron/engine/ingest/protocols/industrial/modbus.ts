import { industrialFunction } from '../../../network/industrial';
import type { EventFacts } from '../../../traffic/events/event-tables';
import { u16be, u8 } from '../binary/fields';
import { Framer, NEED_MORE, NO_MESSAGE } from '../binary/framer';
import type { Connection, Sender, StreamProtocol } from '../kit/decoder';
import { Requests } from './requests';

// Modbus Messaging on TCP/IP V1.0b, section 3.1.3, and the Application Protocol Specification, sections 6 and 7.
const PORT = 502;
const AT = { length: 4, unit: 6, function: 7, data: 8 };
const EXCEPTION = 0x80;
const DIAGNOSTICS = 8;
/** Diagnostics that restart the device's port, or make it stop answering. */
const DISRUPTIVE = [1, 4];
const ERRORS: Partial<Record<number, string>> = {
  1: 'ILLEGAL_FUNCTION',
  2: 'ILLEGAL_DATA_ADDRESS',
  3: 'ILLEGAL_DATA_VALUE',
  4: 'SLAVE_DEVICE_FAILURE',
  5: 'ACKNOWLEDGE',
  6: 'SLAVE_DEVICE_BUSY',
  8: 'MEMORY_PARITY_ERROR',
  10: 'GATEWAY_PATH_UNAVAILABLE',
  11: 'GATEWAY_TARGET_DEVICE_FAILED_TO_RESPOND',
};

function lengthOf(bytes: Buffer): number {
  if (bytes.length < AT.unit) return NEED_MORE;
  const length = u16be(bytes, AT.length);
  return u16be(bytes, 2) === 0 && length >= 2 && length <= 254 ? AT.unit + length : NO_MESSAGE;
}

/** Who must have sent a message of this function and size. */
function senderBySize(bytes: Buffer, length: number): Sender | undefined {
  const code = bytes[AT.function];
  if (code >= 1 && code <= 4) {
    if (length === AT.data + 1 + bytes[AT.data])
      return length === 12 && code <= 2 ? 'either' : length === 12 ? 'client' : 'server';
    return length === 12 ? 'client' : undefined;
  }
  if (code === 5 || code === 6) return length === 12 ? 'either' : undefined;
  if (code === 15 || code === 16)
    return length === 12 ? 'server' : length === 13 + bytes[12] ? 'client' : undefined;
  return undefined;
}

function recognise(bytes: Buffer, connection: Connection): Sender | undefined {
  const length = lengthOf(bytes);
  if (length <= 0 || length > bytes.length) return undefined;
  if (connection.hasPort(PORT)) return senderBySize(bytes, length) ?? 'either';
  // The header is mostly zeros, so elsewhere only a lone message of a common function will do.
  return length === bytes.length ? senderBySize(bytes, length) : undefined;
}

function factsOf(request: Buffer): EventFacts<'industrial'> {
  const code = request[AT.function];
  const first = u16be(request, AT.data);
  const facts: EventFacts<'industrial'> = industrialFunction('modbus', code);
  const hasAddress = (code >= 1 && code <= 6) || code === 15 || code === 16 || (code >= 22 && code <= 24);
  // Function 23 names what it reads before what it writes.
  const address = code === 23 ? u16be(request, AT.data + 4) : first;
  facts.target = `unit ${request[AT.unit]}${hasAddress ? `, address ${address}` : ''}`;
  if (code === DIAGNOSTICS) facts.changes = DISRUPTIVE.includes(first);
  return facts;
}

export const modbus: StreamProtocol = {
  name: 'modbus',
  recognise,
  open(connection) {
    const requests = new Requests(connection);
    return new Framer({
      lengthOf,
      message(bytes, fromClient) {
        if (bytes.length <= AT.function) return;
        if (fromClient) return requests.ask(u16be(bytes, 0), factsOf(bytes));
        const error = u8(bytes, AT.data);
        requests.answer(
          u16be(bytes, 0),
          bytes[AT.function] & EXCEPTION ? (ERRORS[error] ?? `error ${error}`) : undefined,
        );
      },
      end: () => requests.end(),
    });
  },
};
