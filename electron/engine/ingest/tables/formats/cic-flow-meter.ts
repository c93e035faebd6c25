import type { TableFormat } from '../rows/format';

const FORWARD_PACKETS = ['Total Fwd Packets', 'Total Fwd Packet', 'Tot Fwd Pkts'];

/** Its flag counts are left alone: they cover both sides, and several versions write them in the wrong columns. */
export const cicFlowMeter: TableFormat = {
  name: 'CICFlowMeter',
  rows: 'two-way',
  telltales: FORWARD_PACKETS,
  columns: {
    start: ['Timestamp'],
    duration: ['Flow Duration'],
    proto: ['Protocol'],
    src: ['Source IP', 'Src IP'],
    sport: ['Source Port', 'Src Port'],
    dst: ['Destination IP', 'Dst IP'],
    dport: ['Destination Port', 'Dst Port'],
    srcPackets: FORWARD_PACKETS,
    dstPackets: ['Total Backward Packets', 'Total Bwd Packets', 'Tot Bwd Pkts'],
    srcBytes: [
      'Total Length of Fwd Packets',
      'Total Length of Fwd Packet',
      'TotLen Fwd Pkts',
      'Fwd Packets Length Total',
    ],
    dstBytes: [
      'Total Length of Bwd Packets',
      'Total Length of Bwd Packet',
      'TotLen Bwd Pkts',
      'Bwd Packets Length Total',
    ],
  },
  durationUnit: 'us',
  dateOrder: 'day-first',
  twelveHourClock: true,
};
