import type { Rows } from '../../base/columns/rows';
import { openPackets } from '../../ingest/capture/packet-store';
import type { Scene } from '../../traffic/behaviours/scene';
import type { FlowId } from '../../traffic/ids';

/** The first bytes that one side of a flow sent, one character each. */
export type ReadStream = (flow: FlowId, fromResponder: boolean, limit: number) => string;

/** However little a flow holds, finding its packets costs about as much as reading this many bytes. */
const FLOW_COST_BYTES = 1000;

/**
 * Visits flows until `budget` bytes are read. Behaviours take turns, so that a busy one does not use up what a rare
 * one needs. Without payload it visits none.
 */
export function visitStreams(
  { traffic, behaviours }: Scene,
  flows: Rows,
  budget: number,
  visit: (flow: FlowId, read: ReadStream) => void,
): void {
  if (!traffic.provides.payload || flows.length === 0) return;
  const taken = new Uint32Array(behaviours.count);
  const turn = flows.map((flow) => taken[behaviours.of[flow]]++);
  const order = Uint32Array.from(flows.keys()).sort((a, b) => turn[a] - turn[b] || a - b);
  const packets = openPackets(traffic);
  let left = budget;
  const read: ReadStream = (flow, fromResponder, limit) => {
    const sent = (fromResponder ? traffic.flows.dstBytes : traffic.flows.srcBytes)[flow];
    const bytes = packets.stream(flow, fromResponder, Math.min(limit, sent));
    left -= FLOW_COST_BYTES + bytes.length;
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
  };
  try {
    for (let at = 0; at < order.length && left > 0; at++) visit(flows[order[at]], read);
  } finally {
    packets.close();
  }
}
