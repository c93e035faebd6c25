import type { TimeRange } from '@shared/base/time';
import type { FileSummary, Health, Provides } from '@shared/traffic/capture';
import type { Dataset } from '../mining/dataset';
import type { AddressBook } from './address-book';
import type { CaptureLayout } from './capture-layout';
import type { Events } from './events/event-tables';
import type { FlowTable } from './flow-table';
import type { TextDictionary } from './text-dictionary';

export interface TrafficFile extends FileSummary {
  /** The user's file. */
  path: string;
  /** Where its plain bytes are: the file itself, or a private copy if it is compressed. */
  plainPath: string;
  /** Its rows in the packet index. `frameNumber` gives their numbers in the file. */
  firstPacket: number;
  packetCount: number;
  /** What it takes to find a capture's packets again. */
  layout?: CaptureLayout;
  /** For each 4 GiB of a capture, how many of its indexed packets start before their end. */
  offsetWraps?: number[];
}

/** Every packet, file after file, in the order of the file. */
export interface PacketIndex {
  count: number;
  /** The flow that the packet joined, or -1. */
  flow: Int32Array;
  time: Float64Array;
  /** Bytes on the wire. */
  length: Uint32Array;
  /** 1 if the flow's responder sent it. */
  fromResponder: Uint8Array;
  tcpFlags: Uint8Array;
  /** The low 32 bits of where its record starts in the plain file; empty for packet lists exported as text. */
  offset: Uint32Array;
  /** Text codes of the Protocol and Info cells of an exported packet list; empty for captures. */
  protocol: Uint32Array;
  info: Uint32Array;
  /** The number of each in its file. Present only if a time range left packets out. */
  frame?: Uint32Array;
}

/** Names that the traffic itself gives to hosts: distinct pairs of an address code and a text code. */
export interface HostNames {
  address: Uint32Array;
  name: Uint32Array;
}

/** An alert of another sensor, such as Suricata. */
interface OutsideAlert {
  time: number;
  signature: string;
  /** It is about upkeep, such as an expired certificate, and not about an attack. */
  minor?: boolean;
  proto: number;
  src: string;
  sport: number;
  dst: string;
  dport: number;
}

/** All that reading yields. It passes between threads cheaply: everything large is shared memory. */
export interface Traffic {
  files: TrafficFile[];
  flows: FlowTable;
  events: Events;
  addresses: AddressBook;
  texts: TextDictionary;
  /** Empty for flow logs. */
  packets: PacketIndex;
  /** All packets read, IP or not; for a flow log, its packet columns summed. */
  packetCount: number;
  /** From the earliest packet or row to the latest; null with no traffic, or no times. */
  span: TimeRange | null;
  /** The columns of a table without addresses, one row per flow. Otherwise null. */
  table: Dataset | null;
  hostNames: HostNames;
  alerts: OutsideAlert[];
  provides: Provides;
  health: Health;
}

export function emptyHealth(): Health {
  return { skipped: {}, malformed: {}, warnings: [], cutPackets: 0, duplicatePackets: 0, clockPrecision: 0 };
}

export function tally(counts: Record<string, number>, name: string, amount = 1): void {
  counts[name] = (counts[name] ?? 0) + amount;
}
