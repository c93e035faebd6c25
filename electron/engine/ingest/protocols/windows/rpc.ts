import { interfaceOfPipe, rpcCallOf } from '../../../network/rpc';
import { Awaiting } from '../binary/awaiting';
import { slice, u16be, u16le, u32be, u32le, u8 } from '../binary/fields';
import { Framer, NEED_MORE, NO_MESSAGE, type Framing } from '../binary/framer';
import type { DatagramProtocol, Sender, StreamProtocol, Witness } from '../kit/decoder';
import { SecurityTokens } from './security-tokens';

// DCE 1.1 (C706), chapter 12, and MS-RPCE, section 2.2.2.
const TYPE = {
  request: 0,
  response: 2,
  fault: 3,
  bind: 11,
  bound: 12,
  refused: 13,
  alter: 14,
  altered: 15,
  auth3: 16,
};
const FROM_CLIENT = [TYPE.request, TYPE.bind, TYPE.alter, TYPE.auth3];
const LAST_TYPE = 20;
const HEADER_BYTES = 16;
const CALL_HEADER_BYTES = 28;
const FIRST_FRAGMENT = 1;
const ACCESS_DENIED = 5;
const MAX_CONTEXTS = 256;

const isLittleEndian = (pdu: Buffer): boolean => pdu[4] === 0x10;
const u16 = (pdu: Buffer, at: number): number => (isLittleEndian(pdu) ? u16le : u16be)(pdu, at);
const u32 = (pdu: Buffer, at: number): number => (isLittleEndian(pdu) ? u32le : u32be)(pdu, at);

export function rpcSender(bytes: Buffer): Sender | undefined {
  if (bytes[0] !== 5 || bytes.length < HEADER_BYTES || bytes[1] > 1 || bytes[2] > LAST_TYPE) return undefined;
  const isSound = (u32le(bytes, 4) & ~0x10) === 0 && u16(bytes, 8) >= HEADER_BYTES + u16(bytes, 10);
  return isSound ? (FROM_CLIENT.includes(bytes[2]) ? 'client' : 'server') : undefined;
}

function uuidAt(pdu: Buffer, at: number): string {
  const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, '0');
  const rest = pdu.toString('hex', at + 8, at + 16);
  return `${hex(u32(pdu, at), 8)}-${hex(u16(pdu, at + 4), 4)}-${hex(u16(pdu, at + 6), 4)}-${rest.slice(0, 4)}-${rest.slice(4)}`;
}

/** The calls of one association, over TCP or a named pipe. */
export class RpcCalls implements Framing {
  private readonly interfaces = new Awaiting<number, string>(MAX_CONTEXTS);
  private readonly tokens: SecurityTokens;

  constructor(
    private readonly witness: Witness,
    private readonly pipe = '',
  ) {
    this.tokens = new SecurityTokens(witness);
  }

  lengthOf(bytes: Buffer): number {
    if (bytes.length < HEADER_BYTES) return bytes[0] === 5 ? NEED_MORE : NO_MESSAGE;
    return rpcSender(bytes) ? u16(bytes, 8) : NO_MESSAGE;
  }

  headOf(bytes: Buffer): number {
    return bytes[2] < TYPE.bind ? CALL_HEADER_BYTES : Infinity;
  }

  message(pdu: Buffer): void {
    const { tokens } = this;
    const type = pdu[2];
    if (type === TYPE.request) return this.call(pdu);
    if (type === TYPE.response) return tokens.settle(true);
    if (type === TYPE.fault) return tokens.settle(u32(pdu, 24) !== ACCESS_DENIED, 'ACCESS_DENIED');
    if (type === TYPE.refused) return tokens.settle(false);
    if (type === TYPE.bind || type === TYPE.alter) this.bind(pdu);
    tokens.read(slice(pdu, u16(pdu, 8) - u16(pdu, 10), u16(pdu, 10)));
    if (type === TYPE.altered) tokens.settle(true);
  }

  end(): void {
    this.tokens.end();
  }

  private bind(pdu: Buffer): void {
    for (let at = 28, left = u8(pdu, 24); left > 0 && at + 20 <= pdu.length; left--) {
      this.interfaces.add(u16(pdu, at), uuidAt(pdu, at + 4));
      at += 24 + 20 * pdu[at + 2];
    }
  }

  private call(pdu: Buffer): void {
    if (!(pdu[3] & FIRST_FRAGMENT) || pdu.length < 24) return;
    const { witness, pipe } = this;
    const uuid = this.interfaces.get(u16(pdu, 20)) ?? interfaceOfPipe(pipe);
    const opnum = u16(pdu, 22);
    witness.emit('rpc', witness.here(), { ...(uuid ? rpcCallOf(uuid, opnum) : { opnum }), pipe });
  }
}

export const rpc: StreamProtocol = {
  name: 'dce-rpc',
  recognise: rpcSender,
  open: (connection) => new Framer(new RpcCalls(connection)),
};

const DATAGRAM = { version: 4, interface: 24, opnum: 68, length: 74, fragment: 76, body: 80 };

function datagramSender(bytes: Buffer): Sender | undefined {
  if (bytes[0] !== DATAGRAM.version || bytes[1] > TYPE.fault || (bytes[4] & ~0x10) !== 0) return undefined;
  if (bytes.length !== DATAGRAM.body + u16(bytes, DATAGRAM.length)) return undefined;
  return bytes[1] <= 1 ? 'client' : 'server';
}

/** Each call names its interface. PROFINET and old Windows use it. */
export const rpcOverUdp: DatagramProtocol = {
  name: 'dce-rpc',
  recognise: datagramSender,
  open: (connection) => ({
    read(bytes) {
      if (!datagramSender(bytes) || bytes[1] !== TYPE.request || u16(bytes, DATAGRAM.fragment) > 0) return;
      connection.emit(
        'rpc',
        connection.here(),
        rpcCallOf(uuidAt(bytes, DATAGRAM.interface), u16(bytes, DATAGRAM.opnum)),
      );
    },
  }),
};
