import type { TableFormat } from '../rows/format';

export const awsVpc: TableFormat = {
  name: 'AWS VPC flow log',
  rows: 'one-way',
  telltales: ['log-status', 'interface-id', 'account-id', 'vpc-id', 'instance-id'],
  columns: {
    recordType: ['log-status'],
    observer: ['interface-id'],
    action: ['action'],
    start: ['start'],
    end: ['end'],
    proto: ['protocol'],
    // The packet's own addresses; the others may be those of a gateway on its way.
    src: ['pkt-srcaddr', 'srcaddr'],
    dst: ['pkt-dstaddr', 'dstaddr'],
    sport: ['srcport'],
    dport: ['dstport'],
    flags: ['tcp-flags'],
    srcPackets: ['packets'],
    srcBytes: ['bytes'],
  },
  headerless: {
    names:
      `version account-id interface-id srcaddr dstaddr srcport dstport protocol packets bytes start end action
      log-status`.split(/\s+/),
    row: /^2 \w+ eni-\w+ (\S+ ){10}(OK|NODATA|SKIPDATA)$/,
  },
  // Start and end are those of the interval of aggregation, not of packets.
  clockPrecision: 60,
  screen(row) {
    const status = row.word(row.columns.recordType).toUpperCase();
    return status === 'NODATA' || status === 'SKIPDATA' ? `${status} row` : '';
  },
};
