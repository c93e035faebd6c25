import { resized, type Column } from '@shared/base/memory';
import { ABSENT, ACK, FIN, RST, SYN, TCP, UDP } from '@shared/network/protocols';
import { FIRST_EPHEMERAL_PORT, looksReversed } from '../../network/direction';
import { isGroupAddress } from '../../network/groups';
import { icmpDestinationPort, icmpSourcePort } from '../../network/icmp';
import {
  ACCEPTED,
  afterFlags,
  connectionState,
  FINISHED,
  OPENED,
  RESET,
  SENT,
  SENT_DATA,
} from '../../network/tcp-state';
import type { AddressBookBuilder } from '../../traffic/address-book';
import { createFlowTable, FLOW_COLUMNS, resizeFlowTable, type FlowTable } from '../../traffic/flow-table';
import type { PacketFacts } from '../../traffic/packet-facts';
import type { PacketIndex } from '../../traffic/traffic';
import { TupleTable } from '../../traffic/tuple-table';

/** Seconds of silence that end a flow. Open TCP outlasts the usual keep-alive period of two hours. */
export const IDLE = { datagrams: 60, attempt: 75, closed: 300, open: 7800 };
/** Packets this close in time may have been written in the wrong order. */
const REORDERING_SECONDS = 1;
/** An exported packet list keeps a mirror port's copies, which follow at once; a retransmission takes longer. */
const DUPLICATE_SECONDS = 0.002;
/** Bounds the search among the earlier flows of a tuple when files overlap in time. */
const MAX_STEPS_BACK = 256;

/** A further deed: what the side sent shows that it is the client. */
const ACTS_AS_CLIENT = 64;

// All that a packet changes of its flow fits one cache line. The first three have one word for each side.
/** The deeds, and in the byte above them the TCP flags. */
const DEEDS = 0;
const SYN_SEQUENCE = 2;
const PACKETS = 4;
/** The flow that had the same tuple before, or -1. */
const PREVIOUS = 8;
/** 1 if the first packet came from the end that the key names last. */
const ORIENTATION = 9;
const STRIDE = 16;
// The rest of the line, counted in doubles.
const BYTES = 5;
const LAST_TIME = 7;
const WIDE_STRIDE = STRIDE / 2;

export interface Assembled {
  flows: FlowTable;
  /** By flow: 1 if its first packet came from the responder. */
  turned: Uint8Array;
}

/** Joins packets into two-way flows. Until `finish`, "src" is whoever sent the first packet. */
export class FlowAssembler {
  /** Replaced as the table grows. Durations, volumes and flags are filled in by `finish`. */
  flows: FlowTable;
  private work: Int32Array;
  private wide: Float64Array;
  private readonly tuples: TupleTable;

  constructor(
    private readonly addresses: AddressBookBuilder,
    expectedFlows = 1024,
  ) {
    const capacity = Math.max(16, Math.ceil(expectedFlows));
    this.flows = createFlowTable(capacity);
    this.work = new Int32Array(STRIDE * capacity);
    this.wide = new Float64Array(this.work.buffer);
    this.tuples = new TupleTable(capacity);
  }

  /** Gives the packet's flow, and sets its `side` and `opensFlow`. */
  add(packet: PacketFacts): number {
    const { src, dst } = packet;
    let { sport, dport } = packet;
    if (packet.icmpType !== ABSENT) {
      sport = icmpSourcePort(packet.icmpType);
      dport = icmpDestinationPort(packet.proto, packet.icmpType, packet.icmpCode);
    }
    const kind = (packet.proto << 2) | (sport === ABSENT ? 2 : 0) | (packet.coded ? 1 : 0);
    // The lower end comes first in the key. Directions alternate unpredictably, so this is done without branches.
    const orientation = +(src > dst) | (+(src === dst) & +(sport > dport));
    const swapped = (src ^ dst) & -orientation;
    const low = src ^ swapped;
    const high = dst ^ swapped;
    const ports = ((sport & 0xffff) << (16 * orientation)) | ((dport & 0xffff) << (16 - 16 * orientation));

    const latest = this.tuples.find(low, high, ports, kind);
    let flow = latest;
    if (flow >= 0 && packet.time < this.wide[WIDE_STRIDE * flow + LAST_TIME])
      flow = this.flowAtTime(flow, packet);
    if (flow >= 0) packet.side = orientation ^ this.work[STRIDE * flow + ORIENTATION];
    packet.opensFlow = flow < 0 || this.isOver(flow, packet);
    if (packet.opensFlow) {
      flow = this.open(packet, orientation, latest);
      this.tuples.replace(flow, low, high, ports, kind);
    }
    this.count(flow, packet);
    return flow;
  }

  /** The sequence number of the first byte that a side sends, if its SYN was seen. */
  firstSequence(flow: number, side: number): number | undefined {
    const at = STRIDE * flow + side;
    return this.work[at + DEEDS] & (OPENED | ACCEPTED) ? (this.work[at + SYN_SEQUENCE] + 1) | 0 : undefined;
  }

  /** Content outweighs ports when a flow's opening was not seen. */
  markClient(flow: number, side: number): void {
    this.work[STRIDE * flow + DEEDS + side] |= ACTS_AS_CLIENT;
  }

  /** The side that has originated the flow, by what is known so far. */
  originator(flow: number): number {
    return this.isReversed(flow) ? 1 : 0;
  }

  /** Settles who originated each flow. Flows stay in order of appearance. */
  finish(): Assembled {
    const { flows, work, wide } = this;
    const turned = new Uint8Array(flows.count);
    for (let flow = 0; flow < flows.count; flow++) {
      const origin = this.originator(flow);
      const at = STRIDE * flow + DEEDS;
      flows.duration[flow] = wide[WIDE_STRIDE * flow + LAST_TIME] - flows.start[flow];
      flows.srcFlags[flow] = work[at] >> 8;
      flows.dstFlags[flow] = work[at + 1] >> 8;
      flows.srcPackets[flow] = work[STRIDE * flow + PACKETS];
      flows.dstPackets[flow] = work[STRIDE * flow + PACKETS + 1];
      flows.srcBytes[flow] = wide[WIDE_STRIDE * flow + BYTES];
      flows.dstBytes[flow] = wide[WIDE_STRIDE * flow + BYTES + 1];
      flows.state[flow] = connectionState(flows.proto[flow], work[at + origin], work[at + 1 - origin]);
      if (origin) turnAround(flows, flow);
      turned[flow] = origin;
    }
    const columns = FLOW_COLUMNS.map((name) => [name, flows[name].subarray(0, flows.count)]);
    return { flows: { count: flows.count, ...Object.fromEntries(columns) } as FlowTable, turned };
  }

  /** For a packet that may be older than the latest flow of its tuple, as when each direction has its own file. */
  private flowAtTime(latest: number, { time }: PacketFacts): number {
    const { start } = this.flows;
    let flow = latest;
    for (let step = 0; step < MAX_STEPS_BACK; step++) {
      if (time >= start[flow] - REORDERING_SECONDS) return flow;
      const previous = this.work[STRIDE * flow + PREVIOUS];
      if (previous < 0) break;
      flow = previous;
    }
    return start[flow] - time > IDLE.datagrams ? -1 : flow;
  }

  private isOver(flow: number, packet: PacketFacts): boolean {
    const idle = packet.time - this.wide[WIDE_STRIDE * flow + LAST_TIME];
    if (packet.proto !== TCP) return idle > IDLE.datagrams;
    const opens = (packet.tcpFlags & (SYN | ACK | RST)) === SYN;
    if (!opens && idle <= IDLE.attempt) return false;

    const at = STRIDE * flow;
    const own = this.work[at + DEEDS + packet.side];
    const peer = this.work[at + DEEDS + 1 - packet.side];
    const closed = ((own | peer) & RESET) !== 0 || (own & peer & FINISHED) !== 0;
    if (!opens) {
      const unanswered = peer === 0 && (own & 0xff) === (SENT | OPENED);
      return idle > (closed ? IDLE.closed : unanswered ? IDLE.attempt : IDLE.open);
    }
    const age = packet.time - this.flows.start[flow];
    // This side's SYN was written late, or the flow so far is the other direction's file.
    if (!(own & OPENED)) return age > REORDERING_SECONDS || (closed && age > 0);
    if (this.work[at + SYN_SEQUENCE + packet.side] !== packet.sequence) return true;
    // The same SYN again: a retransmission, unless the connection has since had its life.
    return (closed && idle > DUPLICATE_SECONDS && age > 0) || idle > IDLE.attempt;
  }

  private open(packet: PacketFacts, orientation: number, previous: number): number {
    if (this.flows.count === this.flows.start.length) {
      const capacity = 2 * this.flows.count;
      this.flows = resizeFlowTable(this.flows, capacity);
      this.work = resized(this.work, STRIDE * capacity);
      this.wide = new Float64Array(this.work.buffer);
    }
    const { flows, addresses } = this;
    const flow = flows.count++;
    flows.file[flow] = packet.file;
    flows.record[flow] = packet.record;
    flows.start[flow] = packet.time;
    flows.proto[flow] = packet.proto;
    flows.src[flow] = packet.coded ? packet.src : addresses.addIpv4(packet.src);
    flows.dst[flow] = packet.coded ? packet.dst : addresses.addIpv4(packet.dst);
    flows.sport[flow] = packet.sport;
    flows.dport[flow] = packet.dport;
    flows.icmpType[flow] = packet.icmpType;
    flows.icmpCode[flow] = packet.icmpCode;
    this.work[STRIDE * flow + PREVIOUS] = previous;
    this.work[STRIDE * flow + ORIENTATION] = orientation;
    this.wide[WIDE_STRIDE * flow + LAST_TIME] = packet.time;
    packet.side = 0;
    return flow;
  }

  private count(flow: number, packet: PacketFacts): void {
    const { work, wide } = this;
    const { side, tcpFlags, time } = packet;
    const at = STRIDE * flow + side;
    work[at + PACKETS] += packet.packets;
    wide[WIDE_STRIDE * flow + BYTES + side] += packet.ipBytes;

    const idle = time - wide[WIDE_STRIDE * flow + LAST_TIME];
    if (idle > 0) wide[WIDE_STRIDE * flow + LAST_TIME] = time;
    if (idle < 0 || packet.record < this.flows.record[flow]) this.countLate(flow, packet);

    const carriesData = +(packet.payloadBytes > 0) & +((tcpFlags & RST) === 0);
    let deeds = work[at + DEEDS] | SENT | (carriesData * SENT_DATA) | (tcpFlags << 8);
    if (tcpFlags & (SYN | FIN | RST)) {
      deeds = afterFlags(deeds, tcpFlags);
      if (tcpFlags & SYN) work[at + SYN_SEQUENCE] = packet.sequence;
    }
    work[at + DEEDS] = deeds;
  }

  /** For a packet that was written out of order, or held back until its datagram was whole. */
  private countLate(flow: number, { time, file, record }: PacketFacts): void {
    const { flows } = this;
    if (time < flows.start[flow]) flows.start[flow] = time;
    if (file < flows.file[flow] || (file === flows.file[flow] && record < flows.record[flow])) {
      flows.file[flow] = file;
      flows.record[flow] = record;
    }
  }

  /** Whether the first packet came from the responder. */
  private isReversed(flow: number): boolean {
    const { flows } = this;
    const first = this.work[STRIDE * flow + DEEDS];
    const second = this.work[STRIDE * flow + DEEDS + 1];
    if (first & OPENED || second & ACCEPTED || first & ACTS_AS_CLIENT) return false;
    if (flows.sport[flow] === ABSENT) return false;
    if (second & OPENED || first & ACCEPTED) return true;

    const [sport, dport] = [flows.sport[flow], flows.dport[flow]];
    const toEphemeral = second & SENT && sport < FIRST_EPHEMERAL_PORT && dport >= FIRST_EPHEMERAL_PORT;
    const reversed =
      second & ACTS_AS_CLIENT || looksReversed(sport, dport) || (flows.proto[flow] === TCP && toEphemeral);
    if (!reversed) return false;
    const silent = flows.proto[flow] === UDP && !(second & SENT);
    return !(silent && isGroupAddress(this.addresses.wordsOf(flows.dst[flow])));
  }
}

/** Until then, `fromResponder` tells the packets that went against the first of their flow. */
export function turnPackets({ count, flow, fromResponder }: PacketIndex, turned: Uint8Array): void {
  if (!turned.includes(1)) return;
  for (let row = 0; row < count; row++) if (flow[row] >= 0) fromResponder[row] ^= turned[flow[row]];
}

function swap(one: Column, other: Column, row: number): void {
  const kept = one[row];
  if (kept === other[row]) return;
  one[row] = other[row];
  other[row] = kept;
}

export function turnAround(flows: FlowTable, flow: number): void {
  swap(flows.src, flows.dst, flow);
  swap(flows.sport, flows.dport, flow);
  swap(flows.srcFlags, flows.dstFlags, flow);
  swap(flows.srcPackets, flows.dstPackets, flow);
  swap(flows.srcBytes, flows.dstBytes, flow);
  swap(flows.outerSrc, flows.outerDst, flow);
}
