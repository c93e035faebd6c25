import { resized, sharedColumn, type Column, type ColumnType } from '@shared/base/memory';
import { FAILED_STATES, STATE } from '@shared/network/protocols';
import { gather, isUnused } from './gather';

/** "src" is the originator. Columns marked "text" hold codes into `Traffic.texts`, where 0 is the empty text. */
const COLUMN_TYPES = {
  /** Index into `Traffic.files`. */
  file: Uint16Array,
  /** First frame number or data row in that file, from 1. */
  record: Uint32Array,
  start: Float64Array,
  duration: Float64Array,
  /** IP protocol number, or ABSENT. */
  proto: Int16Array,
  /** Codes into `Traffic.addresses`; 0 where the input has none. */
  src: Uint32Array,
  dst: Uint32Array,
  /** ABSENT where there are none, as for ICMP. */
  sport: Int32Array,
  dport: Int32Array,
  /** Of the first packet, or ABSENT. */
  icmpType: Int16Array,
  icmpCode: Int16Array,
  /** Index into STATE_NAMES. */
  state: Uint8Array,
  /** Every TCP flag that the side sent. */
  srcFlags: Uint8Array,
  dstFlags: Uint8Array,
  srcPackets: Uint32Array,
  dstPackets: Uint32Array,
  /** At the IP layer where the input allows. */
  srcBytes: Float64Array,
  dstBytes: Float64Array,
  /**
   * 1 if the input does not tell the flow's size, as when only its events were logged. Its bytes are then 0 but mean
   * "unknown", and its packets are the least possible: one from each side that is known to have spoken.
   * ONLY_BYTES_UNKNOWN for a table without a column of bytes, whose packets count as it gives them.
   */
  unsized: Uint8Array,
  /** 1 if the input gives no count of its packets, which are then the least possible. */
  uncounted: Uint8Array,
  /** 1 if a firewall says that it blocked the flow. */
  blocked: Uint8Array,
  /** Text: "dns", "http", "tls", "quic", "ssh", … */
  service: Uint32Array,
  /** Text: the first DNS question, HTTP host or server name, in lower case. */
  name: Uint32Array,
  /** Text: the target of the first HTTP request. */
  url: Uint32Array,
  /** The first HTTP status, or 1 + the first DNS response code; 0 if none was seen. */
  reply: Uint16Array,
  /** Results of cleartext logins, up to 255. */
  logins: Uint8Array,
  failedLogins: Uint8Array,
  /** Index into TUNNEL_NAMES, and the address codes of the tunnel's outer ends. */
  tunnel: Uint8Array,
  outerSrc: Uint32Array,
  outerDst: Uint32Array,
  /** Text: truth for evaluation, never a feature. */
  label: Uint32Array,
};

export const ONLY_BYTES_UNKNOWN = 2;

export const hasPacketCounts = ({ uncounted, unsized }: FlowTable, flow: number): boolean =>
  !uncounted[flow] && (unsized[flow] === 0 || unsized[flow] === ONLY_BYTES_UNKNOWN);

export type FlowColumnName = keyof typeof COLUMN_TYPES;
export const FLOW_COLUMNS = Object.keys(COLUMN_TYPES) as FlowColumnName[];

/** A flow is its row number. In finished `Traffic`, rows are ordered by start and columns have `count` rows. */
export type FlowTable = { count: number } & {
  [Name in FlowColumnName]: (typeof COLUMN_TYPES)[Name]['prototype'];
};

function tableOf(count: number, column: (name: FlowColumnName) => Column): FlowTable {
  return { count, ...Object.fromEntries(FLOW_COLUMNS.map((name) => [name, column(name)])) } as FlowTable;
}

/** An empty table with room for `capacity` rows, all zero: writers set ABSENT themselves. */
export function createFlowTable(capacity: number): FlowTable {
  return tableOf(0, (name) => sharedColumn(COLUMN_TYPES[name] as ColumnType<Column>, capacity));
}

export function resizeFlowTable(flows: FlowTable, capacity: number): FlowTable {
  return tableOf(Math.min(flows.count, capacity), (name) => resized(flows[name], capacity));
}

/** A table of the given rows, in the given order. */
export function pickFlows(flows: FlowTable, rows: Uint32Array): FlowTable {
  return tableOf(rows.length, (name) => {
    const to = sharedColumn(COLUMN_TYPES[name] as ColumnType<Column>, rows.length);
    if (!isUnused(flows[name], flows.count)) gather(to, flows[name], rows);
    return to;
  });
}

const FAILED_MASK = FAILED_STATES.reduce((mask, name) => mask | (1 << STATE[name]), 0);

/** The originator tried and got no service. Without a state, that is a flow known to have no reply. */
export function hasFailed(flows: FlowTable, flow: number): boolean {
  const state = flows.state[flow];
  return state === 0
    ? flows.dstPackets[flow] === 0 && !flows.unsized[flow]
    : ((FAILED_MASK >> state) & 1) === 1;
}
