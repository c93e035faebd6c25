import { ICMP } from '@shared/network/protocols';

const TCP_FLAGS = ['FIN', 'SYN', 'RST', 'PSH', 'ACK', 'URG', 'ECE', 'CWR'];
const DNS_CODES = [
  'no error',
  'format error',
  'server failure',
  'no such name',
  'not implemented',
  'refused',
];
const ICMP_TYPES: Record<number, string> = {
  0: 'echo reply',
  3: 'destination unreachable',
  5: 'redirect',
  8: 'echo request',
  9: 'router advertisement',
  10: 'router solicitation',
  11: 'time exceeded',
  12: 'parameter problem',
  13: 'timestamp request',
  14: 'timestamp reply',
};
const ICMP6_TYPES: Record<number, string> = {
  1: 'destination unreachable',
  2: 'packet too big',
  3: 'time exceeded',
  4: 'parameter problem',
  128: 'echo request',
  129: 'echo reply',
  130: 'multicast listener query',
  131: 'multicast listener report',
  133: 'router solicitation',
  134: 'router advertisement',
  135: 'neighbour solicitation',
  136: 'neighbour advertisement',
  137: 'redirect',
  143: 'multicast listener report',
};

export function flagNames(flags: number): string {
  return TCP_FLAGS.filter((_, bit) => flags & (1 << bit)).join(' ');
}

export function icmpName(proto: number, type: number): string {
  return (proto === ICMP ? ICMP_TYPES : ICMP6_TYPES)[type] ?? `type ${type}`;
}

/** A value of the flow table's `reply` column. */
export function replyName(reply: number): string {
  if (reply === 0) return '';
  return reply >= 100 ? String(reply) : (DNS_CODES[reply - 1] ?? `code ${reply - 1}`);
}

/** Bytes as text in which nothing but lines and tabs has an effect. */
export function printableText(bytes: Buffer): string {
  return bytes
    .toString('latin1')
    .replaceAll('\r\n', '\n')
    .replace(/[^\t\n -~]/g, '·');
}
