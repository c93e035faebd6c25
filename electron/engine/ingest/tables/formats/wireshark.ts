import { ABSENT, ACK, ICMP, ICMP6, PSH, TCP, UDP } from '@shared/network/protocols';
import type { TableFormat } from '../rows/format';
import type { RowReader } from '../rows/row-reader';

const PORT = String.raw`(?:[\w*+./-]+ ?\()?([\w*+./-]+)\)?`;
/** The arrow differs by version, and by the code page of whatever saved the file last. */
const ARROW = String.raw`(?:→|-?>|â†.{1,2}|\\342\\206\\222|\?{1,3})`;
const PORTS = new RegExp(String.raw`^(?:\[[^\]]*\] ?)*${PORT} *${ARROW} *${PORT}(?: \[([^\]]*)\]| Len=)`);
const OLD_UDP_PORTS = new RegExp(`^Source port: ${PORT} +Destination port: ${PORT}`);
const DNS =
  /^Standard query (response )?(?:0x([\da-f]{4}) )?(No such name |Server failure |Refused )?(?:[A-Z]+ ([^ ,]+))?/;
const DNS_CODES: Record<string, number> = { 'Server failure ': 2, 'No such name ': 3, 'Refused ': 5 };
const ICMP_TYPES: [RegExp, number, number][] = [
  [/^Echo \(ping\) request/, 8, 128],
  [/^Echo \(ping\) reply/, 0, 129],
  [/^Destination unreachable/i, 3, 1],
  [/^Time.*exceeded/i, 11, 3],
  [/^Router solicitation/i, 10, 133],
  [/^Router advertisement/i, 9, 134],
  [/^Neighbor solicitation/i, ABSENT, 135],
  [/^Neighbor advertisement/i, ABSENT, 136],
];

/** Takes from the Protocol and Info cells what the row has no column for. */
export function readInfo(row: RowReader): void {
  const info = row.cells.text(row.cells.firstFilled(row.columns.info));
  const protocol = row.protocolOf(row.word(row.columns.protocolName));
  if (row.proto === ABSENT) row.proto = protocol.proto;
  row.service ||= protocol.service ?? '';
  if (row.proto === ICMP || row.proto === ICMP6) {
    const types = row.icmpType === ABSENT && ICMP_TYPES.find(([pattern]) => pattern.test(info));
    if (types) row.icmpType = row.proto === ICMP ? types[1] : types[2];
    return;
  }

  const [, sport, dport, flags] = PORTS.exec(info) ?? OLD_UDP_PORTS.exec(info) ?? [];
  if (sport) {
    if (row.sport === ABSENT) row.sport = row.portNamed(sport);
    if (row.dport === ABSENT) row.dport = row.portNamed(dport);
    row.proto = flags === undefined ? UDP : TCP;
    row.srcFlags ||= row.flagsOf(flags ?? '');
    return;
  }
  if (row.proto === TCP && info) row.srcFlags ||= row.service ? PSH | ACK : ACK;
  if (row.proto === ABSENT)
    row.proto = Number(/^Fragmented IP protocol \(proto=\S+ (\d{1,3})\b/.exec(info)?.[1] ?? ABSENT);
  if (row.sport === ABSENT && row.dport === ABSENT && protocol.port) row.dport = protocol.port;

  const [query, response, id = '0', failure = '', question = ''] = DNS.exec(info) ?? [];
  if (query) {
    row.exchange = parseInt(id, 16);
    row.name ||= question.toLowerCase();
    row.reply = response ? 1 + (DNS_CODES[failure] ?? 0) : 0;
  } else {
    row.name ||= /\(SNI=([^)]+)\)/.exec(info)?.[1].toLowerCase() ?? '';
    row.reply = Number(/^HTTP\/1\.[01] (\d{3})/.exec(info)?.[1] ?? 0);
  }
}

/** File > Export Packet Dissections > As CSV, with the titles that Wireshark gives to added columns. */
export const wireshark: TableFormat = {
  name: 'Wireshark CSV',
  rows: 'packet',
  telltales: ['No.', 'Info', 'Length'],
  columns: {
    start: ['UTC Time', 'Epoch Time', 'Absolute Time', 'Arrival Time', 'Date/Time', 'Timestamp', 'Time'],
    src: ['Source', 'Source Address'],
    dst: ['Destination', 'Destination Address'],
    sport: ['Source Port', 'Src Port', 'sport'],
    dport: ['Destination Port', 'Dest Port', 'Dst Port', 'dport'],
    proto: ['Protocol'],
    protocolName: ['Protocol'],
    bytes: ['Length', 'Packet Length', 'Frame Length'],
    name: ['Server Name', 'Host'],
    info: ['Info'],
  },
  complete: readInfo,
};
