import type { TimeRange } from '../base/time';

/** What the input provides. Detectors and views that need more say so. */
export interface Provides {
  addresses: boolean;
  ports: boolean;
  times: boolean;
  /** Connection states, or flags from which they follow. */
  states: boolean;
  /** Most flows say how many bytes they carried. `FlowTable.unsized` marks those that do not. */
  sizes: boolean;
  /** One event per packet: captures, and packet lists exported as text. */
  packets: boolean;
  /** The bytes of packets can be fetched. */
  payload: boolean;
  labels: boolean;
}

export interface FileSummary {
  /** Without its folder. */
  name: string;
  bytes: number;
  /** "pcapng", "Zeek conn.log", … */
  format: string;
  /** Packets or data rows. */
  records: number;
}

/** Whatever limits how far the input can be trusted. */
export interface Health {
  /** Packets or rows that joined no flow, by reason. */
  skipped: Record<string, number>;
  /** Packets that joined a flow although something was wrong with them, by name. */
  malformed: Record<string, number>;
  /** Each is one line that names the file and the cause. */
  warnings: string[];
  /** Packets of which the snap length kept only a part. */
  cutPackets: number;
  duplicatePackets: number;
  /** Some datagrams are NetFlow or IPFIX, whose flows could be read in place of the packets. */
  holdsNetflow?: boolean;
  /** The coarsest step of the input's clock, in seconds. */
  clockPrecision: number;
}

export interface CaptureSummary {
  files: FileSummary[];
  packets: number;
  flows: number;
  bytes: number;
  hosts: number;
  /** Null with no traffic, or no times. */
  span: TimeRange | null;
  provides: Provides;
  health: Health;
}

/** A first look at traffic that is still being read. */
export interface Glimpse {
  packets: number;
  flows: number;
  span: TimeRange;
  /** Flows begun in equal slices of the span. */
  activity: number[];
}
