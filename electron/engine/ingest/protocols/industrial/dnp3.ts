import { industrialFunction } from '../../../network/industrial';
import { u16le, u8 } from '../binary/fields';
import { Framer, NEED_MORE, NO_MESSAGE } from '../binary/framer';
import type { DatagramProtocol, Sender, StreamProtocol } from '../kit/decoder';
import { Requests } from './requests';

// IEEE 1815-2012, clauses 4, 8 and 9. All that is read lies in the first block of a frame.
const AT = {
  length: 2,
  control: 3,
  destination: 4,
  source: 6,
  check: 8,
  transport: 10,
  sequence: 11,
  function: 12,
};
const HEADER_BYTES = 10;
const BLOCK_BYTES = 16;
const FROM_MASTER = 0x80;
const FIRST_SEGMENT = 0x40;
const [CONFIRM, RESPONSE] = [0, 0x81];
/** By bit of the second byte of internal indications. */
const ERRORS = ['NO_FUNC_CODE_SUPPORT', 'OBJECT_UNKNOWN', 'PARAMETER_ERROR'];

/** CRC-16/DNP. */
export function dnp3Check(bytes: Buffer): number {
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0xa6bc : crc >>> 1;
  }
  return crc ^ 0xffff;
}

function lengthOf(bytes: Buffer): number {
  if (bytes[0] !== 0x05) return NO_MESSAGE;
  if (bytes.length < HEADER_BYTES) return NEED_MORE;
  const data = bytes[AT.length] - 5;
  if (bytes[1] !== 0x64 || data < 0 || dnp3Check(bytes.subarray(0, AT.check)) !== u16le(bytes, AT.check))
    return NO_MESSAGE;
  return HEADER_BYTES + data + 2 * Math.ceil(data / BLOCK_BYTES);
}

function recognise(bytes: Buffer): Sender | undefined {
  return lengthOf(bytes) > 0 ? (bytes[AT.control] & FROM_MASTER ? 'client' : 'server') : undefined;
}

function readFrame(frame: Buffer, requests: Requests): void {
  const data = frame[AT.length] - 5;
  if (data < 3 || frame.length <= AT.function || !(frame[AT.transport] & FIRST_SEGMENT)) return;
  const code = frame[AT.function];
  const outstation = u16le(frame, code < RESPONSE ? AT.destination : AT.source);
  const id = 16 * outstation + (frame[AT.sequence] & 15);
  if (code === RESPONSE)
    return requests.answer(
      id,
      ERRORS.find((_, bit) => u8(frame, AT.function + 2) & (1 << bit)),
    );
  if (code === CONFIRM || code > RESPONSE) return;
  const target = `outstation ${outstation}${data > 3 ? `, group ${u8(frame, AT.function + 1)}` : ''}`;
  requests.ask(id, { ...industrialFunction('dnp3', code), target });
}

export const dnp3OverTcp: StreamProtocol = {
  name: 'dnp3',
  recognise,
  open(connection) {
    const requests = new Requests(connection);
    return new Framer({
      lengthOf,
      message: (frame) => readFrame(frame, requests),
      end: () => requests.end(),
    });
  },
};

export const dnp3OverUdp: DatagramProtocol = {
  name: 'dnp3',
  recognise,
  open(connection) {
    const requests = new Requests(connection);
    return {
      read(bytes) {
        for (let rest = bytes, length; (length = lengthOf(rest)) > 0; rest = rest.subarray(length))
          readFrame(rest.subarray(0, length), requests);
      },
      end: () => requests.end(),
    };
  },
};
