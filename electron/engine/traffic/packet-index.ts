import { resized, sharedColumn, type Column } from '@shared/base/memory';
import { firstPassing } from '../base/columns/order';
import type { PacketFacts } from './packet-facts';
import type { PacketIndex, Traffic, TrafficFile } from './traffic';

export type PacketColumnName = Exclude<keyof PacketIndex, 'count'>;

/** An index with the columns of `packets`, each passed through `change`. */
function mapColumns(packets: PacketIndex, change: (column: Column) => Column): PacketIndex {
  const entries = Object.entries(packets).map(([name, value]: [string, Column | number]) => [
    name,
    typeof value === 'number' ? value : change(value),
  ]);
  return Object.fromEntries(entries) as PacketIndex;
}

/** An empty index with room for the `expected` packets. `numbered` is for a reader that leaves some out. */
export function createPacketIndex(kind: 'capture' | 'text', expected: number, numbered = false): PacketIndex {
  const capacity = Math.ceil(expected);
  const cells = kind === 'text' ? capacity : 0;
  return {
    count: 0,
    flow: sharedColumn(Int32Array, capacity),
    time: sharedColumn(Float64Array, capacity),
    length: sharedColumn(Uint32Array, capacity),
    fromResponder: sharedColumn(Uint8Array, capacity),
    tcpFlags: sharedColumn(Uint8Array, capacity),
    offset: sharedColumn(Uint32Array, capacity - cells),
    protocol: sharedColumn(Uint32Array, cells),
    info: sharedColumn(Uint32Array, cells),
    ...(numbered && { frame: sharedColumn(Uint32Array, capacity) }),
  };
}

export class PacketIndexBuilder {
  /** Replaced as the index grows. Readers fill `offset`, or `protocol` and `info`, themselves. */
  columns: PacketIndex;

  constructor(empty: PacketIndex) {
    this.columns = { ...empty };
  }

  /** Gives the packet's row, for `join` or `leaveOut`. */
  add(packet: PacketFacts): number {
    if (this.columns.count === this.columns.flow.length) {
      this.columns = mapColumns(this.columns, (column) => resized(column, 2 * column.length));
    }
    const { columns } = this;
    const row = columns.count++;
    columns.time[row] = packet.time;
    columns.length[row] = packet.wireBytes;
    if (columns.frame) columns.frame[row] = packet.record;
    return row;
  }

  /** Records what the assembler made of the packet. */
  join(row: number, flow: number, packet: PacketFacts): void {
    const { columns } = this;
    columns.flow[row] = flow;
    columns.fromResponder[row] = packet.side;
    columns.tcpFlags[row] = packet.tcpFlags;
  }

  leaveOut(row: number): void {
    this.columns.flow[row] = -1;
  }

  finish(): PacketIndex {
    return mapColumns(this.columns, (column) => column.subarray(0, this.columns.count));
  }
}

export function fileIndexOfPacket({ files }: Traffic, packet: number): number {
  if (files.length === 1) return 0;
  return firstPassing(0, files.length, (at) => files[at].firstPacket + files[at].packetCount > packet);
}

export function fileOfPacket(traffic: Traffic, packet: number): TrafficFile {
  return traffic.files[fileIndexOfPacket(traffic, packet)];
}

export const OFFSET_WRAP = 2 ** 32;

/** Where the packet's record starts in its file. */
export function offsetOf(
  { offset }: PacketIndex,
  { firstPacket, offsetWraps = [] }: TrafficFile,
  packet: number,
): number {
  let wraps = 0;
  while (wraps < offsetWraps.length && offsetWraps[wraps] <= packet - firstPacket) wraps++;
  return wraps * OFFSET_WRAP + offset[packet];
}

/** The packet's number in its own file, from 1, as Wireshark shows it. */
export function frameNumber(traffic: Traffic, packet: number): number {
  return traffic.packets.frame?.[packet] ?? packet - fileOfPacket(traffic, packet).firstPacket + 1;
}

/** The row of a flow's first packet, for a flow that has packets. */
export function firstPacketOf({ files, flows, packets: { frame } }: Traffic, flow: number): number {
  const { firstPacket, packetCount } = files[flows.file[flow]];
  const record = flows.record[flow];
  if (!frame) return firstPacket + record - 1;
  return firstPassing(firstPacket, firstPacket + packetCount, (row) => frame[row] >= record);
}
