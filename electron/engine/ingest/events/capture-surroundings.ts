import { formatIpv4 } from '@shared/network/addresses';
import type { EventKind } from '@shared/traffic/event-kinds';
import type { EventFacts, EventsBuilder, Place } from '../../traffic/events/event-tables';
import { fileIndexOfPacket, frameNumber } from '../../traffic/packet-index';
import { decode } from '../capture/layers/decode';
import { ETHERNET, Packet, SLL, SLL2, WIFI, type Layer } from '../capture/layers/packet';
import type { CapturedPackets } from '../capture/packet-store';
import type { FileKeeper, Witness } from '../protocols/kit/decoder';
import type { Opener, Surroundings } from '../protocols/kit/session';
import { ipv6At, macAt } from '../protocols/link/addresses';
import { hostPairOf } from './plan';

const MAX_EXPECTED = 4096;
const MAC_BYTES = 6;

/** How far into a link header its sender's hardware address stands. */
function senderOffset(layer: Layer, bytes: Buffer, at: number): number | undefined {
  if (layer === ETHERNET || layer === SLL) return 6;
  if (layer === SLL2) return 12;
  // By the frame's To DS and From DS bits.
  return layer === WIFI ? [10, 10, 16, 24][bytes[at + 1] & 3] : undefined;
}

/** Answers decoders from the packets of a capture. */
export class CaptureSurroundings implements Surroundings, Witness {
  /** What decoders have left for later. */
  readonly work: Promise<void>[] = [];
  /** The latest packet, with its fragments joined. */
  packet: Packet;
  /** Of the latest frame that stands alone. */
  row = 0;
  private readonly traced = new Packet();
  private readonly expected = new Map<string, Opener>();

  constructor(
    private readonly store: CapturedPackets,
    private readonly events: EventsBuilder,
    readonly keeper: () => FileKeeper | undefined = () => undefined,
  ) {
    this.packet = store.packet;
  }

  here(): Place {
    return this.placeOf(this.row);
  }

  placeOf(row: number): Place {
    const { traffic } = this.store;
    const { flow, time } = traffic.packets;
    const file = fileIndexOfPacket(traffic, row);
    return { flow: flow[row], file, record: frameNumber(traffic, row), time: time[row] };
  }

  emit<Kind extends EventKind>(kind: Kind, place: Place, facts: EventFacts<Kind>): void {
    this.events.add(kind, place, facts);
  }

  countCut(what: string, amount?: number): void {
    this.events.countCut(what, amount);
  }

  hasPort(flow: number, port: number): boolean {
    const { sport, dport } = this.store.traffic.flows;
    return dport[flow] === port || sport[flow] === port;
  }

  expect(flow: number, port: number, open: Opener): void {
    const { expected } = this;
    // Those that are taken leave, so the oldest never came.
    if (expected.size === MAX_EXPECTED) expected.delete(expected.keys().next().value ?? '');
    expected.set(this.keyOf(flow, port), open);
  }

  /** The decoder that an earlier flow has announced for this one. */
  takeExpected(flow: number): Opener | undefined {
    if (this.expected.size === 0) return undefined;
    const { sport, dport } = this.store.traffic.flows;
    for (const key of [this.keyOf(flow, dport[flow]), this.keyOf(flow, sport[flow])]) {
      const open = this.expected.get(key);
      if (this.expected.delete(key)) return open;
    }
    return undefined;
  }

  later(work: Promise<void>): void {
    this.work.push(work);
  }

  senderMac(): string {
    const { traced } = this;
    const { bytes, view, record } = this.store.fetcher;
    Object.assign(traced, { bytes, view, trace: [] });
    decode(traced, record);
    for (const [layer, at] of traced.trace?.reverse() ?? []) {
      const start = at + (senderOffset(layer, bytes, at) ?? NaN);
      if (start + MAC_BYTES <= record.end) return macAt(bytes, start);
    }
    return '';
  }

  senderAddress(): string {
    return this.addressAt(12, 8);
  }

  receiverAddress(): string {
    return this.addressAt(16, 24);
  }

  private addressAt(inIpv4: number, inIpv6: number): string {
    const { view, bytes, ipAt } = this.packet;
    if (ipAt < 0) return '';
    return bytes[ipAt] >> 4 === 6 ? ipv6At(bytes, ipAt + inIpv6) : formatIpv4(view.getUint32(ipAt + inIpv4));
  }

  private keyOf(flow: number, port: number): string {
    return `${hostPairOf(this.store.traffic, flow)} ${port}`;
  }
}
