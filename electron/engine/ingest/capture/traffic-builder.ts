import type { TimeRange } from '@shared/base/time';
import { ABSENT, UDP } from '@shared/network/protocols';
import type { Glimpse } from '@shared/traffic/capture';
import { AddressBookBuilder } from '../../traffic/address-book';
import { PacketIndexBuilder } from '../../traffic/packet-index';
import { TextDictionaryBuilder } from '../../traffic/text-dictionary';
import { emptyHealth, tally } from '../../traffic/traffic';
import { FlowAssembler } from '../assembly/flow-assembler';
import { MAX_FLOWS } from '../files/limits';
import { Appended } from './appended';
import { Inspector } from './application/inspector';
import type { CaptureRecord } from './containers/container';
import { Copies } from './copies';
import { Defragmenter } from './fragments';
import type { LaneReading } from './join-lanes';
import { Births, type Lane } from './lane';
import { decode, plainStrand } from './layers/decode';
import { isFlowExport } from './layers/flow-export';
import { CLAIM, FLOW, FRAGMENT, Packet, STRANDS, type Layer } from './layers/packet';

/** Columns are reserved for files this dense, and grow beyond that. Pages never written cost no memory. */
const BYTES_PER_FLOW = 1000;
const BLOCK_BITS = 13;
const GLIMPSE_SLICES = 60;

/** Turns the packets of a case, given in order, into the flows of one lane. */
export class TrafficBuilder {
  readonly health = emptyHealth();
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
  private readonly copies = new Copies();
  private readonly appended = new Appended();
  private readonly copiesByFile: number[] = [];
  private readonly births = {
    flows: new Births(),
    addresses: new Births(),
    texts: new Births(),
    namings: new Births(),
  };
  /** Counts packets and joined datagrams, of any lane. */
  private step = 0;
  /** A bit for each of the lane's strands. */
  private readonly strands: number;

  constructor(
    private readonly lane: Lane,
    totalBytes: number,
  ) {
    this.strands = 0;
    for (let strand = lane.id; strand < STRANDS; strand += lane.count) this.strands |= 1 << strand;
    this.index = new PacketIndexBuilder(lane.packets);
    this.assembler = new FlowAssembler(
      this.addresses,
      Math.min(MAX_FLOWS * 1.01, totalBytes / BYTES_PER_FLOW) / lane.count,
    );
    this.inspector = new Inspector(this.assembler, this.texts);
    this.noteBirths();
    // Every lane joins all fragments, since only the whole shows the ends within a tunnel.
    const whole = new Packet(this.addresses);
    this.defragmenter = new Defragmenter(whole, (ending, rows) => {
      this.step++;
      if (!this.owns(whole, ending)) return;
      const flow = this.settle(whole, ending);
      for (const row of rows) this.place(row, flow, whole);
    });
  }

  get packets(): number {
    return this.index.columns.count;
  }

  /** Of all lanes, if they have as many as this one. */
  get flows(): number {
    return this.assembler.flows.count * this.lane.count;
  }

  /** Files come in the order of their first packets. */
  beginFile(nextFileStart: number): void {
    this.packet.file = this.copiesByFile.push(0) - 1;
    this.copies.beginFile(this.span.end, nextFileStart);
    this.appended.beginFile();
  }

  /** Takes the record that starts at `base + at` in its file. */
  add(record: CaptureRecord, base: number, at: number): void {
    const { packet, index, span } = this;
    if (record.time > span.end) span.end = record.time;
    if (record.time < span.start) span.start = record.time;
    if (packet.time > this.defragmenter.deadline) this.defragmenter.expire(packet.time);
    if (record.end - record.start < record.wireBytes) this.health.cutPackets++;
    packet.wireBytes = record.wireBytes;
    // Lanes take turns by blocks of rows, because cores that write side by side stall each other.
    const isListed = (this.strands >> ((index.columns.count >> BLOCK_BITS) & (STRANDS - 1))) & 1;
    const row = isListed ? index.add(packet) : index.columns.count++;
    if (isListed) index.columns.offset[row] = base + at;
    this.step++;
    if (this.lane.count === 1 || !this.isAnothers(record)) this.take(record, row);
    this.appended.timeBefore = packet.time;
  }

  /** Most packets show at a glance that they are another lane's. */
  private isAnothers(record: CaptureRecord): boolean {
    const strand = plainStrand(this.packet.view, record);
    return strand >= 0 && ((this.strands >> strand) & 1) === 0;
  }

  private take(record: CaptureRecord, row: number): void {
    const { packet, index } = this;
    const ending = decode(packet, record);
    const hasIp = ending <= FRAGMENT;
    const isAppended = hasIp && packet.fingerprint !== 0 && this.appended.isCopy(packet, index.columns);
    if (isAppended && this.lane.count > 1) this.lane.givenUp[0] = 1;
    const isOwn = this.owns(packet, ending);
    if (!isOwn && ending !== FRAGMENT) return;
    if (isAppended || (hasIp && this.copies.isCopy(packet, ending, record.start))) {
      if (!isOwn) return;
      this.copiesByFile[packet.file]++;
      index.leaveOut(row);
    } else if (ending === FRAGMENT) this.defragmenter.add(packet, [row]);
    else this.place(row, this.settle(packet, ending), packet);
  }

  glimpse(): Glimpse | undefined {
    const { start, end } = this.span;
    if (start > end) return undefined;
    const { flows } = this.assembler;
    const activity = new Array<number>(GLIMPSE_SLICES).fill(0);
    const stride = Math.ceil(flows.count / 20_000);
    for (let flow = 0; flow < flows.count; flow += stride) {
      const slice = Math.floor((GLIMPSE_SLICES * (flows.start[flow] - start)) / (end - start || 1));
      activity[Math.max(0, Math.min(GLIMPSE_SLICES - 1, slice))] += stride * this.lane.count;
    }
    return { packets: this.packets, flows: this.flows, span: { start, end }, activity };
  }

  finish(): Omit<LaneReading, 'files' | 'outsideRange'> {
    this.defragmenter.expire(Infinity);
    this.inspector.finish();
    this.step++;
    this.noteBirths();
    const { flows, addresses, texts, namings } = this.births;
    return {
      ...this.assembler.finish(),
      packets: this.index.finish(),
      addresses: this.addresses.finish(),
      texts: this.texts.finish(),
      namings: this.inspector.namer.finish(),
      span: this.span,
      health: this.health,
      copies: this.copiesByFile,
      births: {
        flows: flows.finish(),
        addresses: addresses.finish(),
        texts: texts.finish(),
        namings: namings.finish(),
      },
    };
  }

  /** What joins no flow is the first lane's. */
  private owns(packet: Packet, ending: Layer): boolean {
    return ((this.strands >> (ending === FLOW ? packet.strand : 0)) & 1) === 1;
  }

  private place(row: number, flow: number, packet: Packet): void {
    if (flow < 0) this.index.leaveOut(row);
    else this.index.join(row, this.lane.count * flow + this.lane.id, packet);
  }

  private noteBirths(): void {
    if (this.lane.count === 1) return;
    const { births, step } = this;
    births.flows.note(this.assembler.flows.count, step);
    births.addresses.note(this.addresses.count, step);
    births.texts.note(this.texts.count, step);
    births.namings.note(this.inspector.namer.count, step);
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
    this.noteBirths();
    return flow;
  }

  private keepTunnel(flow: number, { tunnel, outerCoded, outerSrc, outerDst }: Packet): void {
    const { flows } = this.assembler;
    flows.tunnel[flow] = tunnel;
    flows.outerSrc[flow] = outerCoded ? outerSrc : this.addresses.addIpv4(outerSrc);
    flows.outerDst[flow] = outerCoded ? outerDst : this.addresses.addIpv4(outerDst);
  }
}
