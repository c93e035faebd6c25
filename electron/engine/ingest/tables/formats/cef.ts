import { CEF_FIELDS } from '../cells/pairs';
import { SYSLOG_FIELDS } from '../cells/syslog';
import type { TableFormat } from '../rows/format';
import { ROLE } from '../rows/roles';
import { onlyTraffic, readEnding, readSessionSoFar } from './firewalls';

/** ArcSight's Common Event Format, in which "in" is what the source sent. Capitalised names are makers' own. */
export const cef: TableFormat = {
  name: 'CEF',
  rows: 'two-way',
  syntax: 'cef',
  telltales: [CEF_FIELDS.maker],
  columns: {
    recordType: [CEF_FIELDS.maker],
    stage: [CEF_FIELDS.event],
    connection: ['SessionID'],
    start: ['start', 'rt', SYSLOG_FIELDS.time],
    end: ['end'],
    duration: ['Elapsed time in seconds', 'Duration in Seconds', 'Duration'],
    proto: ['proto'],
    src: ['src', 'c6a2'],
    sport: ['spt'],
    dst: ['dst', 'c6a3'],
    dport: ['dpt'],
    service: ['app'],
    name: ['dhost'],
    action: ['act'],
    state: ['reason'],
    srcPackets: ['PanOSPacketsSent', 'Packets Sent'],
    dstPackets: ['PanOSPacketsReceived', 'Packets Received'],
    srcBytes: ['in'],
    dstBytes: ['out'],
  },
  complete(row) {
    if (!row.word(row.columns.recordType).startsWith('Palo Alto')) return;
    if (row.word(row.columns.stage) === 'start') row.role = ROLE.snapshot;
    else readEnding(row, row.word(row.columns.state));
  },
};

/** FortiOS Log Message Reference, "Traffic log support for CEF": against the standard, "out" is what the source sent. */
export const fortiGateCef: TableFormat = {
  ...cef,
  name: 'FortiGate traffic log in CEF',
  telltales: ['FTNTFGTlogid', 'FTNTFGTsubtype'],
  columns: {
    ...cef.columns,
    recordType: ['cat'],
    connection: ['externalId'],
    start: ['FTNTFGTeventtime', SYSLOG_FIELDS.time],
    duration: ['FTNTFGTduration', 'Duration'],
    srcPackets: ['FTNTFGTsentpkt', 'Packets Sent'],
    dstPackets: ['FTNTFGTrcvdpkt', 'Packets Received'],
    srcBytes: ['out'],
    dstBytes: ['in'],
  },
  screen: onlyTraffic,
  complete(row) {
    readSessionSoFar(row);
    readEnding(row, row.word(row.columns.action));
  },
};
