import { ABSENT, ACK, SYN } from '@shared/network/protocols';
import type { AddressBookBuilder } from '../../../traffic/address-book';
import { PacketFacts } from '../../../traffic/packet-facts';

// Where decoding ends.
/** The packet joins a flow. Its payload lies from `at` to `end`. */
export const FLOW = 0;
/** A part of an IP datagram, which lies from `at` to `end`. */
export const FRAGMENT = 1;
/** An ARP message for IPv4 over Ethernet starts at `at`. */
export const CLAIM = 2;
/** The packet joins no flow, for the reason in `fault`. */
export const SKIP = 3;

// The headers that can come next.
export const ETHERNET = 4;
export const VLAN = 5;
export const VN_TAG = 6;
export const FABRIC_PATH = 7;
export const MPLS = 8;
export const LLC = 9;
export const PPPOE = 10;
export const PPP = 11;
export const CISCO_HDLC = 12;
export const SLL = 13;
export const SLL2 = 14;
export const NFLOG = 15;
export const LOOPBACK = 16;
export const FDDI = 17;
export const RADIOTAP = 18;
export const WIFI = 19;
export const RAW_IP = 20;
export const ARP = 21;
export const IPV4 = 22;
export const IPV6 = 23;
export const IPV6_OPTIONS = 24;
export const IPV6_FRAGMENT = 25;
export const AUTHENTICATION = 26;
export const TCP_HEADER = 27;
export const UDP_HEADER = 28;
export const SCTP_HEADER = 29;
export const ICMP_HEADER = 30;
export const GRE = 31;
export const ERSPAN = 32;
export const VXLAN = 33;
export const GENEVE = 34;
export const GTP_U = 35;

/** A header or an ending, as above. */
export type Layer = number;

/** The innermost flow is found within this many tunnels. */
export const MAX_TUNNELS = 4;

/** Pairs of addresses fall into this many strands. What is remembered across flows is kept apart for each. */
export const STRANDS = 8;
export const strandOf = (pair: number): number => Math.imul(pair, 0x9e3779b1) >>> 29;

/** A cursor over one packet, and what its headers have said so far. One instance serves all packets. */
export class Packet extends PacketFacts {
  bytes: Buffer = Buffer.alloc(0);
  view: DataView = new DataView(new ArrayBuffer(0));
  /** Where the next header starts. */
  at = 0;
  /** Where the captured bytes of the innermost datagram end, and where they would without a snap length. */
  end = 0;
  wireEnd = 0;
  /** Where the innermost IP header starts. */
  ipAt = 0;
  /** Why the packet is skipped, or what is wrong with one that joins a flow. */
  fault = '';

  /** Stand for the sender's address, and for both addresses in either order. Unlike codes, any thread finds the same. */
  sender = 0;
  pair = 0;
  acknowledgement = 0;

  fragmentId = 0;
  fragmentOffset = 0;
  moreFragments = false;

  tunnels = 0;
  maxTunnels = MAX_TUNNELS;
  /** Of the outermost tunnel: an index into TUNNEL_NAMES, and its ends in the manner of `src` and `dst`. */
  tunnel = 0;
  outerCoded = false;
  outerSrc = 0;
  outerDst = 0;

  /** If set, receives each header's layer and offset. */
  trace: [layer: Layer, at: number][] | null = null;

  /** Without an address book, IPv6 addresses are not looked at. */
  constructor(readonly addresses: AddressBookBuilder | null = null) {
    super();
  }

  get strand(): number {
    return strandOf(this.pair);
  }

  /** The sequence number of a segment's first byte of payload. */
  get payloadSequence(): number {
    return this.tcpFlags & SYN ? (this.sequence + 1) | 0 : this.sequence;
  }

  /** A keep-alive carries one meaningless byte from before the stream, and nothing to push. */
  get mayBeKeepAlive(): boolean {
    return this.payloadBytes === 1 && (this.tcpFlags === ACK || this.bytes[this.at] === 0);
  }

  /** Forgets what the transport header of an outer or earlier datagram said. */
  clearTransport(): void {
    this.sport = this.dport = this.icmpType = this.icmpCode = ABSENT;
    this.tcpFlags = 0;
  }

  skip(reason: string): Layer {
    this.fault = reason;
    return SKIP;
  }

  /** Ends decoding, with whatever follows as the payload. */
  joinFlow(): Layer {
    if (this.at > this.wireEnd) this.at = this.wireEnd;
    this.payloadBytes = this.wireEnd - this.at;
    if (this.at > this.end) this.at = this.end;
    return FLOW;
  }

  /** Goes on to `inner`, unless this tunnel is one too many or proved to be none. */
  enterTunnel(kind: number, inner: Layer): Layer {
    if (this.tunnels >= this.maxTunnels) return this.joinFlow();
    if (this.tunnels++ === 0) {
      this.tunnel = kind;
      this.outerCoded = this.coded;
      this.outerSrc = this.src;
      this.outerDst = this.dst;
    }
    return inner;
  }
}
