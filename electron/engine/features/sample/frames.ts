import ipaddr from 'ipaddr.js';
import { ICMP, TCP, UDP } from '@shared/network/protocols';

export interface Host {
  address: string;
  /** Four or sixteen. */
  bytes: Buffer;
  mac: Buffer;
}

export const hex = (digits: string): Buffer => Buffer.from(digits.replaceAll(' ', ''), 'hex');

export const word = (value: number): Buffer => Buffer.of(value >> 8, value & 255);

/** Hardware addresses are locally administered, so they name no vendor. */
export function hostAt(address: string, mac?: Buffer): Host {
  const bytes = Buffer.from(ipaddr.parse(address).toByteArray());
  return { address, bytes, mac: mac ?? Buffer.of(2, 0, ...bytes.subarray(-4)) };
}

export const BROADCAST = hostAt('255.255.255.255', hex('ffffffffffff'));

const ETHERNET_BYTES = 14;
const MIN_FRAME_BYTES = 60;
const CHECKSUM_AT: Record<number, number> = { [TCP]: 16, [UDP]: 6, [ICMP]: 2 };

function sumWords(bytes: Buffer, start: number, end: number): number {
  let sum = 0;
  for (let at = start; at < end; at += 2) sum += (bytes[at] << 8) + (at + 1 < end ? bytes[at + 1] : 0);
  return sum;
}

/** RFC 1071, with zero sent as all ones because UDP reads zero as "no checksum". */
const checksum = (sum: number): number => 0xffff - (sum % 0xffff);

function ethernet(from: Host, to: Host, type: number, length: number): Buffer {
  const frame = Buffer.allocUnsafe(Math.max(MIN_FRAME_BYTES, ETHERNET_BYTES + length)).fill(0);
  frame.set(to.mac);
  frame.set(from.mac, 6);
  frame.writeUInt16BE(type, 12);
  return frame;
}

const IPV4_HEADER = hex('4500 0000 0000 4000 4000 0000');
const IPV6_HEADER = hex('6000 0000 0000 0040');

export function ipFrame(from: Host, to: Host, proto: number, header: Buffer, payload: Buffer): Buffer {
  const isIpv6 = from.bytes.length === 16;
  const [ip, length] = [ETHERNET_BYTES, header.length + payload.length];
  const transport = ip + (isIpv6 ? 40 : 20);
  const addresses = transport - 2 * from.bytes.length;
  const frame = ethernet(from, to, isIpv6 ? 0x86dd : 0x0800, transport - ip + length);
  frame.set(isIpv6 ? IPV6_HEADER : IPV4_HEADER, ip);
  frame.set(from.bytes, addresses);
  frame.set(to.bytes, addresses + from.bytes.length);
  frame.set(header, transport);
  frame.set(payload, transport + header.length);
  if (isIpv6) {
    frame.writeUInt16BE(length, ip + 4);
    frame[ip + 6] = proto;
  } else {
    frame.writeUInt16BE(20 + length, ip + 2);
    frame[ip + 9] = proto;
    frame.writeUInt16BE(checksum(sumWords(frame, ip, transport)) % 0xffff, ip + 10);
  }
  const pseudoHeader = proto === ICMP ? 0 : sumWords(frame, addresses, transport) + proto + length;
  const sum = checksum(pseudoHeader + sumWords(frame, transport, transport + length));
  frame.writeUInt16BE(proto === UDP ? sum : sum % 0xffff, transport + CHECKSUM_AT[proto]);
  return frame;
}

export function udpFrame(from: Host, sport: number, to: Host, dport: number, payload: Buffer): Buffer {
  const header = Buffer.concat([word(sport), word(dport), word(8 + payload.length), word(0)]);
  return ipFrame(from, to, UDP, header, payload);
}

export function arpFrame(from: Host, to: Host, operation: 'request' | 'reply'): Buffer {
  const asks = operation === 'request';
  const frame = ethernet(from, asks ? BROADCAST : to, 0x0806, 28);
  const target = asks ? Buffer.alloc(6) : to.mac;
  const fields = [hex('0001 0800 06 04'), word(asks ? 1 : 2), from.mac, from.bytes, target, to.bytes];
  frame.set(Buffer.concat(fields), ETHERNET_BYTES);
  return frame;
}
