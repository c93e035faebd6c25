import { ABSENT } from '@shared/network/protocols';
import { SYSLOG_FIELDS } from '../cells/syslog';
import type { TableFormat } from '../rows/format';
import type { RowReader } from '../rows/row-reader';

export const NO_VERDICT = 'rule without a verdict';
const IPV6_HEADER_BYTES = 40;
/** All up to the name of the program that logged, where the host's name could pass for a verdict. */
const BEFORE_RULE = /^.*?(kernel|ulogd?\S{0,16}):/;
/** Ubiquiti abbreviates: "[WAN_IN-default-D]". A "blocklist" is what a rule looked at, not what it did. */
const STOPS = /drop(?!box|bear)|reject|(?<!un)block(?!.?list)|den(y|ied)|refuse|discard|-[dr](-\d+)?\]/i;
const PASSES = /accept|allow|permit|pass|audit|-(a|ret)(-\d+)?\]/i;

/** A firewall that logs packets mostly logs the first of a connection. If that one passed, the rest is unknown. */
function readLoggedPacket(row: RowReader): void {
  row.unsized = !row.blocked;
}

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
    recordType: [SYSLOG_FIELDS.prefix],
    srcBytes: ['LEN'],
  },
  complete(row) {
    const rule = row.word(row.columns.recordType).replace(BEFORE_RULE, '');
    row.blocked = STOPS.test(rule);
    if (!row.blocked && !PASSES.test(rule)) row.flaw = NO_VERDICT;
    // A header that is cut short reads "TCP INCOMPLETE [4 bytes]".
    if (row.proto === ABSENT) row.proto = row.protocolOf(row.word(row.columns.proto).split(' ')[0]).proto;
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
