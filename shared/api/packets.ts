import type { Download } from '../base/handles';
import type { TimeRange } from '../base/time';
import type { StreamsApi } from './streams';

export interface FlowDetail {
  flow: number;
  /** What notes know it by. */
  key: string;
  file: string;
  record: number;
  /** NaN where the input has no times. */
  start: number;
  duration: number;
  proto: string;
  /** The originator, then the responder. */
  ends: [FlowEnd, FlowEnd];
  state: string;
  service: string;
  name: string;
  /** What else is known of it, by name. */
  more: Record<string, string>;
  communityId: string;
  /** How far its evidence goes: packets with their bytes, rows of a packet list, or neither. */
  evidence: 'bytes' | 'rows' | 'none';
}

export interface FlowEnd {
  address: string;
  port: number | null;
  /** Each is NaN if the input does not say. */
  packets: number;
  bytes: number;
}

export interface PacketRow {
  /** Its row in the packet index. */
  packet: number;
  /** Its number in its own file. */
  frame: number;
  time: number;
  fromResponder: boolean;
  bytes: number;
  summary: string;
}

export interface PacketPage {
  flow: number;
  total: number;
  from: number;
  rows: PacketRow[];
}

export const PACKETS_PER_PAGE = 5000;

/** A header, or one of its fields, with its place in the packet's bytes. */
export interface PacketPart {
  name: string;
  value: string;
  start: number;
  end: number;
}

export interface PacketDetail {
  packet: number;
  bytes: Uint8Array;
  layers: (PacketPart & { fields: PacketPart[] })[];
}

export interface WiresharkFilter {
  /** By addresses, ports and times. It suits any capture of the same traffic, but may match other packets too. */
  byEnds: string;
  /** Just these packets, by their numbers. Missing unless they lie in one file, in few enough runs. */
  byFrames?: { text: string; frames: number; file: string };
}

export interface Coverage {
  /** Packets, or for a flow log flows, in equal slices of the span. */
  activity: number[];
  unit: 'packets' | 'flows';
  /** The longest silences, in order of time. */
  gaps: TimeRange[];
  /** Flows in which only one side sent anything. */
  oneWayFlows: number;
  /** TCP connections that carried on, and those among them of which only one direction was recorded. */
  connections: number;
  halfSeenConnections: number;
}

export interface PacketsApi extends StreamsApi {
  captureCoverage(): Coverage;
  flowDetail(flow: number): FlowDetail;
  packetPage(flow: number, from: number): PacketPage;
  packetDetail(packet: number): PacketDetail;
  wiresharkFilter(filter: string): WiresharkFilter;
  /** The packets of the flows that the filter matches, as pcapng with findings and notes as comments. */
  exportPackets(filter: string): Download;
}
