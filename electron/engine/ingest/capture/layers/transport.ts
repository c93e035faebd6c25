import { FIN, RST, SYN } from '@shared/network/protocols';
import type { Layer, Packet } from './packet';
import { udpTunnel } from './tunnels';

const DHCP_SERVER_PORT = 67;

/** Ports count even where the rest of the header is cut. */
function readPorts(packet: Packet): void {
  if (packet.at + 4 > packet.end) return;
  const ports = packet.view.getInt32(packet.at);
  packet.sport = ports >>> 16;
  packet.dport = ports & 0xffff;
}

export function tcp(packet: Packet): Layer {
  const { at, view } = packet;
  readPorts(packet);
  if (at + 14 > packet.end) {
    if (at + 20 > packet.wireEnd) packet.fault = 'short TCP header';
    packet.fingerprint = 0;
    packet.at = packet.wireEnd;
    return packet.joinFlow();
  }
  const control = view.getUint16(at + 12);
  const flags = control & 0xff;
  const headerBytes = (control >> 10) & 0x3c;
  packet.tcpFlags = flags;
  packet.sequence = view.getInt32(at + 4);
  packet.acknowledgement = view.getInt32(at + 8);
  const checksum = at + 18 <= packet.end ? view.getInt32(at + 14) : 0;
  packet.fingerprint ^=
    Math.imul(packet.sequence ^ control, 0x9e3779b1) + packet.acknowledgement + Math.imul(checksum, 31);
  packet.at = at + headerBytes;
  if (headerBytes < 20 || packet.at > packet.wireEnd) {
    packet.fault = 'impossible TCP header length';
    packet.at = packet.wireEnd;
  } else if (flags === 0) packet.fault = 'TCP without flags';
  else if (flags & SYN && flags & (FIN | RST)) packet.fault = 'TCP SYN with FIN or RST';
  return packet.joinFlow();
}

/** Some senders give every datagram the same IP id. */
function fingerprintDatagram(packet: Packet): void {
  const { at, view } = packet;
  for (let word = at; word < at + 16 && word + 4 <= packet.end; word += 4) {
    packet.fingerprint = Math.imul(packet.fingerprint, 0x9e3779b1) ^ view.getInt32(word);
  }
}

export function udp(packet: Packet): Layer {
  const { at } = packet;
  readPorts(packet);
  // A lease is asked for and granted between different addresses.
  if (packet.sport === DHCP_SERVER_PORT || packet.dport === DHCP_SERVER_PORT) packet.pair = 0;
  fingerprintDatagram(packet);
  packet.at = at + 8;
  if (packet.at > packet.wireEnd) packet.fault = 'short UDP header';
  if (packet.at > packet.end) return packet.joinFlow();
  const length = packet.view.getUint16(at + 4);
  if (length >= 8 && at + length <= packet.wireEnd) {
    packet.wireEnd = at + length;
    if (packet.wireEnd < packet.end) packet.end = packet.wireEnd;
  } else if (length !== 0) packet.fault = 'impossible UDP length';
  return udpTunnel(packet);
}

export function sctp(packet: Packet): Layer {
  readPorts(packet);
  fingerprintDatagram(packet);
  packet.at += 12;
  return packet.joinFlow();
}

/** A header that an error message quotes is payload, and no flow. */
export function icmp(packet: Packet): Layer {
  const { at, bytes } = packet;
  if (at + 2 <= packet.end) {
    packet.icmpType = bytes[at];
    packet.icmpCode = bytes[at + 1];
  }
  if (at + 4 > packet.wireEnd) packet.fault = 'short ICMP header';
  fingerprintDatagram(packet);
  packet.at = at + 8;
  return packet.joinFlow();
}
