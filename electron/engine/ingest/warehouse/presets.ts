import type { MappedField, RowKind } from '@shared/traffic/table-mapping';

/**
 * Beside the fields that users map: the sampling rate, the ICMP type, and when a flow began where `start` is
 * when the collector received it.
 */
export type WarehouseField = MappedField | 'rate' | 'icmpType' | 'began';

export interface Preset {
  name: string;
  rows: RowKind;
  /** A table is of this schema if it has the columns for `start`, `src`, `dst` and `dport`, and this one. */
  telltale: string[];
  /** The spellings of each field's column. Case and punctuation do not matter. */
  columns: Partial<Record<WarehouseField, string[]>>;
}

export const PRESETS: Preset[] = [
  // The table `flows`, as in common/schema/definition.go. Its coarser tables have no addresses.
  {
    name: 'Akvorado',
    rows: 'one-way',
    telltale: ['ExporterAddress'],
    columns: {
      start: ['TimeReceived'],
      src: ['SrcAddr'],
      dst: ['DstAddr'],
      sport: ['SrcPort'],
      dport: ['DstPort'],
      proto: ['Proto'],
      packets: ['Packets'],
      bytes: ['Bytes'],
      flags: ['TCPFlags'],
      rate: ['SamplingRate'],
    },
  },
  // The table `flows_raw` of compose/kcg, in its several versions. It is ordered by the time of receipt.
  {
    name: 'goflow2',
    rows: 'one-way',
    telltale: ['sampler_address'],
    columns: {
      start: ['time_received_ns', 'time_received'],
      began: ['time_flow_start_ns', 'time_flow_start'],
      end: ['time_flow_end_ns', 'time_flow_end'],
      src: ['src_addr'],
      dst: ['dst_addr'],
      sport: ['src_port'],
      dport: ['dst_port'],
      proto: ['proto'],
      packets: ['packets'],
      bytes: ['bytes'],
      flags: ['tcp_flags'],
      rate: ['sampling_rate'],
    },
  },
  // The table `conn` of RITA 5, as in database/tables.go. Its `src_bytes` counts payload alone.
  {
    name: 'RITA',
    rows: 'two-way',
    telltale: ['zeek_uid'],
    columns: {
      start: ['ts'],
      duration: ['duration'],
      src: ['src'],
      dst: ['dst'],
      sport: ['src_port'],
      dport: ['dst_port'],
      proto: ['proto'],
      service: ['service'],
      state: ['conn_state'],
      icmpType: ['icmp_type'],
      srcPackets: ['src_packets'],
      dstPackets: ['dst_packets'],
      srcBytes: ['src_ip_bytes'],
      dstBytes: ['dst_ip_bytes'],
    },
  },
];
