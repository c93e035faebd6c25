import * as L from './packet';
import type { Layer, Packet } from './packet';

const BY_LINK_TYPE = new Map<number, Layer>([
  [0, L.LOOPBACK],
  [1, L.ETHERNET],
  [9, L.PPP],
  [10, L.FDDI],
  [12, L.RAW_IP],
  [14, L.RAW_IP],
  [50, L.PPP],
  [51, L.PPPOE],
  [101, L.RAW_IP],
  [104, L.CISCO_HDLC],
  [105, L.WIFI],
  [108, L.LOOPBACK],
  [113, L.SLL],
  [127, L.RADIOTAP],
  [228, L.RAW_IP],
  [229, L.RAW_IP],
  [239, L.NFLOG],
  [276, L.SLL2],
]);

/** From https://www.tcpdump.org/linktypes.html */
const OTHER_LINKS: Record<number, string> = {
  6: 'Token Ring',
  107: 'Frame Relay',
  119: 'Prism 802.11',
  140: 'SS7 MTP2',
  187: 'Bluetooth',
  189: 'USB',
  192: 'PPI',
  195: 'IEEE 802.15.4',
  197: 'ERF',
  201: 'Bluetooth',
  220: 'USB',
  227: 'CAN bus',
  249: 'USB',
  251: 'Bluetooth LE',
  252: 'exported PDUs',
  253: 'Netlink',
};

const OTHER_ETHERTYPES = new Map(
  Object.entries({
    0x0842: 'Wake-on-LAN',
    0x6002: 'DEC MOP',
    0x8035: 'RARP',
    0x809b: 'AppleTalk',
    0x8137: 'IPX',
    0x8808: 'Ethernet flow control',
    0x8809: 'LACP',
    0x8863: 'PPPoE discovery',
    0x888e: '802.1X',
    0x8892: 'PROFINET',
    0x88a4: 'EtherCAT',
    0x88b8: 'GOOSE',
    0x88cc: 'LLDP',
    0x88e1: 'HomePlug',
    0x88e5: 'MACsec',
    0x88f7: 'PTP',
    0x9000: 'Ethernet loopback',
  }).map(([type, name]) => [Number(type), `not IP: ${name}`]),
);

const OTHER_LLC: Record<number, string> = {
  0x42: 'not IP: spanning tree',
  0xe0: 'not IP: IPX',
  0xf0: 'not IP: NetBEUI',
  0xfe: 'not IP: OSI',
};

export const CUT_LINK = 'cut before the IP header';
const MAX_ETHERNET_LENGTH = 1500;

export function firstLayer(packet: Packet, linkType: number): Layer {
  if (linkType === 1) return L.ETHERNET;
  if (linkType < 0) return packet.skip('from an interface that the file does not describe');
  const layer = BY_LINK_TYPE.get(linkType);
  if (layer !== undefined) return layer;
  return packet.skip(`link type ${linkType}${linkType in OTHER_LINKS ? ` (${OTHER_LINKS[linkType]})` : ''}`);
}

export function byEthertype(packet: Packet, type: number): Layer {
  switch (type) {
    case 0x0800:
      return L.IPV4;
    case 0x86dd:
      return L.IPV6;
    case 0x8100:
    case 0x88a8:
    case 0x9100:
      return L.VLAN;
    case 0x0806:
      return L.ARP;
    case 0x8847:
    case 0x8848:
      return L.MPLS;
    case 0x8864:
      return L.PPPOE;
    case 0x880b:
      return L.PPP;
    case 0x8926:
      return L.VN_TAG;
    case 0x8903:
      return L.FABRIC_PATH;
    case 0x6558:
      return L.ETHERNET;
    default:
      if (type <= MAX_ETHERNET_LENGTH) return L.LLC;
      return packet.skip(OTHER_ETHERTYPES.get(type) ?? 'not IP: other EtherType');
  }
}

/** Passes a header of fixed size that names what follows by an EtherType. */
function typed(packet: Packet, size: number, typeAt: number): Layer {
  const { at } = packet;
  if (at + size > packet.end) return packet.skip(CUT_LINK);
  packet.at = at + size;
  return byEthertype(packet, packet.view.getUint16(at + typeAt));
}

/** Passes a header of which only the size matters. */
export function passing(packet: Packet, size: number, next: Layer): Layer {
  if (packet.at + size > packet.end) return packet.skip(CUT_LINK);
  packet.at += size;
  return next;
}

export function ethernet(packet: Packet): Layer {
  const { at, bytes } = packet;
  if (at + 14 > packet.end) return packet.skip(CUT_LINK);
  if (mayBeMisfiledWifi(bytes[at]) && isMisfiledWifi(packet)) return L.WIFI;
  packet.at = at + 14;
  return byEthertype(packet, packet.view.getUint16(at + 12));
}

export const mayBeMisfiledWifi = (firstByte: number): boolean => (firstByte & 0x7f) === 0x08;

/** Windows' pktmon files 802.11 data frames as Ethernet. They give themselves away by the SNAP header after theirs. */
function isMisfiledWifi({ at, end, bytes, view }: Packet): boolean {
  const snapAt = at + wifiHeaderBytes(bytes[at], bytes[at + 1]);
  if (snapAt + 8 > end || view.getUint32(snapAt) !== 0xaaaa0300 || view.getUint16(snapAt + 4) !== 0)
    return false;
  return [0x0800, 0x86dd, 0x0806, 0x888e].includes(view.getUint16(snapAt + 6));
}

function wifiHeaderBytes(kind: number, flags: number): number {
  const hasQos = (kind & 0x80) !== 0;
  return ((flags & 3) === 3 ? 30 : 24) + (hasQos ? (flags & 0x80 ? 6 : 2) : 0);
}

export const vlan = (packet: Packet): Layer => typed(packet, 4, 2);
export const vnTag = (packet: Packet): Layer => typed(packet, 6, 4);
export const ciscoHdlc = (packet: Packet): Layer => typed(packet, 4, 2);
export const sll = (packet: Packet): Layer => typed(packet, 16, 14);
export const sll2 = (packet: Packet): Layer => typed(packet, 20, 0);
export const fabricPath = (packet: Packet): Layer => passing(packet, 2, L.ETHERNET);
export const fddi = (packet: Packet): Layer => passing(packet, 13, L.LLC);
export const pppoe = (packet: Packet): Layer => passing(packet, 6, L.PPP);
/** The address family's value and byte order differ between systems, and the IP version says the same. */
export const loopback = (packet: Packet): Layer => passing(packet, 4, L.RAW_IP);

export function rawIp(packet: Packet): Layer {
  if (packet.at >= packet.end) return packet.skip(CUT_LINK);
  const version = packet.bytes[packet.at] >> 4;
  return version === 4 ? L.IPV4 : version === 6 ? L.IPV6 : packet.skip('not IP: unknown version');
}

export function llc(packet: Packet): Layer {
  const { at, bytes } = packet;
  if (at + 3 > packet.end) return packet.skip(CUT_LINK);
  if (bytes[at] === 0x06) return passing(packet, 3, L.IPV4);
  if (bytes[at] !== 0xaa) return packet.skip(OTHER_LLC[bytes[at]] ?? 'not IP: other LLC');
  // Only under the zero and bridge-tunnel organisation codes does SNAP carry an EtherType.
  if (
    at + 8 <= packet.end &&
    (bytes[at + 3] | bytes[at + 4] || (bytes[at + 5] !== 0 && bytes[at + 5] !== 0xf8))
  ) {
    return packet.skip('not IP: CDP or the like');
  }
  return typed(packet, 8, 6);
}

export function mpls(packet: Packet): Layer {
  const { at, bytes } = packet;
  if (at + 5 > packet.end) return packet.skip(CUT_LINK);
  packet.at = at + 4;
  if ((bytes[at + 2] & 1) === 0) return L.MPLS;
  // Nothing names what follows the last label. A pseudowire's control word starts with zero (RFC 4385).
  const nibble = bytes[at + 4] >> 4;
  return nibble === 4 || nibble === 6 ? L.RAW_IP : passing(packet, nibble === 0 ? 4 : 0, L.ETHERNET);
}

export function ppp(packet: Packet): Layer {
  const { bytes } = packet;
  let { at } = packet;
  if (at + 4 > packet.end) return packet.skip(CUT_LINK);
  if (bytes[at] === 0x0f || bytes[at] === 0x8f) return L.CISCO_HDLC;
  if (bytes[at] === 0xff && bytes[at + 1] === 0x03) at += 2;
  // An odd first byte is the whole protocol number (RFC 1661, 6.5).
  const protocol = bytes[at] & 1 ? bytes[at++] : (bytes[at++] << 8) | bytes[at++];
  packet.at = at;
  if (protocol === 0x21) return L.IPV4;
  if (protocol === 0x57) return L.IPV6;
  return protocol === 0x0281 || protocol === 0x0283
    ? L.MPLS
    : packet.skip('not IP: PPP control or compressed');
}

export function nflog(packet: Packet): Layer {
  const PAYLOAD = 9;
  const { view, bytes, end } = packet;
  for (let at = packet.at + 4; at + 4 <= end;) {
    // Attributes are in the byte order of the capturing machine. Their types are small, which gives it away.
    const littleEndian = bytes[at + 2] !== 0;
    if (view.getUint16(at + 2, littleEndian) === PAYLOAD)
      return passing(packet, at + 4 - packet.at, L.RAW_IP);
    at += Math.max(4, (view.getUint16(at, littleEndian) + 3) & ~3);
  }
  return packet.skip('NFLOG record without a packet');
}

export function radiotap(packet: Packet): Layer {
  if (packet.at + 8 > packet.end) return packet.skip(CUT_LINK);
  return passing(packet, Math.max(8, packet.view.getUint16(packet.at + 2, true)), L.WIFI);
}

export function wifi(packet: Packet): Layer {
  const { at, bytes, end } = packet;
  if (at + 2 > end) return packet.skip(CUT_LINK);
  const [kind, flags] = [bytes[at], bytes[at + 1]];
  if ((kind & 0x0c) !== 0x08 || kind & 0x40) return packet.skip('802.11 management or control');
  const hasQos = (kind & 0x80) !== 0;
  const qosAt = (flags & 3) === 3 ? 30 : 24;
  let size = wifiHeaderBytes(kind, flags);
  // An aggregate's first subframe has a header of its own.
  if (hasQos && at + size <= end && bytes[at + qosAt] & 0x80) size += 14;
  const isSnap = (offset: number): boolean =>
    at + offset + 2 <= end && packet.view.getUint16(at + offset) === 0xaaaa;
  // Some drivers pad the header to four bytes, and some decrypt but leave the flag set.
  if (!isSnap(size) && size % 4 === 2 && isSnap(size + 2)) size += 2;
  if (flags & 0x40 && !(isSnap(size) && bytes[at + size + 2] === 3)) return packet.skip('encrypted 802.11');
  return passing(packet, size, L.LLC);
}

export function arp(packet: Packet): Layer {
  const { at, view } = packet;
  const usual = at + 28 <= packet.end && view.getUint32(at + 2) === 0x08000604;
  return usual ? L.CLAIM : packet.skip('ARP');
}
