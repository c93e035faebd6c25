import { ICMP6, SYN, TCP } from '@shared/network/protocols';
import { EventsBuilder, NO_FLOW, type Events } from '../../traffic/events/event-tables';
import { firstPacketOf } from '../../traffic/packet-index';
import type { Traffic } from '../../traffic/traffic';
import { Defragmenter } from '../capture/fragments';
import { decode } from '../capture/layers/decode';
import { CLAIM, FLOW, FRAGMENT, Packet } from '../capture/layers/packet';
import { CapturedPackets } from '../capture/packet-store';
import { ReadAhead } from '../capture/read-ahead';
import type { FileKeeper, FrameProtocol } from '../protocols/kit/decoder';
import { FRAME_PROTOCOLS } from '../protocols/registry';
import { CaptureSurroundings } from './capture-surroundings';
import { TcpReader, UdpReader, type FlowReader } from './flow-readers';
import { ARP_SHARD, isNeighbourDiscovery, type Plan, type Shard } from './plan';

export interface ShardJob extends Omit<Plan, 'shards'> {
  traffic: Traffic;
  shard: Shard;
}

/** The longest frame that is fetched in case it is ARP. */
const ARP_FRAME_BYTES = 200;
const ICMP_HEADER_BYTES = 8;
const MAX_OPEN_FLOWS = 200_000;
const MAX_HELD_BYTES = 128 << 20;
const WEIGH_EVERY_BYTES = 32 << 20;

/** Replays the packets of a shard's flows, and fetches none that no decoder wants. */
class ShardDecoder {
  private readonly store: CapturedPackets;
  private readonly events: EventsBuilder;
  private readonly around: CaptureSurroundings;
  private readonly defragmenter: Defragmenter;
  /** By flow, from the shard's first: the packets still wanted, and its reader while it is open. */
  private readonly left: Uint32Array;
  private readonly readers: (FlowReader | undefined)[];
  private readonly takesArp: boolean;
  private unfinishedFlows = 0;
  private openFlows = 0;
  private unweighedBytes = 0;
  private readonly ahead: ReadAhead;
  /** The next place in the order of packets. */
  private step: number;

  constructor(
    private readonly job: ShardJob,
    keeper?: () => FileKeeper,
  ) {
    const { traffic, shard, shardOfFlow, order } = job;
    const { srcPackets, dstPackets } = traffic.flows;
    this.store = new CapturedPackets(traffic);
    this.ahead = new ReadAhead(traffic.packets, (row) => this.wants(row));
    this.events = new EventsBuilder(shard.share);
    this.around = new CaptureSurroundings(this.store, this.events, keeper);
    const whole = new Packet();
    this.defragmenter = new Defragmenter(whole, (ending, [row]) => {
      if (ending === FLOW) this.deliver(whole, row);
    });
    this.takesArp = shard.id === ARP_SHARD && 'ARP' in traffic.health.skipped;
    this.left = new Uint32Array(shard.endFlow - shard.firstFlow);
    this.readers = new Array<undefined>(this.left.length).fill(undefined);
    this.step = this.takesArp || order ? 0 : traffic.packets.count;
    for (let flow = shard.firstFlow; flow < shard.endFlow; flow++) {
      if (shardOfFlow[flow] !== shard.id) continue;
      this.left[flow - shard.firstFlow] = srcPackets[flow] + dstPackets[flow];
      this.unfinishedFlows++;
      this.step = Math.min(this.step, firstPacketOf(traffic, flow));
    }
  }

  async run(): Promise<Events> {
    const { work } = this.around;
    try {
      while (this.replay()) await Promise.all(work.splice(0));
      this.defragmenter.expire(Infinity);
      for (let slot = 0; slot < this.left.length; slot++) this.finishFlow(slot);
      await Promise.all(work);
    } finally {
      this.store.close();
    }
    return this.events.finish();
  }

  /** True if it has paused for the work that a decoder left for later. */
  private replay(): boolean {
    const { order, traffic, shard } = this.job;
    const { count, flow: flowOf } = traffic.packets;
    const { firstFlow, endFlow } = shard;
    for (let { step } = this; step < count && (this.unfinishedFlows > 0 || this.takesArp); step++) {
      // Waiting for a few long flows means passing over most of the index, so that has a loop of its own.
      if (!order && !this.takesArp)
        while (step < count && (flowOf[step] >= endFlow || flowOf[step] < firstFlow)) step++;
      const row = order ? order[step] : step;
      if (step >= count || !this.wants(row)) continue;
      this.read(row);
      if (this.around.work.length === 0) continue;
      this.step = step + 1;
      return true;
    }
    return false;
  }

  private wants(row: number): boolean {
    const { packets } = this.job.traffic;
    const flow = packets.flow[row];
    if (flow === NO_FLOW) return this.takesArp && packets.length[row] <= ARP_FRAME_BYTES;
    const slot = flow - this.job.shard.firstFlow;
    return slot >= 0 && slot < this.left.length && this.left[slot] > 0;
  }

  private read(row: number): void {
    const { store, defragmenter } = this;
    const { traffic, shard, order } = this.job;
    const { packet } = store;
    const flow = traffic.packets.flow[row];
    const time = traffic.packets.time[row];
    const ending = store.load(row, order ? 0 : this.ahead.bytesFrom(row));
    if (time > defragmenter.deadline) defragmenter.expire(time);
    if (flow === NO_FLOW) {
      if (ending !== CLAIM) return;
      // The store takes ARP for a packet without payload, and forgets where it lies.
      decode(packet, store.fetcher.record);
      packet.ipAt = -1;
      this.around.packet = packet;
      return this.readFrame('arp', packet.bytes.subarray(packet.at, packet.end), row);
    }
    if (ending === FLOW) this.deliver(packet, row);
    else if (ending === FRAGMENT) {
      packet.time = time;
      defragmenter.add(packet, [row]);
    }
    const slot = flow - shard.firstFlow;
    if (this.left[slot] === 1) this.finishFlow(slot);
    else if (this.left[slot] > 1) this.left[slot]--;
  }

  private deliver(packet: Packet, row: number): void {
    const { traffic, shard } = this.job;
    const flow = traffic.packets.flow[row];
    const slot = flow - shard.firstFlow;
    if (this.left[slot] === 0) return;
    this.around.packet = packet;
    if (packet.proto === ICMP6) {
      const { bytes, at, end } = packet;
      if (at < end && isNeighbourDiscovery(packet.icmpType))
        this.readFrame('icmp6', bytes.subarray(at - ICMP_HEADER_BYTES, end), row);
      return;
    }
    const reader = (this.readers[slot] ??= this.openFlow(flow));
    if (!reader) return this.finishFlow(slot);
    try {
      reader.add(packet, traffic.packets.fromResponder[row], row);
    } catch {
      this.countFailure();
      reader.session.isDone = true;
    }
    if (reader.session.isDone) this.finishFlow(slot);
    if ((this.unweighedBytes += packet.end - packet.at) > WEIGH_EVERY_BYTES) this.shedLoad();
  }

  private readFrame(carrier: FrameProtocol['carrier'], bytes: Buffer, row: number): void {
    try {
      this.around.row = row;
      for (const protocol of FRAME_PROTOCOLS)
        if (protocol.carrier === carrier) protocol.read(bytes, this.around);
    } catch {
      this.countFailure();
    }
  }

  private openFlow(flow: number): FlowReader | undefined {
    const { around } = this;
    const { proto, srcFlags, dstFlags } = this.job.traffic.flows;
    if (this.openFlows === MAX_OPEN_FLOWS) return void around.countCut('flows, among too many at once');
    this.openFlows++;
    if (proto[flow] !== TCP) return new UdpReader(around, flow);
    return new TcpReader(around, flow, !((srcFlags[flow] | dstFlags[flow]) & SYN), around.takeExpected(flow));
  }

  private finishFlow(slot: number): void {
    if (this.left[slot] === 0) return;
    this.left[slot] = 0;
    this.unfinishedFlows--;
    const reader = this.readers[slot];
    if (!reader) return;
    this.readers[slot] = undefined;
    this.openFlows--;
    try {
      reader.end();
    } catch {
      this.countFailure();
    }
  }

  /** One flow that breaks its decoder must not cost the case its other events. */
  private countFailure(): void {
    this.events.countCut('flows that a decoder could not follow');
  }

  /** Ends the flows that hold most, once all together hold too much. */
  private shedLoad(): void {
    this.unweighedBytes = 0;
    let total = 0;
    const holders: { slot: number; bytes: number }[] = [];
    this.readers.forEach((reader, slot) => {
      const bytes = reader?.heldBytes ?? 0;
      total += bytes;
      if (bytes > 0) holders.push({ slot, bytes });
    });
    if (total <= MAX_HELD_BYTES) return;
    for (const { slot, bytes } of holders.sort((a, b) => b.bytes - a.bytes)) {
      this.finishFlow(slot);
      this.events.countCut('flows that took too much memory');
      if ((total -= bytes) <= MAX_HELD_BYTES / 2) return;
    }
  }
}

export function decodeShard(job: ShardJob, keeper?: () => FileKeeper): Promise<Events> {
  return new ShardDecoder(job, keeper).run();
}
