import { TCP } from '@shared/network/protocols';
import { Defragmenter } from '../../../../ingest/capture/fragments';
import { FLOW, FRAGMENT, Packet } from '../../../../ingest/capture/layers/packet';
import { CapturedPackets } from '../../../../ingest/capture/packet-store';
import { ReadAhead } from '../../../../ingest/capture/read-ahead';
import { StreamBuffer } from '../../../../ingest/streams/stream-buffer';
import { findText } from '../../../../traffic/text-dictionary';
import type { Traffic } from '../../../../traffic/traffic';
import type { Subject } from '../language/buffers';
import { DecodedPieces, type DecodedFlow } from './decoded-pieces';
import { EventPieces } from './event-pieces';
import { Piece, type Origin } from './piece';

export interface PieceReader {
  readonly subjects: Subject[];
  /** False spares fetching the flow's packets. */
  wants(flow: number): boolean;
  visit(piece: Piece): void;
  /** No more of the flow's packets will come. */
  forget(flow: number): void;
}

interface Turn {
  origin: Origin;
  sequence: number;
  firstLength: number;
  stream: StreamBuffer;
}

interface OpenFlow {
  /** How much more of its payload is looked at. */
  bytesLeft: number;
  turn?: Turn;
  decoded?: DecodedFlow;
}

const LONGEST_TURN = 65_535;
/** Past their handshakes these hold only cipher text, which Snort and Suricata pass over too. */
const ENCRYPTED = ['tls', 'ssh', 'quic'];
const HANDSHAKE_BYTES = 16_384;
/** Past this, all open flows are judged as they stand, and taken up afresh. */
const MOST_HELD_BYTES = 256_000_000;
const FLOW_OVERHEAD = 500;
const WEIGH_EVERY_BYTES = 32_000_000;

/** Cuts the traffic into pieces, in one pass over its packets and events. */
class Replay {
  private readonly open = new Map<number, OpenFlow>();
  private readonly left: Uint32Array;
  private readonly encrypted: number[];
  private readonly events: EventPieces;
  private readonly decoders?: DecodedPieces;
  private readonly defragmenter: Defragmenter;
  private readonly readsTurns: boolean;
  private unweighedBytes = 0;

  constructor(
    private readonly store: CapturedPackets,
    private readonly reader: PieceReader,
    takes: (flow: number) => boolean,
  ) {
    const { traffic } = store;
    const { subjects } = reader;
    const visit = (piece: Piece): void => reader.visit(piece);
    const { srcPackets, dstPackets, count } = traffic.flows;
    const readsDecoded = subjects.some((subject) => ['request', 'response', 'file'].includes(subject));
    const readsPackets = traffic.provides.payload && (readsDecoded || subjects.includes('packet'));
    this.left = new Uint32Array(count);
    for (let flow = 0; readsPackets && flow < count; flow++)
      if (takes(flow) && reader.wants(flow)) this.left[flow] = srcPackets[flow] + dstPackets[flow];
    this.readsTurns = subjects.includes('turn');
    this.encrypted = ENCRYPTED.map((name) => findText(traffic.texts, name)).filter((code) => code > 0);
    this.events = new EventPieces(traffic, subjects, visit, takes);
    if (readsDecoded) this.decoders = new DecodedPieces(store, visit);
    const whole = new Packet();
    this.defragmenter = new Defragmenter(whole, (ending, [row]) => ending === FLOW && this.add(whole, row));
  }

  run(): void {
    const { store, left, events, defragmenter } = this;
    const { packets } = store.traffic;
    const { flow: flowOf, count } = packets;
    const wants = (row: number): boolean => flowOf[row] >= 0 && left[flowOf[row]] > 0;
    const ahead = new ReadAhead(packets, wants);
    for (let row = 0; row < count; row++) {
      if (!wants(row)) continue;
      const flow = flowOf[row];
      const time = packets.time[row];
      if (time >= events.due) events.until(time);
      if (time > defragmenter.deadline) defragmenter.expire(time);
      const ending = store.load(row, ahead.bytesFrom(row));
      store.packet.time = time;
      if (ending === FLOW) this.add(store.packet, row);
      else if (ending === FRAGMENT) defragmenter.add(store.packet, [row]);
      if (--left[flow] === 0) this.finish(flow);
    }
    defragmenter.expire(Infinity);
    for (const flow of this.open.keys()) this.finish(flow);
    events.until(Infinity);
  }

  private add(packet: Packet, row: number): void {
    const { packets } = this.store.traffic;
    const origin = {
      flow: packets.flow[row],
      side: packets.fromResponder[row],
      time: packets.time[row],
      row,
    };
    const open = this.open.get(origin.flow) ?? this.begin(origin.flow);
    const { bytes, at, end } = packet;
    if (open.bytesLeft > 0) {
      open.bytesLeft -= end - at;
      if (at < end && this.readsTurns && packet.proto === TCP) this.addToTurn(open, origin, packet);
      const piece = new Piece('packet', origin, () => (at < end ? bytes.subarray(at, end) : undefined));
      piece.packet = packet;
      this.reader.visit(piece);
    }
    open.decoded?.add(packet, origin.side, row);
    if ((this.unweighedBytes += end - at + FLOW_OVERHEAD) > WEIGH_EVERY_BYTES) this.shedLoad();
  }

  private begin(flow: number): OpenFlow {
    const decoded = this.decoders?.open(flow);
    const isEncrypted = this.encrypted.includes(this.store.traffic.flows.service[flow]);
    const open = { bytesLeft: isEncrypted ? HANDSHAKE_BYTES : Infinity, turn: undefined, decoded };
    this.open.set(flow, open);
    return open;
  }

  /** Segments are joined until the other side answers, so that a content may straddle them. */
  private addToTurn(
    open: OpenFlow,
    origin: Origin,
    { bytes, at, end, payloadSequence: sequence }: Packet,
  ): void {
    if (open.turn?.origin.side !== origin.side) {
      this.finishTurn(open);
      open.turn = { origin, sequence, firstLength: end - at, stream: new StreamBuffer(LONGEST_TURN) };
    }
    open.turn.stream.place((sequence - open.turn.sequence) | 0, bytes, at, end);
  }

  private finishTurn({ turn }: OpenFlow): void {
    if (turn && turn.stream.length > turn.firstLength)
      this.reader.visit(
        new Piece('turn', turn.origin, () => turn.stream.bytes.subarray(0, turn.stream.length)),
      );
  }

  private finish(flow: number): void {
    const open = this.open.get(flow);
    if (!open) return;
    this.open.delete(flow);
    open.decoded?.end();
    this.finishTurn(open);
    if (this.left[flow] === 0) this.reader.forget(flow);
  }

  private shedLoad(): void {
    this.unweighedBytes = 0;
    let held = 0;
    for (const { turn, decoded } of this.open.values())
      held += FLOW_OVERHEAD + (turn?.stream.bytes.length ?? 0) + (decoded?.heldBytes ?? 0);
    if (held > MOST_HELD_BYTES) for (const flow of this.open.keys()) this.finish(flow);
  }
}

/** Shows the reader every piece of some flows. */
export function replay(traffic: Traffic, reader: PieceReader, takes: (flow: number) => boolean): void {
  const store = new CapturedPackets(traffic);
  try {
    new Replay(store, reader, takes).run();
  } finally {
    store.close();
  }
}
