import type { TableFormat } from './format';

const hex = (text: string): number => parseInt(text, 16) & 0xff;

export const suricata: TableFormat = {
  name: 'Suricata EVE',
  rows: 'two-way',
  telltales: ['event_type'],
  columns: {
    recordType: ['event_type'],
    start: ['flow.start', 'timestamp'],
    end: ['flow.end'],
    logged: ['timestamp'],
    proto: ['proto'],
    src: ['src_ip'],
    sport: ['src_port'],
    dst: ['dest_ip'],
    dport: ['dest_port'],
    icmpType: ['icmp_type'],
    icmpCode: ['icmp_code'],
    service: ['app_proto'],
    flags: ['tcp.tcp_flags_ts'],
    dstFlags: ['tcp.tcp_flags_tc'],
    srcPackets: ['flow.pkts_toserver'],
    dstPackets: ['flow.pkts_toclient'],
    srcBytes: ['flow.bytes_toserver'],
    dstBytes: ['flow.bytes_toclient'],
    signature: ['alert.signature'],
  },
  screen(row) {
    const type = row.word(row.columns.recordType).toLowerCase();
    return type === 'flow' || type === 'alert' ? '' : 'not a flow record';
  },
  complete(row) {
    const { columns } = row;
    if (row.service === 'failed') row.service = '';
    row.srcFlags = hex(row.word(columns.flags));
    row.dstFlags = hex(row.word(columns.dstFlags));
    if (row.word(columns.recordType).toLowerCase() !== 'alert') return;
    row.signature = row.word(columns.signature) || 'Unnamed alert';
    row.start = row.time(columns.logged) || row.start;
  },
};
