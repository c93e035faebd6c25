import type { TableFormat } from '../rows/format';

/** As Cloud Logging exports it, or the payload alone. */
const spelled = (...names: string[]): string[] => names.flatMap((name) => [`jsonPayload.${name}`, name]);
/** A query in BigQuery drops the path. */
const ofConnection = (name: string): string[] => [...spelled(`connection.${name}`), name];

/** Its counts are estimated from sampled packets, and its bytes are those of the payload. */
export const googleVpc: TableFormat = {
  name: 'Google VPC flow log',
  rows: 'one-way',
  telltales: spelled('reporter', 'connection.src_ip'),
  columns: {
    observer: spelled('reporter'),
    start: [...spelled('start_time'), 'timestamp'],
    end: spelled('end_time'),
    proto: ofConnection('protocol'),
    src: ofConnection('src_ip'),
    sport: ofConnection('src_port'),
    dst: ofConnection('dest_ip'),
    dport: ofConnection('dest_port'),
    action: spelled('disposition'),
    srcPackets: spelled('packets_sent'),
    srcBytes: spelled('bytes_sent'),
  },
};
