import { VPC_FLOW, VPC_FLOW_NAMES } from '../cells/lines';
import type { TableFormat } from '../rows/format';

/** With the names of Athena's older tables too. */
export const awsVpc: TableFormat = {
  name: 'AWS VPC flow log',
  rows: 'one-way',
  telltales: [
    'log-status',
    'interface-id',
    'account-id',
    'vpc-id',
    'instance-id',
    'subnet-id',
    'pkt-srcaddr',
  ],
  // NetFlow collectors have a flow's direction too, but no action.
  claims: (keys) => ['srcaddr', 'flowdirection', 'action'].every((key) => keys.has(key)),
  columns: {
    recordType: ['log-status'],
    observer: ['interface-id', 'instance-id', 'tgw-attachment-id', 'flow-direction'],
    action: ['action'],
    start: ['start', 'starttime'],
    end: ['end', 'endtime'],
    proto: ['protocol'],
    // The packet's own addresses; the others may be those of a gateway on its way.
    src: ['pkt-srcaddr', 'srcaddr', 'sourceaddress'],
    dst: ['pkt-dstaddr', 'dstaddr', 'destinationaddress'],
    sport: ['srcport', 'sourceport'],
    dport: ['dstport', 'destinationport'],
    flags: ['tcp-flags'],
    srcPackets: ['packets', 'numpackets'],
    srcBytes: ['bytes', 'numbytes'],
  },
  headerless: { names: VPC_FLOW_NAMES, row: new RegExp(`^${VPC_FLOW.source}`) },
  // Start and end are those of the interval of aggregation, not of packets.
  clockPrecision: 60,
  screen(row) {
    const status = row.word(row.columns.recordType).toUpperCase();
    return status === 'NODATA' || status === 'SKIPDATA' ? `${status} row` : '';
  },
};
