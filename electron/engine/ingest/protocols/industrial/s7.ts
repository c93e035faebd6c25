import { industrialFunction } from '../../../network/industrial';
import { slice, u16be, u32be, u8 } from '../binary/fields';
import { Framer, NEED_MORE, NO_MESSAGE } from '../binary/framer';
import type { Sender, StreamProtocol } from '../kit/decoder';
import { Requests } from './requests';

/** S7 lies in an ISO transport data unit (RFC 905) in a TPKT (RFC 1006). */
const START = 7;
const [ISO_DATA, S7_MARK] = [0xf0, 0x32];
const KIND = { job: 1, ack: 2, ackWithData: 3, userData: 7 };
const [READ, WRITE] = [4, 5];
const USER_REQUEST = 4;
const USER_FUNCTIONS = 0x100;
const DATA_BLOCK = 0x84;
const AREAS: Partial<Record<number, string>> = {
  0x1c: 'counters',
  0x1d: 'timers',
  0x80: 'peripherals',
  0x81: 'inputs',
  0x82: 'outputs',
  0x83: 'flags',
};
const ITEM_ERRORS: Partial<Record<number, string>> = {
  1: 'HARDWARE_ERROR',
  3: 'ACCESS_DENIED',
  5: 'INVALID_ADDRESS',
  6: 'TYPE_NOT_SUPPORTED',
  7: 'TYPE_INCONSISTENT',
  10: 'NO_SUCH_OBJECT',
};

function lengthOf(bytes: Buffer): number {
  if (bytes[0] !== 3) return NO_MESSAGE;
  if (bytes.length < 4) return NEED_MORE;
  return bytes[1] === 0 && u16be(bytes, 2) >= START ? u16be(bytes, 2) : NO_MESSAGE;
}

const isS7 = (bytes: Buffer): boolean =>
  lengthOf(bytes) > 0 && bytes[5] === ISO_DATA && bytes[START] === S7_MARK && bytes.length >= START + 10;

function recognise(bytes: Buffer): Sender | undefined {
  if (!isS7(bytes)) return undefined;
  const kind = bytes[START + 1];
  return kind === KIND.job ? 'client' : kind === KIND.userData ? 'either' : 'server';
}

/** The area and byte of the first variable that a read or write names. */
function targetOf(parameters: Buffer): string | undefined {
  const item = parameters.subarray(2);
  if (item.length < 12 || item[2] !== 0x10) return undefined;
  const area =
    item[8] === DATA_BLOCK ? `data block ${u16be(item, 6)}` : (AREAS[item[8]] ?? `area ${item[8]}`);
  return `${area}, byte ${(u32be(item, 8) & 0xffffff) >> 3}`;
}

function errorOf(message: Buffer): string | undefined {
  if (u16be(message, 10) !== 0) return `error 0x${u16be(message, 10).toString(16)}`;
  const code = message[12];
  return code === READ || code === WRITE ? ITEM_ERRORS[u8(message, 12 + u16be(message, 6))] : undefined;
}

function readMessage(message: Buffer, requests: Requests): void {
  const [kind, id] = [message[1], u16be(message, 4)];
  const parameters = slice(message, 10, u16be(message, 6));
  if (kind === KIND.ack || kind === KIND.ackWithData) requests.answer(id, errorOf(message));
  else if (kind === KIND.job && parameters.length > 0) {
    const code = parameters[0];
    const target = code === READ || code === WRITE ? targetOf(parameters) : undefined;
    requests.ask(id, { ...industrialFunction('s7', code), target });
  } else if (kind === KIND.userData && parameters.length > 5) {
    if (parameters[5] >> 4 !== USER_REQUEST) requests.answer(id);
    else requests.ask(id, industrialFunction('s7', USER_FUNCTIONS + (parameters[5] & 15)));
  }
}

export const s7: StreamProtocol = {
  name: 's7',
  recognise,
  open(connection) {
    const requests = new Requests(connection);
    return new Framer({
      lengthOf,
      message: (bytes) => (isS7(bytes) ? readMessage(bytes.subarray(START), requests) : undefined),
      end: () => requests.end(),
    });
  },
};
