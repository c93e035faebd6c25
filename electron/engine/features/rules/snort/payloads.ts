import { TCP } from '@shared/network/protocols';
import { FLOW, FRAGMENT, type Packet } from '../../../ingest/capture/layers/packet';
import { REPLAY_BYTES, type CapturedPackets } from '../../../ingest/capture/packet-store';
import { StreamBuffer } from '../../../ingest/streams/stream-buffer';

/** `row` is the packet with which the payload begins. The bytes are valid only during the call. */
export type PayloadVisitor = (row: number, bytes: Buffer, start: number, end: number) => void;

/** What one side of a TCP connection sends before the other answers. */
interface Turn {
  row: number;
  sequence: number;
  firstLength: number;
  stream: StreamBuffer;
  held: number;
}

const LONGEST_TURN = 65_535;
/** Past this, all open turns are judged as they stand. */
const MOST_HELD_BYTES = 256_000_000;
const TURN_OVERHEAD = 300;

/** Passes on each packet's payload, and then the segments of each turn joined, so that a content may straddle them. */
class Joiner {
  private readonly turns = new Map<number, Turn>();
  private held = 0;

  constructor(
    private readonly store: CapturedPackets,
    private readonly visit: PayloadVisitor,
  ) {}

  add(packet: Packet, row: number): void {
    const { bytes, at, end, payloadSequence: sequence } = packet;
    if (at >= end) return;
    this.visit(row, bytes, at, end);
    if (packet.proto !== TCP) return;
    const { flow: flows, fromResponder } = this.store.traffic.packets;
    const flow = flows[row];
    let turn = this.turns.get(flow);
    if (!turn || fromResponder[turn.row] !== fromResponder[row]) {
      this.finish(flow);
      turn = { row, sequence, firstLength: end - at, stream: new StreamBuffer(LONGEST_TURN), held: 0 };
      this.turns.set(flow, turn);
    }
    const offset = (sequence - turn.sequence) | 0;
    if (offset >= LONGEST_TURN) return;
    turn.stream.place(offset, bytes, at, end);
    const cost = 2 * (end - at) + TURN_OVERHEAD;
    turn.held += cost;
    if ((this.held += cost) > MOST_HELD_BYTES) this.finishAll();
  }

  finish(flow: number): void {
    const turn = this.turns.get(flow);
    if (!turn) return;
    this.turns.delete(flow);
    this.held -= turn.held;
    if (turn.stream.length > turn.firstLength) this.visit(turn.row, turn.stream.bytes, 0, turn.stream.length);
  }

  finishAll(): void {
    for (const flow of this.turns.keys()) this.finish(flow);
  }
}

export function eachPayloadOfFlow(store: CapturedPackets, flow: number, visit: PayloadVisitor): void {
  const joiner = new Joiner(store, visit);
  store.eachDatagram(
    flow,
    () => true,
    (packet, row) => (joiner.add(packet, row), true),
  );
  joiner.finishAll();
}

/** Reads the files once, front to back. Only flows with IP fragments are fetched again, to put those together. */
export function eachPayload(store: CapturedPackets, visit: PayloadVisitor): void {
  const { packets, flows } = store.traffic;
  const joiner = new Joiner(store, visit);
  const seen = new Uint32Array(flows.count);
  const fragmented = new Set<number>();
  for (let row = 0; row < packets.count; row++) {
    const flow = packets.flow[row];
    if (flow < 0) continue;
    const ending = store.load(row, REPLAY_BYTES);
    if (ending === FLOW) joiner.add(store.packet, row);
    if (ending === FRAGMENT) fragmented.add(flow);
    if (++seen[flow] === flows.srcPackets[flow] + flows.dstPackets[flow]) joiner.finish(flow);
  }
  joiner.finishAll();
  for (const flow of fragmented) eachPayloadOfFlow(store, flow, visit);
}
