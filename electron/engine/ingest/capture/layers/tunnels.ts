import { TUNNEL_NAMES } from '@shared/network/protocols';
import { byEthertype, CUT_LINK, passing } from './link';
import * as L from './packet';
import type { Layer, Packet } from './packet';

const KIND = {
  gre: TUNNEL_NAMES.indexOf('gre'),
  erspan: TUNNEL_NAMES.indexOf('erspan'),
  vxlan: TUNNEL_NAMES.indexOf('vxlan'),
  geneve: TUNNEL_NAMES.indexOf('geneve'),
  gtp: TUNNEL_NAMES.indexOf('gtp-u'),
};
const PORT = { vxlan: 4789, linuxVxlan: 8472, geneve: 6081, gtp: 2152 };

/** A port only proposes a tunnel. The header must fit, and decoding returns here if no packet is inside. */
export function udpTunnel(packet: Packet): Layer {
  const { at, bytes, dport } = packet;
  if (at + 8 > packet.end) return packet.joinFlow();
  if ((dport === PORT.vxlan || dport === PORT.linuxVxlan) && bytes[at] & 0x08) {
    return packet.enterTunnel(KIND.vxlan, L.VXLAN);
  }
  if (dport === PORT.geneve && bytes[at] >> 6 === 0) return packet.enterTunnel(KIND.geneve, L.GENEVE);
  const isGtpData = bytes[at] >> 4 === 3 && bytes[at + 1] === 0xff;
  if (isGtpData && (dport === PORT.gtp || packet.sport === PORT.gtp))
    return packet.enterTunnel(KIND.gtp, L.GTP_U);
  return packet.joinFlow();
}

export const vxlan = (packet: Packet): Layer => passing(packet, 8, L.ETHERNET);

export function geneve(packet: Packet): Layer {
  const { at, bytes, view } = packet;
  return passing(packet, 8 + 4 * (bytes[at] & 0x3f), byEthertype(packet, view.getUint16(at + 2)));
}

export function gtp(packet: Packet): Layer {
  const { at, bytes, end } = packet;
  let size = bytes[at] & 7 ? 12 : 8;
  // Each extension header ends with the type of the next.
  while (bytes[at] & 4 && at + size < end && bytes[at + size - 1] !== 0) {
    if (bytes[at + size] === 0) return packet.skip(CUT_LINK);
    size += 4 * bytes[at + size];
  }
  return passing(packet, size, L.RAW_IP);
}

export function gre(packet: Packet): Layer {
  const { at, view } = packet;
  if (at + 4 > packet.end || packet.tunnels >= packet.maxTunnels) return packet.joinFlow();
  const flags = view.getUint16(at);
  const type = view.getUint16(at + 2);
  const sequenced = (flags & 0x1000) !== 0;
  const acknowledges = (flags & 0x87) === 0x81;
  const size =
    4 + (flags & 0xc000 ? 4 : 0) + (flags & 0x2000 ? 4 : 0) + (sequenced ? 4 : 0) + (acknowledges ? 4 : 0);
  const mirrored = type === 0x88be || type === 0x22eb;
  // ERSPAN type I has no header of its own, and no sequence number.
  const inner = !mirrored ? byEthertype(packet, type) : type === 0x88be && !sequenced ? L.ETHERNET : L.ERSPAN;
  return packet.enterTunnel(mirrored ? KIND.erspan : KIND.gre, passing(packet, size, inner));
}

export function erspan(packet: Packet): Layer {
  const { at, bytes } = packet;
  if (at + 12 > packet.end) return packet.skip(CUT_LINK);
  const isTypeThree = bytes[at] >> 4 === 2;
  return passing(packet, !isTypeThree ? 8 : bytes[at + 11] & 1 ? 20 : 12, L.ETHERNET);
}
