import type { TimeRange } from '@shared/base/time';
import { ABSENT, UDP } from '@shared/network/protocols';
import type { Glimpse } from '@shared/traffic/capture';
import { KeyIndex } from '../../base/columns/key-index';
import { AddressBookBuilder } from '../../traffic/address-book';
import type { FlowTable } from '../../traffic/flow-table';
import { PacketIndexBuilder } from '../../traffic/packet-index';
import { TextDictionaryBuilder, type TextDictionary } from '../../traffic/text-dictionary';
import { emptyHealth, tally, type HostNames, type Traffic, type TrafficFile } from '../../traffic/traffic';
import { FlowAssembler } from '../assembly/flow-assembler';
import { emptyTraffic, hostNamesOf, orderByStart } from '../assembly/merge-traffic';
import { MAX_FLOWS, MAX_PACKETS } from '../files/limits';
import { Inspector } from './application/inspector';
import type { CaptureRecord } from './containers/container';
import { Copies } from './copies';
import { Defragmenter } from './fragments';
import { decode } from './layers/decode';
import { isFlowExport } from './layers/flow-export';
import { CLAIM, FLOW, FRAGMENT, Packet, type Layer } from './layers/packet';

/** Columns are reserved for files this dense, and grow beyond that. Pages never written cost no memory. */
const BYTES_PER_PACKET = 64;
const BYTES_PER_FLOW = 1000;
const GLIMPSE_SLICES = 60;

/** No domain ends in a digit, or has a colon near its end, as an IPv6 address does. */
function endsAsAddress(bytes: Uint8Array, start: number, end: number): boolean {
  for (let at = Math.max(start, end - 6); at < end; at++) if (bytes[at] === 0x3a) return true;
  return bytes[end - 1] <= 0x39;
}

/** Turns the packets of a case, given in order, into its traffic. */
export class TrafficBuilder {
  readonly health = emptyHealth();
  readonly copies = new Copies();
  /** Of the packets that have a time. */
  readonly span: TimeRange = { start: Infinity, end: -Infinity };
  private readonly addresses = new AddressBookBuilder();
  /** Callers set its bytes, time, file and record. */
  readonly packet = new Packet(this.addresses);
  private readonly texts = new TextDictionaryBuilder();
  private readonly index: PacketIndexBuilder;
  private readonly assembler: FlowAssembler;
  private readonly inspector: Inspector;
  private readonly defragmenter: Defragmenter;

  constructor(totalBytes: number, leavesPacketsOut: boolean) {
    this.index = new PacketIndexBuilder(
      'capture',
      Math.min(MAX_PACKETS * 1.01, totalBytes / BYTES_PER_PACKET),
      leavesPacketsOut,
    );
    this.assembler = new FlowAssembler(
      this.addresses,
      Math.min(MAX_FLOWS * 1.01, totalBytes / BYTES_PER_FLOW),
    );
    this.inspector = new Inspector(this.assembler, this.texts);
    const whole = new Packet(this.addresses);
    this.defragmenter = new Defragmenter(whole, (ending, rows) => {
      const flow = this.settle(whole, ending);
      if (flow >= 0) for (const row of rows) this.index.join(row, flow, whole);
    });
  }

  get packets(): number {
    return this.index.columns.count;
  }

  get flows(): number {
    return this.assembler.flows.count;
  }

  /** Takes the record that starts at `base + at` in its file. */
  add(record: CaptureRecord, base: number, at: number): void {
    const { packet, index, span } = this;
    if (record.time > span.end) span.end = record.time;
    if (record.time < span.start) span.start = record.time;
    if (packet.time > this.defragmenter.deadline) this.defragmenter.expire(packet.time);
    if (record.end - record.start < record.wireBytes) this.health.cutPackets++;
    packet.wireBytes = record.wireBytes;
    const row = index.add(packet);
    index.columns.offset[row] = base + at;

    const ending = decode(packet, record);
    if (ending <= FRAGMENT && this.copies.isCopy(packet, ending, record.start, index.columns))
      return void this.health.duplicatePackets++;
    if (ending === FRAGMENT) return this.defragmenter.add(packet, [row]);
    const flow = this.settle(packet, ending);
    if (flow >= 0) index.join(row, flow, packet);
  }

  glimpse(): Glimpse | undefined {
    const { start, end } = this.span;
    if (start > end) return undefined;
    const { flows } = this.assembler;
    const activity = new Array<number>(GLIMPSE_SLICES).fill(0);
    const stride = Math.ceil(flows.count / 20_000);
    for (let flow = 0; flow < flows.count; flow += stride) {
      const slice = Math.floor((GLIMPSE_SLICES * (flows.start[flow] - start)) / (end - start || 1));
      activity[Math.max(0, Math.min(GLIMPSE_SLICES - 1, slice))] += stride;
    }
    return { packets: this.packets, flows: flows.count, span: { start, end }, activity };
  }

  finish(files: TrafficFile[]): Traffic {
    this.defragmenter.expire(Infinity);
    this.inspector.finish();
    const packets = this.index.finish();
    const flows = this.assembler.finish(packets);
    const texts = this.texts.finish();
    const times = this.span.start <= this.span.end;
    return orderByStart({
      ...emptyTraffic(),
      files,
      flows,
      addresses: this.addresses.finish(),
      texts,
      packets,
      packetCount: packets.count,
      span: times ? this.span : null,
      hostNames: this.hostNames(flows, texts),
      provides: {
        addresses: true,
        ports: true,
        times,
        states: true,
        sizes: true,
        packets: true,
        payload: true,
        labels: false,
      },
      health: this.health,
    });
  }

  /** Counts a decoded packet where it belongs, and gives its flow or -1. */
  private settle(packet: Packet, ending: Layer): number {
    if (ending !== FLOW) {
      tally(this.health.skipped, ending === CLAIM ? 'ARP' : packet.fault, packet.packets);
      return -1;
    }
    if (packet.fault !== '') tally(this.health.malformed, packet.fault, packet.packets);
    const flow = this.assembler.add(packet);
    if (packet.opensFlow && packet.proto === UDP && isFlowExport(packet.view, packet.at, packet.end))
      this.health.holdsNetflow = true;
    if (packet.opensFlow && packet.tunnels > 0) this.keepTunnel(flow, packet);
    if (packet.at < packet.end && packet.sport !== ABSENT) this.inspector.see(flow, packet);
    return flow;
  }

  private keepTunnel(flow: number, { tunnel, outerCoded, outerSrc, outerDst }: Packet): void {
    const { flows } = this.assembler;
    flows.tunnel[flow] = tunnel;
    flows.outerSrc[flow] = outerCoded ? outerSrc : this.addresses.addIpv4(outerSrc);
    flows.outerDst[flow] = outerCoded ? outerDst : this.addresses.addIpv4(outerDst);
  }

  /** What DNS and DHCP said comes first, then what clients called the servers that answered them. */
  private hostNames(flows: FlowTable, { bytes, offsets }: TextDictionary): HostNames {
    const pairs = new KeyIndex();
    this.inspector.namer.addKnown(this.addresses, pairs);
    for (let flow = 0; flow < flows.count; flow++) {
      const name = flows.name[flow];
      if (name === 0 || flows.dstPackets[flow] === 0 || !this.inspector.namesServer(flow)) continue;
      // A request whose target is no path goes to a proxy.
      const isAddress = endsAsAddress(bytes, offsets[name], offsets[name + 1]);
      const isProxied = flows.url[flow] !== 0 && bytes[offsets[flows.url[flow]]] !== 0x2f;
      if (!isAddress && !isProxied) pairs.add(flows.dst[flow], name);
    }
    return hostNamesOf(pairs);
  }
}
