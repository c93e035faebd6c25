import { TCP } from '@shared/network/protocols';
import type { CaptureRecord } from '../containers/container';
import * as link from './link';
import * as network from './network';
import * as L from './packet';
import type { Layer, Packet } from './packet';
import * as transport from './transport';
import * as tunnels from './tunnels';

/** Each reads the header at `packet.at`, moves past it, and says what comes next. */
const STEPS: Record<Layer, (packet: Packet) => Layer> = {
  [L.ETHERNET]: link.ethernet,
  [L.VLAN]: link.vlan,
  [L.VN_TAG]: link.vnTag,
  [L.FABRIC_PATH]: link.fabricPath,
  [L.MPLS]: link.mpls,
  [L.LLC]: link.llc,
  [L.PPPOE]: link.pppoe,
  [L.PPP]: link.ppp,
  [L.CISCO_HDLC]: link.ciscoHdlc,
  [L.SLL]: link.sll,
  [L.SLL2]: link.sll2,
  [L.NFLOG]: link.nflog,
  [L.LOOPBACK]: link.loopback,
  [L.FDDI]: link.fddi,
  [L.RADIOTAP]: link.radiotap,
  [L.WIFI]: link.wifi,
  [L.RAW_IP]: link.rawIp,
  [L.ARP]: link.arp,
  [L.IPV4]: network.ipv4,
  [L.IPV6]: network.ipv6,
  [L.IPV6_OPTIONS]: network.ipv6Options,
  [L.IPV6_FRAGMENT]: network.ipv6Fragment,
  [L.AUTHENTICATION]: network.authentication,
  [L.TCP_HEADER]: transport.tcp,
  [L.UDP_HEADER]: transport.udp,
  [L.SCTP_HEADER]: transport.sctp,
  [L.ICMP_HEADER]: transport.icmp,
  [L.GRE]: tunnels.gre,
  [L.ERSPAN]: tunnels.erspan,
  [L.VXLAN]: tunnels.vxlan,
  [L.GENEVE]: tunnels.geneve,
  [L.GTP_U]: tunnels.gtp,
};

const ETHERNET_LINK = 1;
/** The Ethernet type, and the start of an IPv4 header without options. */
const PLAIN_IPV4 = 0x080045;

/** The strand of a whole TCP segment in IPv4 on plain Ethernet, or -1 for a packet that takes `decode` to tell. */
export function plainStrand(view: DataView, { start, end, linkType }: CaptureRecord): number {
  if (linkType !== ETHERNET_LINK || start + 34 > end || view.getInt32(start + 12) >> 8 !== PLAIN_IPV4)
    return -1;
  if (link.mayBeMisfiledWifi(view.getUint8(start))) return -1;
  // The fragment's place, the time to live and the protocol; and a length that holds the header.
  const isPlain =
    (view.getInt32(start + 20) & 0x3fff00ff) === TCP && view.getUint16(start + 16) >= network.IPV4_BYTES;
  return isPlain ? L.strandOf(view.getInt32(start + 26) ^ view.getInt32(start + 30)) : -1;
}

/** Decodes a record of `packet.bytes` down to its innermost transport header, and says where that ended. */
export function decode(packet: Packet, record: CaptureRecord, maxTunnels = L.MAX_TUNNELS): Layer {
  packet.at = record.start;
  packet.end = record.end;
  packet.wireEnd = record.start + record.wireBytes;
  packet.fault = '';
  packet.tunnels = 0;
  packet.maxTunnels = maxTunnels;
  let layer = link.firstLayer(packet, record.linkType);
  if (packet.trace) packet.trace = [];
  else {
    // The usual stack is called directly, which lets the compiler inline it.
    if (layer === L.ETHERNET) layer = link.ethernet(packet);
    if (layer === L.IPV4) layer = network.ipv4(packet);
    if (layer === L.TCP_HEADER) layer = transport.tcp(packet);
  }
  while (layer > L.SKIP) {
    packet.trace?.push([layer, packet.at]);
    layer = STEPS[layer](packet);
  }
  // A tunnel that holds no IP is itself the flow.
  return layer === L.SKIP && packet.tunnels > 0 ? decode(packet, record, packet.tunnels - 1) : layer;
}
