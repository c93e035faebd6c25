import { sharedColumn } from '@shared/base/memory';
import { ICMP6, PSH, TCP, UDP } from '@shared/network/protocols';
import { orderOf } from '../../base/columns/order';
import type { FlowTable } from '../../traffic/flow-table';
import { findText } from '../../traffic/text-dictionary';
import type { Traffic, TrafficFile } from '../../traffic/traffic';

/** Flows that one task decodes. They lie from `firstFlow` up to `endFlow`, among those of other shards. */
export interface Shard {
  id: number;
  firstFlow: number;
  endFlow: number;
  packets: number;
  /** Its part of the caps. */
  share: number;
}

export interface Plan {
  shards: Shard[];
  /** For each flow, the id of its shard, or 0 if it has nothing to decode. */
  shardOfFlow: Uint8Array;
  /** Rows of the packet index by time, where files overlap, as the two directions of a tap do. */
  order: Uint32Array | null;
}

/** Shards follow from the traffic alone, so that caps cut the same on any number of threads. */
const MAX_SHARDS = 8;
/** The first shard also takes ARP, which is part of no flow. */
export const ARP_SHARD = 1;
const LEAST_SHARD_PACKETS = 100_000;
/** IPv6 and TCP headers with the usual options. */
const BARE_SEGMENT_BYTES = 80;
/** A snap length below this leaves nothing of a TLS hello but its random numbers. */
const HELLO_SNAP_BYTES = 128;
const FTP_PORT = 21;

export const isNeighbourDiscovery = (icmpType: number): boolean => icmpType >= 133 && icmpType <= 137;

function mayHoldEvents({ flows }: Traffic, flow: number): boolean {
  const proto = flows.proto[flow];
  if (proto !== TCP) return proto === UDP || (proto === ICMP6 && isNeighbourDiscovery(flows.icmpType[flow]));
  if ((flows.srcFlags[flow] | flows.dstFlags[flow]) & PSH) return true;
  const packets = flows.srcPackets[flow] + flows.dstPackets[flow];
  return flows.srcBytes[flow] + flows.dstBytes[flow] > BARE_SEGMENT_BYTES * packets;
}

function hasOnlyHeaders({ layout }: TrafficFile): boolean {
  const interfaces = layout?.sections.flatMap((section) => section.interfaces) ?? [];
  return interfaces.every(({ snapLength }) => snapLength > 0 && snapLength < HELLO_SNAP_BYTES);
}

export function hostPairOf({ flows: { src, dst }, addresses }: Traffic, flow: number): number {
  return Math.min(src[flow], dst[flow]) * addresses.count + Math.max(src[flow], dst[flow]);
}

function mayAnnounceFlows({ flows }: Traffic, flow: number, ftpCode: number): boolean {
  return flows.service[flow] === ftpCode || flows.dport[flow] === FTP_PORT;
}

function orderAcrossFiles({ files, packets: { time, count } }: Traffic): Uint32Array | null {
  const overlap = files.some(
    ({ firstPacket, packetCount }) =>
      packetCount > 0 && firstPacket > 0 && time[firstPacket] < time[firstPacket - 1],
  );
  const order = overlap ? orderOf(time.subarray(0, count)) : null;
  if (!order) return null;
  const shared = sharedColumn(Uint32Array, count);
  shared.set(order);
  return shared;
}

const weightOf = ({ srcPackets, dstPackets }: FlowTable, flow: number): number =>
  srcPackets[flow] + dstPackets[flow] || 1;

/** Cuts the wanted flows into runs of about equal work. Flows are ordered by start, so each run has its own stretch of file. */
export function cutIntoShards(traffic: Traffic, isWanted: (flow: number) => boolean): Omit<Plan, 'order'> {
  const { flows } = traffic;
  const shardOfFlow = sharedColumn(Uint8Array, flows.count);
  let total = 0;
  for (let flow = 0; flow < flows.count; flow++) {
    if (!isWanted(flow)) continue;
    shardOfFlow[flow] = 1;
    total += weightOf(flows, flow);
  }

  const count = Math.min(MAX_SHARDS, Math.ceil(total / LEAST_SHARD_PACKETS) || 1);
  const shards = Array.from({ length: count }, (_, at): Shard => {
    return { id: at + 1, firstFlow: 0, endFlow: 0, packets: 0, share: 1 };
  });
  const ftp = findText(traffic.texts, 'ftp');
  // A data connection must be decoded with the control connection that announced it.
  const shardOfFtpPair = new Map<number, Shard>();
  let before = 0;
  for (let flow = 0; flow < flows.count; flow++) {
    if (shardOfFlow[flow] === 0) continue;
    let shard = shards[Math.floor((count * before) / total)];
    if (shardOfFtpPair.size > 0) shard = shardOfFtpPair.get(hostPairOf(traffic, flow)) ?? shard;
    if (mayAnnounceFlows(traffic, flow, ftp)) shardOfFtpPair.set(hostPairOf(traffic, flow), shard);
    const packets = weightOf(flows, flow);
    if (shard.packets === 0) shard.firstFlow = flow;
    shard.endFlow = flow + 1;
    shard.packets += packets;
    shardOfFlow[flow] = shard.id;
    before += packets;
  }
  if (total > 0) for (const shard of shards) shard.share = Math.max(shard.packets / total, 1 / MAX_SHARDS);
  return { shards: shards.filter(({ id, packets }) => id === ARP_SHARD || packets > 0), shardOfFlow };
}

export function planDecoding(traffic: Traffic): Plan {
  const { flows } = traffic;
  const tls = findText(traffic.texts, 'tls');
  const cutsHellos = traffic.files.map((file) => traffic.health.cutPackets > 0 && hasOnlyHeaders(file));
  const isCutHello = (flow: number): boolean =>
    flows.service[flow] === tls && flows.name[flow] === 0 && cutsHellos[flows.file[flow]];
  return {
    ...cutIntoShards(traffic, (flow) => mayHoldEvents(traffic, flow) && !isCutHello(flow)),
    order: orderAcrossFiles(traffic),
  };
}

/** For decoding one flow again, together with the control connections that may have announced it. */
export function planOneFlow(traffic: Traffic, wanted: number): Omit<Plan, 'shards'> & { shard: Shard } {
  const shard = { id: ARP_SHARD + 1, firstFlow: wanted, endFlow: wanted + 1, packets: 0, share: 1 };
  const shardOfFlow = new Uint8Array(shard.endFlow);
  const [pair, ftp] = [hostPairOf(traffic, wanted), findText(traffic.texts, 'ftp')];
  shardOfFlow[wanted] = shard.id;
  for (let flow = wanted - 1; flow >= 0; flow--) {
    if (!mayAnnounceFlows(traffic, flow, ftp) || hostPairOf(traffic, flow) !== pair) continue;
    shardOfFlow[flow] = shard.id;
    shard.firstFlow = flow;
  }
  return { shard, shardOfFlow, order: orderAcrossFiles(traffic) };
}
