import type { Protocol } from '../cells/protocols';
import type { TableFormat } from '../rows/format';
import { octet, type RowReader } from '../rows/row-reader';
import { readInfo } from './wireshark';

const COMMA = 0x2c;
const IPV6_HEADER_BYTES = 40;

/**
 * A field that occurs twice in a packet has both values, with a comma between. In a tunnel the last is the
 * flow's; in an ICMP error, which quotes another packet's header, the first is.
 */
function keepOneOccurrence(row: RowReader): string {
  const { cells, columns } = row;
  const quotes =
    /^(1|58),/.test(row.word(columns.proto)) || row.word(columns.protocolName).startsWith('ICMP');
  const nested = [columns.src, columns.dst].some((field) => row.word(field).includes(','));
  const layered = [columns.proto, columns.src, columns.dst, columns.sport, columns.dport, columns.flags];
  const keep = (column: number, first: boolean): void => {
    for (let at = cells.starts[column]; column < cells.count && at < cells.ends[column]; at++) {
      if (cells.bytes[at] !== COMMA) continue;
      if (first) cells.ends[column] = at;
      else cells.starts[column] = at + 1;
    }
  };
  for (const field of nested ? [...layered, columns.ipBytes, columns.ipv6Payload] : [])
    for (const column of field) keep(column, quotes);
  for (const field of [columns.name, columns.icmpType, columns.icmpCode])
    for (const column of field) keep(column, true);
  return '';
}

/** The output of `tshark -T fields -E header=y`. */
export const tshark: TableFormat = {
  name: 'tshark fields',
  rows: 'packet',
  telltales: [
    'frame.time_epoch',
    'frame.time',
    'frame.time_relative',
    'frame.number',
    'frame.len',
    'ip.len',
    'tcp.srcport',
    'tcp.dstport',
    '_ws.col.Protocol',
  ],
  columns: {
    start: [
      'frame.time_epoch',
      'frame.time_utc',
      'frame.time',
      'frame.time_relative',
      '_ws.col.Time',
      '_ws.col.cls_time',
    ],
    src: ['ipv6.src', 'ip.src', 'ip.src_host', '_ws.col.Source', '_ws.col.def_src'],
    dst: ['ipv6.dst', 'ip.dst', 'ip.dst_host', '_ws.col.Destination', '_ws.col.def_dst'],
    proto: ['ipv6.nxt', 'ip.proto'],
    sport: ['tcp.srcport', 'udp.srcport', 'sctp.srcport'],
    dport: ['tcp.dstport', 'udp.dstport', 'sctp.dstport'],
    icmpType: ['icmp.type', 'icmpv6.type'],
    icmpCode: ['icmp.code', 'icmpv6.code'],
    flags: ['tcp.flags', 'tcp.flags.str'],
    bytes: ['frame.len', 'frame.cap_len', '_ws.col.Length'],
    ipBytes: ['ip.len'],
    ipv6Payload: ['ipv6.plen'],
    name: [
      'dns.qry.name',
      'http.host',
      'tls.handshake.extensions_server_name',
      'ssl.handshake.extensions_server_name',
    ],
    protocolName: ['_ws.col.Protocol'],
    info: ['_ws.col.Info'],
  },

  screen: keepOneOccurrence,
  complete(row) {
    const { cells, columns } = row;
    // The protocol field may be left out, or name an extension header; the other fields tell their own protocol.
    const layerOf = (column: number): Protocol =>
      row.protocolOf(row.columnName(column).split(/[^a-z\d]/i)[0]);
    const telling = [columns.icmpType, columns.dport, columns.sport]
      .map((field) => cells.firstFilled(field))
      .find((column) => column >= 0);
    if (!row.isIcmp && telling !== undefined) {
      row.proto = layerOf(telling).proto;
      row.icmpType = octet(row.count(columns.icmpType));
      row.icmpCode = octet(row.count(columns.icmpCode));
    }
    row.srcFlags = row.flagsOf(row.word(columns.flags));
    row.srcBytes = row.count(columns.ipv6Payload) + IPV6_HEADER_BYTES || row.count(columns.ipBytes) || NaN;
    if (row.name) {
      row.service = layerOf(cells.firstFilled(columns.name)).service ?? '';
      row.name = row.name.replace(/:\d+$/, '');
    }
    readInfo(row);
  },
};
