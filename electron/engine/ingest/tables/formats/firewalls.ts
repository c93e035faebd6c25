import { STATE, TCP } from '@shared/network/protocols';
import { SYSLOG_FIELDS } from '../cells/lines';
import { isBlocking } from '../cells/protocols';
import { NOT_TRAFFIC, type TableFormat } from '../rows/format';
import { ROLE } from '../rows/roles';
import { type RowReader } from '../rows/row-reader';

const IPV6_HEADER_BYTES = 40;
/** A refusal is a reset for each of a few attempts, with nothing else sent back. */
const MOST_REFUSAL_BYTES = 200;

/** The state of a TCP session, from the firewall's word for how it ended. */
function readEnding(row: RowReader, ending: string): void {
  if (row.proto !== TCP) return;
  const byServer = /server-rst|rst-from-server/.test(ending);
  if (byServer) row.state = row.dstBytes < MOST_REFUSAL_BYTES && row.dstPackets <= 1 ? STATE.REJ : STATE.RSTR;
  else if (row.dstPackets === 0 && row.srcPackets > 0) row.state = STATE.S0;
  else if (/client-rst|rst-from-client/.test(ending)) row.state = STATE.RSTO;
  else if (ending === 'close' || ending === 'tcp-fin') row.state = STATE.SF;
  else if (row.dstPackets > 0) row.state = STATE.S1;
}

const onlyTraffic = (row: RowReader): string =>
  /^(traffic|$)/i.test(row.word(row.columns.recordType)) ? '' : NOT_TRAFFIC;

/** A firewall that logs packets mostly logs the first of a connection. If that one passed, the rest is unknown. */
function readLoggedPacket(row: RowReader): void {
  row.unsized = !row.blocked;
}

/** The CSV export of the traffic log, and its lines in syslog. */
export const paloAlto: TableFormat = {
  name: 'Palo Alto traffic log',
  rows: 'two-way',
  telltales: ['session_end_reason', 'Threat/Content Type', 'Elapsed Time (sec)'],
  columns: {
    recordType: ['Type'],
    stage: ['Threat/Content Type', 'Subtype'],
    connection: ['Session ID'],
    start: ['Start Time', 'Generate Time', 'Generated Time', 'Receive Time'],
    duration: ['Elapsed Time (sec)', 'Elapsed Time', 'elapsed'],
    proto: ['IP Protocol', 'Protocol'],
    src: ['Source address'],
    sport: ['Source Port'],
    dst: ['Destination address'],
    dport: ['Destination Port'],
    service: ['Application'],
    action: ['Action'],
    state: ['session_end_reason'],
    packets: ['Packets'],
    srcPackets: ['pkts_sent', 'Packets Sent'],
    dstPackets: ['pkts_received', 'Packets Received'],
    bytes: ['Bytes'],
    srcBytes: ['Bytes Sent'],
    dstBytes: ['Bytes Received'],
  },
  dateOrder: 'year-first',
  screen: onlyTraffic,
  complete(row) {
    if (row.word(row.columns.stage) === 'start') row.role = ROLE.snapshot;
    else readEnding(row, row.word(row.columns.state));
  },
};

/** A long session is logged every few minutes, each time with its totals so far. */
export const fortiGate: TableFormat = {
  name: 'FortiGate traffic log',
  rows: 'two-way',
  telltales: ['sentbyte', 'rcvdbyte', 'logid'],
  columns: {
    recordType: ['type'],
    connection: ['sessionid'],
    start: ['eventtime', 'time', 'itime', SYSLOG_FIELDS.time],
    date: ['date'],
    zone: ['tz'],
    duration: ['duration'],
    proto: ['proto'],
    src: ['srcip'],
    sport: ['srcport'],
    dst: ['dstip'],
    dport: ['dstport'],
    service: ['service'],
    name: ['hostname'],
    action: ['action', 'status'],
    srcPackets: ['sentpkt'],
    dstPackets: ['rcvdpkt'],
    srcBytes: ['sentbyte'],
    dstBytes: ['rcvdbyte'],
  },
  screen: onlyTraffic,
  complete(row) {
    // Its time is that of the logging.
    row.start -= row.duration;
    row.role = ROLE.snapshot;
    readEnding(row, row.word(row.columns.action));
  },
};

/** The kernel's lines for the LOG target of iptables and nftables. Only the rule's prefix tells the verdict. */
export const iptables: TableFormat = {
  name: 'iptables log',
  rows: 'one-way',
  syntax: 'pairs',
  telltales: ['PREC', 'HOPLIMIT'],
  columns: {
    start: [SYSLOG_FIELDS.time],
    proto: ['PROTO'],
    src: ['SRC'],
    sport: ['SPT'],
    dst: ['DST'],
    dport: ['DPT'],
    icmpType: ['TYPE'],
    icmpCode: ['CODE'],
    // The flags are bare words after this value.
    flags: ['RES'],
    srcBytes: ['LEN'],
  },
  complete(row) {
    const prefix = row.record.text(SYSLOG_FIELDS.prefix).replace(/^.*kernel:|IN=$/g, '');
    row.blocked = prefix.split(/[^a-z]+/i).some(isBlocking);
    if (!/[A-Z]{3}/.test(row.word(row.columns.flags))) row.srcFlags = 0;
    readLoggedPacket(row);
  },
};

/** The filter log of pfSense and OPNsense. */
export const pfSense: TableFormat = {
  name: 'pfSense filter log',
  rows: 'one-way',
  syntax: 'filterlog',
  telltales: ['action'],
  columns: {
    start: [SYSLOG_FIELDS.time],
    proto: ['proto'],
    src: ['src'],
    sport: ['sport'],
    dst: ['dst'],
    dport: ['dport'],
    flags: ['flags'],
    action: ['action'],
    srcBytes: ['length'],
  },
  complete(row) {
    if (row.record.text('version') === '6') row.srcBytes += IPV6_HEADER_BYTES;
    readLoggedPacket(row);
  },
};

export const windowsFirewall: TableFormat = {
  name: 'Windows Firewall log',
  rows: 'one-way',
  telltales: ['tcpsyn', 'tcpwin'],
  columns: {
    start: ['time'],
    date: ['date'],
    proto: ['protocol'],
    src: ['src-ip'],
    sport: ['src-port'],
    dst: ['dst-ip'],
    dport: ['dst-port'],
    icmpType: ['icmptype'],
    icmpCode: ['icmpcode'],
    flags: ['tcpflags'],
    action: ['action'],
    srcBytes: ['size'],
  },
  complete: readLoggedPacket,
};

/** ArcSight's Common Event Format, in which "in" is what the source sent. */
export const cef: TableFormat = {
  name: 'CEF',
  rows: 'two-way',
  syntax: 'pairs',
  telltales: ['spt', 'dpt'],
  columns: {
    start: ['start', 'rt', SYSLOG_FIELDS.time],
    end: ['end'],
    proto: ['proto'],
    src: ['src'],
    sport: ['spt'],
    dst: ['dst'],
    dport: ['dpt'],
    service: ['app'],
    name: ['dhost'],
    action: ['act'],
    srcBytes: ['in'],
    dstBytes: ['out'],
  },
};
