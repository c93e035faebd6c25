import { ICMP, ICMP6, SCTP, TCP, TUNNEL_NAMES, UDP } from '@shared/network/protocols';
import * as L from './packet';
import type { Layer, Packet } from './packet';

const IP_IN_IP = TUNNEL_NAMES.indexOf('ip-in-ip');
const CUT_IP = 'cut within the IP header';
export const IPV4_BYTES = 20;
export const IPV6_BYTES = 40;

function byProtocol(packet: Packet, proto: number): Layer {
  packet.proto = proto;
  switch (proto) {
    case TCP:
      return L.TCP_HEADER;
    case UDP:
      return L.UDP_HEADER;
    case ICMP:
    case ICMP6:
      return L.ICMP_HEADER;
    case SCTP:
      return L.SCTP_HEADER;
    case 51:
      return L.AUTHENTICATION;
    case 4:
    case 41:
      return packet.enterTunnel(IP_IN_IP, L.RAW_IP);
    case 47:
      return L.GRE;
    default:
      return packet.joinFlow();
  }
}

/** As `byProtocol`, where extension headers may follow too. */
function byNextHeader(packet: Packet, next: number): Layer {
  const isIpv6 = packet.bytes[packet.ipAt] >> 4 === 6;
  packet.proto = next;
  if (isIpv6 && (next === 0 || next === 43 || next === 60)) return L.IPV6_OPTIONS;
  return isIpv6 && next === 44 ? L.IPV6_FRAGMENT : byProtocol(packet, next);
}

/** Takes the datagram's size from its header, so that padding is no payload and a snap length loses no bytes. */
function bound(packet: Packet, length: number): void {
  const end = packet.at + length;
  if (end > packet.wireEnd) packet.fault = 'IP length beyond the frame';
  if (end < packet.end) packet.end = end;
  packet.wireEnd = end;
  packet.ipAt = packet.at;
  packet.ipBytes = length;
  packet.clearTransport();
}

export function ipv4(packet: Packet): Layer {
  const { at, view } = packet;
  if (at + IPV4_BYTES > packet.end) return packet.skip(CUT_IP);
  const first = view.getInt32(at);
  if (first >>> 28 !== 4) return first >>> 28 === 6 ? L.IPV6 : packet.skip('not IP: unknown version');
  const headerBytes = (first >> 22) & 0x3c;
  // Segmentation offload leaves the length for the network card to fill in.
  const length = first & 0xffff || packet.wireEnd - at;
  if (headerBytes < IPV4_BYTES || length < headerBytes) return packet.skip('impossible IPv4 length');
  bound(packet, length);
  packet.coded = false;
  packet.src = view.getInt32(at + 12);
  packet.dst = view.getInt32(at + 16);
  packet.sender = packet.src;
  packet.pair = packet.src ^ packet.dst;
  packet.at = at + headerBytes;
  const fragmenting = view.getInt32(at + 4);
  packet.fingerprint = fragmenting ^ Math.imul(length, 0x85ebca77);
  const proto = view.getUint8(at + 9);
  if ((fragmenting & 0x3fff) === 0) return byProtocol(packet, proto);
  return fragment(
    packet,
    proto,
    fragmenting >>> 16,
    8 * (fragmenting & 0x1fff),
    (fragmenting & 0x2000) !== 0,
  );
}

function fragment(packet: Packet, proto: number, id: number, offset: number, more: boolean): Layer {
  packet.proto = proto;
  packet.fingerprint = Math.imul(packet.fingerprint + id, 0x9e3779b1) ^ offset;
  packet.fragmentId = id;
  packet.fragmentOffset = offset;
  packet.moreFragments = more;
  packet.joinFlow();
  return L.FRAGMENT;
}

function ipv6Code({ addresses, view }: Packet, at: number): number {
  if (!addresses) return 0;
  return addresses.add(
    view.getInt32(at),
    view.getInt32(at + 4),
    view.getInt32(at + 8),
    view.getInt32(at + 12),
  );
}

export function ipv6(packet: Packet): Layer {
  const { at, view, bytes } = packet;
  if (at + IPV6_BYTES > packet.end) return packet.skip(CUT_IP);
  if (bytes[at] >> 4 !== 6) return packet.skip('not IP: unknown version');
  const NO_NEXT_HEADER = 59;
  const stated = view.getUint16(at + 4);
  const next = bytes[at + 6];
  // Jumbograms and segmentation offload state no length.
  bound(packet, stated === 0 && next !== NO_NEXT_HEADER ? packet.wireEnd - at : IPV6_BYTES + stated);
  packet.coded = true;
  packet.src = ipv6Code(packet, at + 8);
  packet.dst = ipv6Code(packet, at + 24);
  packet.sender = view.getInt32(at + 12) ^ view.getInt32(at + 20);
  packet.pair = packet.sender ^ view.getInt32(at + 28) ^ view.getInt32(at + 36);
  packet.fingerprint = stated;
  packet.at = at + IPV6_BYTES;
  return byNextHeader(packet, next);
}

/** Passes a header that starts with the next one's number and its own length, in the given units. */
function extension(packet: Packet, unit: number): Layer {
  const { at, bytes } = packet;
  if (at + 2 > packet.end) return packet.joinFlow();
  packet.at = at + 8 + unit * bytes[at + 1];
  if (packet.at > packet.wireEnd) packet.fault = 'extension header beyond the packet';
  return byNextHeader(packet, bytes[at]);
}

export const ipv6Options = (packet: Packet): Layer => extension(packet, 8);
export const authentication = (packet: Packet): Layer => extension(packet, 4);

export function ipv6Fragment(packet: Packet): Layer {
  const { at, view, bytes } = packet;
  if (at + 8 > packet.end) return packet.joinFlow();
  const place = view.getUint16(at + 2);
  packet.at = at + 8;
  if ((place & 0xfff9) === 0) return byNextHeader(packet, bytes[at]);
  return fragment(packet, bytes[at], view.getInt32(at + 4), place & 0xfff8, (place & 1) === 1);
}
