import { ABSENT } from '@shared/network/protocols';
import { icmpCounterpart } from '../../../network/icmp';
import { nameKey } from '../cells/cells';
import { remembered } from '../cells/remembered';
import { type TableFormat } from '../rows/format';
import { octet, type RowReader } from '../rows/row-reader';
import { ZEEK_LOGS } from './zeek-logs';

export const NO_USE = 'record of no use';
const NBNS_PORT = 137;
const CONN_MARKS = ['conn_state', 'orig_pkts', 'orig_ip_bytes', 'orig_bytes'];
const MARKED = Object.entries(ZEEK_LOGS).map(([name, { marks, unless = '' }]) => ({
  name,
  marks: marks.map((mark) => mark.split(' ')),
  unless,
}));

/** The log that has these fields, or ''. */
export function zeekLogWith(has: (field: string) => boolean): string {
  if (CONN_MARKS.some(has)) return 'conn';
  const found = MARKED.find(
    ({ marks, unless }) => marks.some((mark) => mark.every(has)) && !(unless && has(unless)),
  );
  return found?.name ?? (has('history') || (has('proto') && has('service')) ? 'conn' : '');
}

/** The log that a `#path` stands for, or ''. Packages add logs of open connections, and shortened ones. */
export const zeekLogAt = remembered((path) => {
  const name = path.replace(/^open_|_(long|red)$/g, '');
  return name === 'conn' || Object.hasOwn(ZEEK_LOGS, name) ? name : '';
});

/** JSON may mix all logs in one file. */
function logOf({ record, plan }: RowReader): string {
  if (plan.log !== undefined) return plan.log;
  const path = record.text('_path') || record.text('@stream');
  return path ? zeekLogAt(path) : zeekLogWith((field) => record.has(field));
}

export const zeek: TableFormat = {
  name: 'Zeek',
  rows: 'two-way',
  telltales: [...CONN_MARKS, 'history'],
  claims(keys) {
    const has = (field: string): boolean => keys.has(nameKey(field));
    if (!has('ts')) return false;
    const log = zeekLogWith(has);
    if (has('id.orig_h')) return log !== '' || (has('uid') && !has('duration'));
    // The logs that name no connection's ends, and Zeek's JSON about itself.
    const isLoose = ['conn_uids', 'uids', 'certificate.serial', 'suppress_for'].some(has) && log !== '';
    return isLoose || ((has('_write_ts') || has('@stream')) && log === '');
  },
  columns: {
    start: ['ts', '@timestamp', 'timestamp'],
    connection: ['uid'],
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
  screen(row) {
    const log = logOf(row);
    row.log = ZEEK_LOGS[log];
    return log ? '' : NO_USE;
  },
  complete(row) {
    if (row.service === 'dns' && row.dport === NBNS_PORT) row.service = 'nbns';
    if (!row.isIcmp || row.log) return;
    row.icmpType = octet(row.count(row.columns.sport));
    // For the types that come in pairs, Zeek logs the other type of the pair in place of the code.
    if (icmpCounterpart(row.proto, row.icmpType) === ABSENT)
      row.icmpCode = octet(row.count(row.columns.dport));
  },
};
