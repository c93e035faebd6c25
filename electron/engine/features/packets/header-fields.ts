import { formatAddress, formatIpv4 } from '@shared/network/addresses';
import { protocolName } from '@shared/network/protocols';
import * as L from '../../ingest/capture/layers/packet';
import type { Layer } from '../../ingest/capture/layers/packet';
import { flagNames } from './names';

type Format = (bytes: Buffer) => string | number;
/** A field's place counts from the start of its header. */
export type Field = [name: string, offset: number, size: number, format?: Format];

export const decimal = (bytes: Buffer): number => bytes.readUIntBE(0, bytes.length);
const bits =
  (shift: number, width: number, unit = 1): Format =>
  (bytes) =>
    ((decimal(bytes) >>> shift) & (2 ** width - 1)) * unit;
const hex: Format = (bytes) => `0x${bytes.toString('hex')}`;
const mac: Format = (bytes) => bytes.toString('hex').replace(/..(?!$)/g, '$&:');
const protocol: Format = (bytes) => protocolName(bytes[0]);
const ipv4: Format = (bytes) => formatIpv4(decimal(bytes));
const ipv6: Format = (bytes) =>
  formatAddress([
    bytes.readUInt32BE(0),
    bytes.readUInt32BE(4),
    bytes.readUInt32BE(8),
    bytes.readUInt32BE(12),
  ]);
const fragmentFlags: Format = ([flags]) =>
  [flags & 0x40 && 'don’t fragment', flags & 0x20 && 'more fragments'].filter(Boolean).join(', ') || 'none';

const PORTS: Field[] = [
  ['Source port', 0, 2],
  ['Destination port', 2, 2],
];
const NEXT_HEADER: Field = ['Next header', 0, 1, protocol];

/** The title and fields of each header that the decoder passes. */
export const HEADERS: Record<Layer, [title: string, ...fields: Field[]]> = {
  [L.ETHERNET]: ['Ethernet', ['Destination', 0, 6, mac], ['Source', 6, 6, mac], ['Type', 12, 2, hex]],
  [L.VLAN]: ['VLAN', ['Priority', 0, 1, bits(5, 3)], ['Id', 0, 2, bits(0, 12)], ['Type', 2, 2, hex]],
  [L.VN_TAG]: ['VN-Tag', ['Type', 4, 2, hex]],
  [L.FABRIC_PATH]: ['FabricPath', ['Tag', 0, 2, bits(6, 10)]],
  [L.MPLS]: ['MPLS', ['Label', 0, 3, bits(4, 20)], ['Time to live', 3, 1]],
  [L.LLC]: ['LLC', ['Destination', 0, 1, hex], ['Source', 1, 1, hex], ['Type', 6, 2, hex]],
  [L.PPPOE]: ['PPPoE', ['Session', 2, 2, hex], ['Length', 4, 2]],
  [L.PPP]: ['PPP'],
  [L.CISCO_HDLC]: ['Cisco HDLC', ['Type', 2, 2, hex]],
  [L.SLL]: ['Linux capture', ['Packet type', 0, 2], ['Source', 6, 6, mac], ['Type', 14, 2, hex]],
  [L.SLL2]: [
    'Linux capture',
    ['Type', 0, 2, hex],
    ['Interface', 4, 4],
    ['Packet type', 10, 1],
    ['Source', 12, 6, mac],
  ],
  [L.NFLOG]: ['NFLOG', ['Family', 0, 1], ['Group', 2, 2]],
  [L.LOOPBACK]: ['Loopback', ['Family', 0, 4, hex]],
  [L.FDDI]: ['FDDI', ['Destination', 1, 6, mac], ['Source', 7, 6, mac]],
  [L.RADIOTAP]: ['Radiotap'],
  [L.WIFI]: [
    '802.11',
    ['Control', 0, 2, hex],
    ['Receiver', 4, 6, mac],
    ['Transmitter', 10, 6, mac],
    ['Third address', 16, 6, mac],
  ],
  [L.RAW_IP]: ['IP'],
  [L.ARP]: [
    'ARP',
    ['Operation', 6, 2],
    ['Sender', 8, 6, mac],
    ['Sender address', 14, 4, ipv4],
    ['Target address', 24, 4, ipv4],
  ],
  [L.IPV4]: [
    'IPv4',
    ['Header length', 0, 1, bits(0, 4, 4)],
    ['Service class', 1, 1, hex],
    ['Length', 2, 2],
    ['Id', 4, 2, hex],
    ['Flags', 6, 1, fragmentFlags],
    ['Fragment offset', 6, 2, bits(0, 13, 8)],
    ['Time to live', 8, 1],
    ['Protocol', 9, 1, protocol],
    ['Checksum', 10, 2, hex],
    ['Source', 12, 4, ipv4],
    ['Destination', 16, 4, ipv4],
  ],
  [L.IPV6]: [
    'IPv6',
    ['Traffic class', 0, 2, bits(4, 8)],
    ['Flow label', 1, 3, bits(0, 20)],
    ['Payload length', 4, 2],
    ['Next header', 6, 1, protocol],
    ['Hop limit', 7, 1],
    ['Source', 8, 16, ipv6],
    ['Destination', 24, 16, ipv6],
  ],
  [L.IPV6_OPTIONS]: ['IPv6 extension', NEXT_HEADER],
  [L.IPV6_FRAGMENT]: [
    'IPv6 fragment',
    NEXT_HEADER,
    ['Offset', 2, 2, bits(3, 13, 8)],
    ['More', 3, 1, bits(0, 1)],
    ['Id', 4, 4, hex],
  ],
  [L.AUTHENTICATION]: ['Authentication header', NEXT_HEADER, ['SPI', 4, 4, hex], ['Sequence', 8, 4]],
  [L.TCP_HEADER]: [
    'TCP',
    ...PORTS,
    ['Sequence', 4, 4],
    ['Acknowledges', 8, 4],
    ['Header length', 12, 1, bits(4, 4, 4)],
    ['Flags', 13, 1, ([flags]) => flagNames(flags) || 'none'],
    ['Window', 14, 2],
    ['Checksum', 16, 2, hex],
    ['Urgent pointer', 18, 2],
  ],
  [L.UDP_HEADER]: ['UDP', ...PORTS, ['Length', 4, 2], ['Checksum', 6, 2, hex]],
  [L.SCTP_HEADER]: ['SCTP', ...PORTS, ['Verification tag', 4, 4, hex], ['Checksum', 8, 4, hex]],
  [L.ICMP_HEADER]: [
    'ICMP',
    ['Type', 0, 1],
    ['Code', 1, 1],
    ['Checksum', 2, 2, hex],
    ['Rest of header', 4, 4, hex],
  ],
  [L.GRE]: ['GRE', ['Flags', 0, 2, hex], ['Type', 2, 2, hex]],
  [L.ERSPAN]: ['ERSPAN', ['VLAN', 0, 2, bits(0, 12)], ['Session', 2, 2, bits(0, 10)]],
  [L.VXLAN]: ['VXLAN', ['Network', 4, 3]],
  [L.GENEVE]: ['Geneve', ['Type', 2, 2, hex], ['Network', 4, 3]],
  [L.GTP_U]: ['GTP-U', ['Length', 2, 2], ['Tunnel', 4, 4, hex]],
};

const TCP_OPTIONS: Record<number, string> = {
  2: 'Segment size',
  3: 'Window scale',
  4: 'SACK permitted',
  5: 'SACK',
  8: 'Timestamps',
  30: 'Multipath',
  34: 'Fast open',
};

export function tcpOptionFields(header: Buffer): Field[] {
  const [END, PADDING] = [0, 1];
  const value: Format = (option) =>
    option.length === 2 ? 'yes' : (option.length <= 4 ? decimal : hex)(option.subarray(2));
  const fields: Field[] = [];
  for (let at = 20; at + 2 <= header.length && header[at] !== END;) {
    const size = header[at] === PADDING ? 1 : Math.max(2, header[at + 1]);
    if (size > 1) fields.push([TCP_OPTIONS[header[at]] ?? `Option ${header[at]}`, at, size, value]);
    at += size;
  }
  return fields;
}
