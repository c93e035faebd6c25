import type { TableFormat } from '../rows/format';

/** As Cloud Logging exports it, or the payload alone. */
const spelled = (...names: string[]): string[] => names.flatMap((name) => [`jsonPayload.${name}`, name]);

/** Its counts are estimated from sampled packets, and its bytes are those of the payload. */
export const googleVpc: TableFormat = {
  name: 'Google VPC flow log',
  rows: 'one-way',
  telltales: spelled('reporter', 'bytes_sent', 'disposition'),
  columns: {
    observer: spelled('reporter'),
    start: [...spelled('start_time'), 'timestamp'],
    end: spelled('end_time'),
    proto: spelled('connection.protocol'),
    src: spelled('connection.src_ip'),
    sport: spelled('connection.src_port'),
    dst: spelled('connection.dest_ip'),
    dport: spelled('connection.dest_port'),
    action: spelled('disposition'),
    srcPackets: spelled('packets_sent'),
    srcBytes: spelled('bytes_sent'),
  },
};
