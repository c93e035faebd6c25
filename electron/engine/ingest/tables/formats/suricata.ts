import { looksReversed } from '../../../network/direction';
import type { TableFormat } from '../rows/format';
import { ROLE } from '../rows/roles';
import { type RowReader } from '../rows/row-reader';
import { EVE_LOGS } from './suricata-events';

const FLOW_RECORDS = new Set(['flow', 'netflow', 'alert', 'drop']);
const hex = (text: string): number => parseInt(text, 16) & 0xff;

/** An alert or a drop names the direction of its packet, but counts for the client and the server. */
function readAlert(row: RowReader, isDrop: boolean): void {
  const { record, columns } = row;
  const direction = record.text('direction');
  if (!isDrop) row.signature = row.word(columns.signature) || 'Unnamed alert';
  row.blocked =
    isDrop || record.text('alert.action') === 'blocked' || record.text('verdict.action') === 'drop';
  row.role = record.has('flow.pkts_toserver') ? ROLE.snapshot : ROLE.unsure;
  row.unsized = row.role === ROLE.unsure;
  row.duration = Math.max(0, row.time(columns.logged) - row.start) || 0;
  if (
    row.role === ROLE.snapshot &&
    (direction ? direction === 'to_client' : looksReversed(row.sport, row.dport))
  )
    [row.src, row.dst, row.sport, row.dport] = [row.dst, row.src, row.dport, row.sport];
}

export const suricata: TableFormat = {
  name: 'Suricata EVE',
  rows: 'two-way',
  telltales: ['event_type'],
  // Its log can begin with hours of statistics.
  claims: (keys) => keys.has('eventtype') && keys.has('statsuptime'),
  columns: {
    recordType: ['event_type'],
    connection: ['flow_id'],
    start: ['flow.start', 'netflow.start', 'timestamp'],
    end: ['flow.end', 'netflow.end'],
    logged: ['timestamp'],
    proto: ['proto'],
    src: ['src_ip'],
    sport: ['src_port'],
    dst: ['dest_ip'],
    dport: ['dest_port'],
    icmpType: ['icmp_type'],
    icmpCode: ['icmp_code'],
    service: ['app_proto_orig', 'app_proto'],
    flags: ['tcp.tcp_flags_ts', 'tcp.tcp_flags'],
    dstFlags: ['tcp.tcp_flags_tc'],
    srcPackets: ['flow.pkts_toserver', 'netflow.pkts'],
    dstPackets: ['flow.pkts_toclient'],
    srcBytes: ['flow.bytes_toserver', 'netflow.bytes'],
    dstBytes: ['flow.bytes_toclient'],
    signature: ['alert.signature'],
  },
  screen(row) {
    const type = row.word(row.columns.recordType).toLowerCase();
    row.log = EVE_LOGS.get(type);
    return row.log || FLOW_RECORDS.has(type) ? '' : 'not a flow record';
  },
  complete(row) {
    if (row.log) return;
    const { columns, record } = row;
    const type = row.word(columns.recordType).toLowerCase();
    row.srcFlags = hex(row.word(columns.flags));
    row.dstFlags = hex(row.word(columns.dstFlags));
    if (type === 'netflow') row.role = ROLE.part;
    else if (type !== 'flow') readAlert(row, type === 'drop');
    else row.blocked = record.text('flow.action') === 'drop';
  },
};
