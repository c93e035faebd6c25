import { STATE, TCP } from '@shared/network/protocols';
import { SYSLOG_FIELDS } from '../cells/syslog';
import { NOT_TRAFFIC, type TableFormat } from '../rows/format';
import { ROLE } from '../rows/roles';
import { type RowReader } from '../rows/row-reader';

/** A refusal is a reset for each of a few attempts, with nothing else sent back. */
const MOST_REFUSAL_BYTES = 200;

/** The state of a TCP session, from the firewall's word for how it ended. */
export function readEnding(row: RowReader, ending: string): void {
  if (row.proto !== TCP) return;
  const byServer = /server-rst|rst-from-server/.test(ending);
  if (byServer) row.state = row.dstBytes < MOST_REFUSAL_BYTES && row.dstPackets <= 1 ? STATE.REJ : STATE.RSTR;
  else if (row.dstPackets === 0 && row.srcPackets > 0) row.state = STATE.S0;
  else if (/client-rst|rst-from-client/.test(ending)) row.state = STATE.RSTO;
  else if (ending === 'close' || ending === 'tcp-fin') row.state = STATE.SF;
  else if (row.dstPackets > 0) row.state = STATE.S1;
}

/** For a log that tells of a session at several ages, each under the time of the logging. */
export function readSessionSoFar(row: RowReader): void {
  row.start -= row.duration;
  row.role = ROLE.snapshot;
}

export const onlyTraffic = (row: RowReader): string =>
  /^(traffic|$)/i.test(row.word(row.columns.recordType)) ? '' : NOT_TRAFFIC;

/** The CSV export of the traffic log, its lines in syslog, and its fields in the API. */
export const paloAlto: TableFormat = {
  name: 'Palo Alto traffic log',
  rows: 'two-way',
  telltales: ['session_end_reason', 'Threat/Content Type', 'Elapsed Time (sec)'],
  columns: {
    recordType: ['Type'],
    stage: ['Threat/Content Type', 'Subtype'],
    connection: ['Session ID'],
    start: [
      'Start Time',
      'start',
      'Session Start Time',
      'Generate Time',
      'Generated Time',
      'time_generated',
      'Receive Time',
    ],
    duration: ['Elapsed Time (sec)', 'Elapsed Time', 'elapsed', 'Session Duration'],
    proto: ['IP Protocol', 'Protocol', 'proto'],
    src: ['Source address', 'src'],
    sport: ['Source Port', 'sport'],
    dst: ['Destination address', 'dst'],
    dport: ['Destination Port', 'dport'],
    service: ['Application', 'app'],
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
  telltales: ['sentbyte', 'rcvdbyte', 'vd'],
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
    readSessionSoFar(row);
    readEnding(row, row.word(row.columns.action));
    // The policy let the session begin, and a security profile stopped it.
    row.blocked ||= row.record.text('utmaction') === 'block';
  },
};

/** The structured lines of RT_FLOW, whose name tells whether a session began, ended or was denied. */
export const juniper: TableFormat = {
  name: 'Juniper SRX session log',
  rows: 'two-way',
  syntax: 'pairs',
  telltales: ['source-zone-name', 'session-id-32'],
  columns: {
    recordType: [SYSLOG_FIELDS.prefix],
    connection: ['session-id-32', 'session-id'],
    start: [SYSLOG_FIELDS.time],
    duration: ['elapsed-time'],
    proto: ['protocol-id'],
    src: ['source-address'],
    sport: ['source-port'],
    dst: ['destination-address'],
    dport: ['destination-port'],
    service: ['application'],
    srcPackets: ['packets-from-client'],
    dstPackets: ['packets-from-server'],
    srcBytes: ['bytes-from-client'],
    dstBytes: ['bytes-from-server'],
  },
  screen: (row) => (row.word(row.columns.recordType).includes('_SESSION_') ? '' : NOT_TRAFFIC),
  complete(row) {
    readSessionSoFar(row);
    row.blocked = row.word(row.columns.recordType).includes('_SESSION_DENY');
  },
};
