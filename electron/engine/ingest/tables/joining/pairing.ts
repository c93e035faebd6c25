import { ABSENT, ACK, FIN, FIRST_USER_PORT, RST, SYN, TCP, UDP } from '@shared/network/protocols';
import { groupByCode, type Groups } from '../../../base/columns/groups';
import { KeyIndex } from '../../../base/columns/key-index';
import { orderOf } from '../../../base/columns/order';
import { selectRows, valuesOf } from '../../../base/columns/rows';
import { looksReversed } from '../../../network/direction';
import { icmpCounterpart, icmpDestinationPort, icmpSourcePort } from '../../../network/icmp';
import { pickFlows, type FlowTable } from '../../../traffic/flow-table';
import { IDLE, turnAround } from '../../assembly/flow-assembler';
import { knownState, ROLE } from '../rows/roles';
import { MOST_PACKETS } from '../rows/volumes';

/**
 * Joins one-way rows into two-way flows, ordered by start: each row with its reply, and with the rows into which
 * the exporter's timeouts split it. A flow gathers in its first row. `precision` is the clock's step in seconds.
 */
export function pairRows(rows: FlowTable, precision: number, leftOut?: Uint8Array): FlowTable {
  const { start } = rows;
  const { offsets, members } = groupByTuple(rows, leftOut);
  const isFirst = new Uint8Array(rows.count);
  for (let tuple = 0; tuple + 1 < offsets.length; tuple++) {
    const end = offsets[tuple + 1];
    sortByStart(members, offsets[tuple], end, start);
    for (let at = offsets[tuple]; at < end;) {
      const flow = members[at++];
      let spokeFirst = false;
      for (; at < end; at++) {
        const row = members[at];
        const replies = isReply(rows, flow, row);
        if (!continues(rows, flow, row, replies, precision)) break;
        if (replies && rows.dstPackets[flow] === 0) spokeFirst = start[row] - start[flow] > precision / 2;
        absorb(rows, flow, row, replies);
      }
      settleDirection(rows, flow, spokeFirst);
      isFirst[flow] = 1;
    }
  }

  return inOrder(rows, isFirst);
}

/** Joins rows that each tell a further interval of a connection. Those whose role is not `part` begin one. */
export function joinIntervals(rows: FlowTable, roles: Uint8Array, leftOut: Uint8Array): FlowTable {
  const { start, duration } = rows;
  const { offsets, members, count } = groupByTuple(rows, leftOut);
  const isFirst = new Uint8Array(rows.count);
  for (let tuple = 0; tuple < count; tuple++) {
    // A short connection begins and ends in one second, and its rows may stand in either order.
    const group = members
      .subarray(offsets[tuple], offsets[tuple + 1])
      .sort((a, b) => start[a] - start[b] || roles[a] - roles[b] || a - b);
    let flow = -1;
    for (const row of group) {
      const follows =
        flow >= 0 && roles[row] === ROLE.part && start[row] - start[flow] - duration[flow] <= IDLE.open;
      if (follows) absorb(rows, flow, row, isReply(rows, flow, row));
      else isFirst[(flow = row)] = 1;
      settleState(rows, flow);
    }
  }
  return inOrder(rows, isFirst);
}

function inOrder(rows: FlowTable, isFirst: Uint8Array): FlowTable {
  const firsts = selectRows(rows.count, (row) => isFirst[row]);
  const starts = valuesOf(firsts, rows.start);
  return pickFlows(rows, orderOf(starts)?.map((flow) => firsts[flow]) ?? firsts);
}

export function isReply({ src, sport }: FlowTable, flow: number, row: number): boolean {
  return src[row] !== src[flow] || sport[row] !== sport[flow];
}

/** Puts the originator of a gathered flow first, and gives it its state. */
export function settleDirection(rows: FlowTable, flow: number, spokeFirst: boolean): void {
  if (isReversed(rows, flow, spokeFirst)) turnAround(rows, flow);
  settleState(rows, flow);
}

/** Where a log tells only of a first packet, that no answer follows shows nothing. */
function settleState(
  { state, proto, srcFlags, dstFlags, dstPackets, unsized }: FlowTable,
  flow: number,
): void {
  const answered = dstPackets[flow] > 0;
  state[flow] =
    unsized[flow] && !answered ? 0 : knownState(proto[flow], srcFlags[flow], dstFlags[flow], answered);
}

/** Both directions between two endpoints make one group. */
export function groupByTuple(rows: FlowTable, leftOut?: Uint8Array): Groups {
  const { count, src, dst, sport, dport, proto, icmpType, icmpCode } = rows;
  const tuples = new KeyIndex(count / 2);
  const tupleOf = new Int32Array(count);
  for (let row = 0; row < count; row++) {
    let own = sport[row];
    let other = dport[row];
    if (icmpType[row] !== ABSENT) {
      own = icmpSourcePort(icmpType[row]);
      other = icmpDestinationPort(proto[row], icmpType[row], icmpCode[row]);
    }
    tupleOf[row] =
      src[row] < dst[row] || (src[row] === dst[row] && own < other)
        ? tuples.add(src[row], dst[row], (own << 16) | (other & 0xffff), proto[row])
        : tuples.add(dst[row], src[row], (other << 16) | (own & 0xffff), proto[row]);
  }
  for (let row = 0; leftOut && row < count; row++) if (leftOut[row]) tupleOf[row] = -1;
  return groupByCode(tupleOf, tuples.size);
}

/** Nearly every group is a row and its reply, for which a general sort costs too much. */
export function sortByStart(members: Uint32Array, from: number, to: number, start: Float64Array): void {
  if (to - from > 2)
    members.subarray(from, to).sort((one, other) => start[one] - start[other] || one - other);
  else if (to - from === 2 && start[members[from + 1]] < start[members[from]]) {
    const later = members[from];
    members[from] = members[from + 1];
    members[from + 1] = later;
  }
}

function continues(rows: FlowTable, flow: number, row: number, isReply: boolean, precision: number): boolean {
  const idle = rows.start[row] - rows.start[flow] - rows.duration[flow] - precision;
  if (rows.proto[row] !== TCP) return idle <= IDLE.datagrams;
  const flags = rows.srcFlags[flow] | rows.dstFlags[flow];
  if (flags === 0) return idle <= IDLE.closed;
  if (!(rows.srcFlags[row] & SYN))
    return idle <= (flags & (FIN | RST) ? IDLE.closed : flags === SYN ? IDLE.attempt : IDLE.open);
  // A side's second row with a SYN is a new connection, unless the first had got no further than the SYN.
  const sentBefore = (isReply ? rows.dstPackets[flow] : rows.srcPackets[flow]) > 0;
  return (!sentBefore || flags === SYN) && idle <= IDLE.attempt;
}

export function absorb(rows: FlowTable, flow: number, row: number, isReply: boolean): void {
  const { srcPackets, dstPackets, srcBytes, dstBytes, srcFlags, dstFlags } = rows;
  rows.duration[flow] = Math.max(
    rows.duration[flow],
    rows.start[row] - rows.start[flow] + rows.duration[row],
  );
  // The packet that stands in for an unknown number is not added to a known one.
  if (rows.unsized[flow] !== rows.unsized[row]) {
    const unknown = rows.unsized[flow] ? flow : row;
    if (srcPackets[unknown] === 1 && !isReply) srcPackets[unknown] = 0;
  }
  srcPackets[flow] = Math.min(srcPackets[flow] + (isReply ? dstPackets : srcPackets)[row], MOST_PACKETS);
  dstPackets[flow] = Math.min(dstPackets[flow] + (isReply ? srcPackets : dstPackets)[row], MOST_PACKETS);
  srcBytes[flow] += (isReply ? dstBytes : srcBytes)[row];
  dstBytes[flow] += (isReply ? srcBytes : dstBytes)[row];
  srcFlags[flow] |= (isReply ? dstFlags : srcFlags)[row];
  dstFlags[flow] |= (isReply ? srcFlags : dstFlags)[row];
  if (rows.file[row] === rows.file[flow]) rows.record[flow] = Math.min(rows.record[flow], rows.record[row]);
  if (rows.unsized[flow] && !rows.unsized[row]) rows.unsized[flow] = 0;
  if (rows.uncounted[flow] && !rows.uncounted[row]) rows.uncounted[flow] = 0;
  if (rows.blocked[row]) rows.blocked[flow] = 1;
  rows.service[flow] ||= rows.service[row];
  rows.name[flow] ||= rows.name[row];
  rows.label[flow] ||= rows.label[row];
}

/** Whether the flow's first row came from the responder. Flags decide, else the clock, else the ports. */
function isReversed(rows: FlowTable, flow: number, spokeFirst: boolean): boolean {
  const [first, second] = [rows.srcFlags[flow], rows.dstFlags[flow]];
  const answered = rows.dstPackets[flow] > 0;
  if ((first & (SYN | ACK)) === SYN) return false;
  if ((second & (SYN | ACK)) === SYN) return true;
  const [sport, dport] = [rows.sport[flow], rows.dport[flow]];
  if (sport === ABSENT) {
    const type = rows.icmpType[flow];
    const isEchoReply = type === 0 || type === 129;
    if (answered && isEchoReply) rows.icmpType[flow] = icmpCounterpart(rows.proto[flow], type);
    return answered && isEchoReply;
  }
  if (spokeFirst && (rows.proto[flow] === UDP || first & SYN) && !looksReversed(sport, dport)) return false;
  if (!answered) return rows.proto[flow] === TCP && looksReversed(sport, dport);
  // Where neither port is a known service's, the lower one is more often the server's.
  return (
    looksReversed(sport, dport) ||
    (!spokeFirst && !looksReversed(dport, sport) && sport < dport && dport >= FIRST_USER_PORT)
  );
}
