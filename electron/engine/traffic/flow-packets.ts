import { groupByCode, membersOf, type Groups } from '../base/columns/groups';
import { firstPacketOf } from './packet-index';
import type { Traffic } from './traffic';

/** Scanning a row costs far less than grouping it, so grouping pays only after this many passes' worth. */
const PASSES_BEFORE_GROUPING = 8;

/** Finds the packets of flows. Most lie close together in the index, so it is grouped only if scans grow long. */
export class FlowPackets {
  private scanned = 0;
  private groups?: Groups;

  constructor(private readonly traffic: Traffic) {}

  /** Visits a flow's rows of the packet index in order, for as long as `visit` returns true. */
  each(flow: number, visit: (packet: number) => boolean): void {
    const { flows, packets, files } = this.traffic;
    if (files[flows.file[flow]].packetCount === 0) return;
    if (this.scanned > PASSES_BEFORE_GROUPING * packets.count) {
      this.groups ??= groupByCode(packets.flow.subarray(0, packets.count), flows.count);
      membersOf(this.groups, flow).every(visit);
      return;
    }
    const first = firstPacketOf(this.traffic, flow);
    const column = packets.flow;
    let row = first;
    for (let left = flows.srcPackets[flow] + flows.dstPackets[flow]; left > 0 && row < packets.count; row++) {
      if (column[row] === flow) left = visit(row) ? left - 1 : 0;
    }
    this.scanned += row - first;
  }

  all(flow: number): Uint32Array {
    const { srcPackets, dstPackets } = this.traffic.flows;
    const rows = new Uint32Array(Math.min(this.traffic.packets.count, srcPackets[flow] + dstPackets[flow]));
    let count = 0;
    this.each(flow, (packet) => {
      rows[count++] = packet;
      return true;
    });
    return rows.subarray(0, count);
  }
}
