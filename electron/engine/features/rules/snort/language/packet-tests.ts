import { UserError } from '@shared/base/errors';
import { shown } from '@shared/filter/values';
import { ABSENT, ICMP6, TCP } from '@shared/network/protocols';
import type { Packet } from '../../../../ingest/capture/layers/packet';
import { numberTest } from './numbers';
import { listOf } from './options';
import type { Dialect } from './signature';

type PacketTest = (packet: Packet) => boolean;

const isIpv4 = ({ bytes, ipAt }: Packet): boolean => bytes[ipAt] >> 4 === 4;

/** The identifier and sequence number end an echo's header, just before the payload. */
function echoField(packet: Packet, before: number): number {
  const isEcho = (packet.proto === ICMP6 ? [128, 129] : [0, 8]).includes(packet.icmpType);
  const isWhole = packet.at + packet.payloadBytes === packet.wireEnd && packet.fault === '';
  return isEcho && isWhole ? packet.view.getUint16(packet.at - before) : ABSENT;
}

/** Each gives ABSENT for a packet that has no such field. */
const FIELDS = new Map<string, (packet: Packet) => number>([
  ['dsize', (packet) => packet.payloadBytes],
  ['itype', (packet) => packet.icmpType],
  ['icode', (packet) => packet.icmpCode],
  ['icmp_id', (packet) => echoField(packet, 4)],
  ['icmp_seq', (packet) => echoField(packet, 2)],
  ['ip_proto', (packet) => packet.proto],
  ['ttl', (packet) => packet.bytes[packet.ipAt + (isIpv4(packet) ? 8 : 7)]],
  ['id', (packet) => (isIpv4(packet) ? packet.view.getUint16(packet.ipAt + 4) : ABSENT)],
  ['seq', (packet) => (packet.proto === TCP ? packet.sequence >>> 0 : ABSENT)],
]);

const FLAG_LETTERS = 'FSRPAUEC';

function flagsOf(letters: string): number {
  let flags = 0;
  // 1 and 2 are the old names of the two highest bits, and 0 says that none is set.
  for (const letter of letters.toUpperCase().replace('1', 'C').replace('2', 'E').replace('0', '')) {
    if (!FLAG_LETTERS.includes(letter)) throw new UserError(`${shown(letter)} is no TCP flag.`);
    flags |= 1 << FLAG_LETTERS.indexOf(letter);
  }
  return flags;
}

function flagTest(value: string): PacketTest {
  const [letters, ignored = ''] = listOf(value);
  const mode = /[+*!]/.exec(letters)?.[0] ?? '';
  const [wanted, heeded] = [flagsOf(letters.replace(mode, '')), ~flagsOf(ignored)];
  return ({ proto, tcpFlags }) => {
    const flags = tcpFlags & heeded;
    if (proto !== TCP) return false;
    if (mode === '') return flags === wanted;
    return mode === '+' ? (flags & wanted) === wanted : ((flags & wanted) !== 0) === (mode === '*');
  };
}

/** Undefined for an option that is no test of one packet's headers. */
export function packetTest(name: string, value: string, dialect: Dialect): PacketTest | undefined {
  if (name === 'flags' || name === 'tcp.flags') return flagTest(value);
  const fieldOf = FIELDS.get(name);
  if (!fieldOf) return undefined;
  const passes = numberTest(value, name, dialect === 'snort2' && (name === 'dsize' || name === 'ttl'));
  return (packet) => {
    const field = fieldOf(packet);
    return field !== ABSENT && passes(field);
  };
}
