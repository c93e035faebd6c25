import { ABSENT } from '@shared/network/protocols';
import { icmpCounterpart } from '../../../network/icmp';
import { octet } from '../rows/row-reader';
import type { TableFormat } from './format';

export const zeek: TableFormat = {
  name: 'Zeek conn.log',
  rows: 'two-way',
  telltales: ['conn_state', 'orig_pkts', 'orig_ip_bytes', 'orig_bytes', 'history'],
  columns: {
    start: ['ts', '@timestamp', 'timestamp'],
    duration: ['duration'],
    proto: ['ip_proto', 'proto'],
    src: ['id.orig_h', 'orig_h'],
    sport: ['id.orig_p', 'orig_p'],
    dst: ['id.resp_h', 'resp_h'],
    dport: ['id.resp_p', 'resp_p'],
    service: ['service'],
    state: ['conn_state'],
    srcPackets: ['orig_pkts'],
    dstPackets: ['resp_pkts'],
    srcBytes: ['orig_ip_bytes', 'orig_bytes'],
    dstBytes: ['resp_ip_bytes', 'resp_bytes'],
  },
  headerless: {
    names:
      `ts uid id.orig_h id.orig_p id.resp_h id.resp_p proto service duration orig_bytes resp_bytes conn_state
      local_orig local_resp missed_bytes history orig_pkts orig_ip_bytes resp_pkts resp_ip_bytes`.split(
        /\s+/,
      ),
    row: /^\S+ C\w{12,20} \S+ \d+ \S+ \d+ (\S+ ){5}[A-Z]\w{1,5} [TF-] [TF-] \d+ /,
  },
  complete(row) {
    if (!row.isIcmp) return;
    row.icmpType = octet(row.count(row.columns.sport));
    // For the types that come in pairs, Zeek logs the other type of the pair in place of the code.
    if (icmpCounterpart(row.proto, row.icmpType) === ABSENT)
      row.icmpCode = octet(row.count(row.columns.dport));
  },
};
