import { TCP } from '@shared/network/protocols';
import { FlowPackets } from '../../traffic/flow-packets';
import type { Traffic } from '../../traffic/traffic';
import { StreamBuffer } from '../streams/stream-buffer';
import { TcpStream } from '../streams/tcp-stream';
import { Defragmenter } from './fragments';
import { decode } from './layers/decode';
import { FLOW, FRAGMENT, Packet, SKIP, type Layer } from './layers/packet';
import { RecordFetcher } from './record-fetcher';

/** Fetches packets from the files of a case. What it returns is valid until the next call. */
export interface PacketStore {
  /** The packet as it was captured. */
  frame(packet: number): Uint8Array;
  /** What follows its innermost transport header. */
  payload(packet: number): Uint8Array;
  /** Rows of the packet index, in order. */
  packetsOf(flow: number): Uint32Array;
  /** The first `limit` bytes that one side sent: TCP reassembled up to its first gap, datagrams end to end. */
  stream(flow: number, fromResponder: boolean, limit: number): Uint8Array;
  /** Visits every packet in order, reading the files front to back. The payload is `bytes` from `start` to `end`. */
  replay(visit: (packet: number, bytes: Uint8Array, start: number, end: number) => void): void;
  close(): void;
}

const NOTHING = Buffer.alloc(0);
export const REPLAY_BYTES = 1 << 20;
/** A gap that this many packets have not filled stays a gap. */
const PATIENCE_PACKETS = 64;
const NEARBY_PACKETS = 32;
const NEARBY_BYTES = 1 << 15;

export class CapturedPackets implements PacketStore {
  readonly fetcher: RecordFetcher;
  /** The packet that `load` decoded last. */
  readonly packet = new Packet();
  private readonly whole = new Packet();
  private readonly rows: FlowPackets;

  constructor(readonly traffic: Traffic) {
    this.fetcher = new RecordFetcher(traffic);
    this.rows = new FlowPackets(traffic);
  }

  /** Fetches and decodes a packet. `at` and `end` are equal if it has no payload. */
  load(row: number, ahead = 0): Layer {
    const { fetcher, packet } = this;
    let ending = SKIP;
    if (fetcher.fetch(row, ahead)) {
      packet.bytes = fetcher.bytes;
      packet.view = fetcher.view;
      ending = decode(packet, fetcher.record);
    }
    if (ending === SKIP) packet.at = packet.end = 0;
    return ending;
  }

  frame(packet: number): Uint8Array {
    const { fetcher } = this;
    return fetcher.fetch(packet) ? fetcher.bytes.subarray(fetcher.record.start, fetcher.record.end) : NOTHING;
  }

  payload(row: number): Uint8Array {
    this.load(row);
    return this.packet.bytes.subarray(this.packet.at, this.packet.end);
  }

  packetsOf(flow: number): Uint32Array {
    return this.rows.all(flow);
  }

  /**
   * Visits a flow's datagrams with their fragments joined, for as long as `visit` returns true.
   * `wanted` spares fetching the packets that it turns down.
   */
  eachDatagram(
    flow: number,
    wanted: (row: number) => boolean,
    visit: (packet: Packet, row: number) => boolean,
  ): void {
    let goesOn = true;
    let defragmenter: Defragmenter | undefined;
    this.rows.each(flow, (row) => {
      if (!wanted(row)) return true;
      const ending = this.load(row, this.stretchOfFlow(row));
      if (ending === FLOW) goesOn = visit(this.packet, row);
      else if (ending === FRAGMENT) {
        defragmenter ??= new Defragmenter(this.whole, (end, rows) => {
          if (goesOn && end === FLOW) goesOn = visit(this.whole, rows[0]);
        });
        this.packet.time = this.traffic.packets.time[row];
        defragmenter.add(this.packet, [row]);
      }
      return goesOn;
    });
    defragmenter?.expire(Infinity);
  }

  stream(flow: number, fromResponder: boolean, limit: number): Uint8Array {
    const { packets, flows } = this.traffic;
    const side = fromResponder ? 1 : 0;
    if ((fromResponder ? flows.dstPackets : flows.srcPackets)[flow] === 0) return NOTHING;
    const kept = new StreamBuffer(limit);
    let hasGap = false;
    const tcp = new TcpStream({
      data: (bytes) => hasGap || kept.data(bytes),
      gap: () => (hasGap = true),
    });
    let fruitless = 0;
    this.eachDatagram(
      flow,
      (row) => packets.fromResponder[row] === side,
      (packet) => {
        const before = kept.length;
        if (packet.proto === TCP) tcp.add(packet);
        else kept.data(packet.bytes.subarray(packet.at, packet.end));
        if (packet.payloadBytes > 0) fruitless = kept.length > before ? 0 : fruitless + 1;
        return !hasGap && !kept.isFull && fruitless < PATIENCE_PACKETS;
      },
    );
    return kept.bytes.subarray(0, kept.length);
  }

  replay(visit: (packet: number, bytes: Uint8Array, start: number, end: number) => void): void {
    const { packet } = this;
    for (let row = 0; row < this.traffic.packets.count; row++) {
      this.load(row, REPLAY_BYTES);
      visit(row, packet.bytes, packet.at, packet.end);
    }
  }

  close(): void {
    this.fetcher.close();
  }

  /** How many bytes from this packet on hold those of its flow that follow closely, and are best read in one call. */
  private stretchOfFlow(row: number): number {
    const { flow, offset, count } = this.traffic.packets;
    let last = row;
    for (let next = row + 1; next + 1 < count && next <= row + NEARBY_PACKETS; next++)
      if (flow[next] === flow[row]) last = next;
    return last === row ? 0 : Math.min(NEARBY_BYTES, (offset[last + 1] - offset[row]) >>> 0);
  }
}

export function openPackets(traffic: Traffic): PacketStore {
  return new CapturedPackets(traffic);
}
