import { ABSENT, UDP } from '@shared/network/protocols';
import { groupByCode } from '../../../base/columns/groups';
import { KeyIndex } from '../../../base/columns/key-index';
import { selectRows, type Rows } from '../../../base/columns/rows';
import { looksReversed } from '../../../network/direction';
import { NO_ADDRESS } from '../../../traffic/address-book';
import { NO_FLOW } from '../../../traffic/events/event-tables';
import { pickFlows, type FlowTable } from '../../../traffic/flow-table';
import { tally, type Traffic } from '../../../traffic/traffic';
import { turnAround } from '../../assembly/flow-assembler';
import { renumberEventFlows } from '../../assembly/merge-events';
import { HIGH_WORD, type Ties } from '../cells/ties';
import { knownState, ROLE } from '../rows/roles';
import { absorb, isReply, settleDirection, sortByStart } from './pairing';

/** A start that is worked out from a log's time and the age in whole seconds varies by up to this much. */
const START_DRIFT = 10;

/**
 * Makes one flow of the rows that a log gives to one connection, and ties their events to it. Also returns the
 * flows that are known only from being mentioned.
 */
export function joinConnections(traffic: Traffic, ties: Ties): { traffic: Traffic; mentioned: Rows } {
  const { flows: rows, events, health } = traffic;
  const { keys, roles } = ties;
  const { connectionOf, count } = numberConnections(rows, ties);
  if (count === rows.count && !roles.some(Boolean)) return { traffic, mentioned: new Uint32Array() };
  const { offsets, members } = groupByCode(connectionOf, count);
  /** Per row, the row that stands for its flow. */
  const home = new Int32Array(rows.count).map((_, row) => (rows.src[row] === NO_ADDRESS ? NO_FLOW : row));
  const sender = rows.src.slice();
  for (let connection = 0; connection < count; connection++) {
    const [from, to] = [offsets[connection], offsets[connection + 1]];
    if (to - from === 1 && (roles[members[from]] === ROLE.whole || roles[members[from]] === ROLE.snapshot))
      continue;
    sortByStart(members, from, to, rows.start);
    const copies = joinRows(
      rows,
      members.subarray(from, to),
      roles,
      home,
      health.clockPrecision,
      keys[members[from]] !== 0,
    );
    if (copies > 0) tally(health.skipped, 'duplicate', copies);
  }

  const { file } = events;
  for (let event = 0; event < file.count; event++) {
    const row = file.flow[event];
    const isTurned = home[row] >= 0 && sender[row] !== NO_ADDRESS && sender[row] !== rows.src[home[row]];
    if (isTurned) file.upload[event] ^= 1;
  }
  const kept = selectRows(rows.count, (row) => home[row] === row);
  const flowOf = new Int32Array(rows.count);
  kept.forEach((row, flow) => (flowOf[row] = flow));
  renumberEventFlows(
    events,
    home.map((row) => (row === NO_FLOW ? NO_FLOW : flowOf[row])),
  );
  return {
    traffic: kept.length === rows.count ? traffic : { ...traffic, flows: pickFlows(rows, kept) },
    mentioned: selectRows(kept.length, (flow) => roles[kept[flow]] >= ROLE.mention),
  };
}

/** Identifiers repeat between runs of a sensor, so the two ends must agree too, where a row names them. */
function numberConnections(
  { count, src, dst, sport, dport }: FlowTable,
  { keys, roles }: Ties,
): { connectionOf: Int32Array; count: number } {
  const connections = new KeyIndex(count);
  const connectionOf = new Int32Array(count).fill(-1);
  const isLoose = (row: number): boolean =>
    keys[row] !== 0 && roles[row] >= ROLE.mention && sport[row] === ABSENT && dport[row] === ABSENT;
  const add = (row: number): number =>
    connections.add(
      keys[row],
      keys[row] / HIGH_WORD,
      Math.min(src[row], dst[row]) ^ (Math.min(sport[row], dport[row]) << 16),
      Math.max(src[row], dst[row]) ^ (Math.max(sport[row], dport[row]) << 16),
    );
  const loose = selectRows(roles.some(Boolean) ? count : 0, isLoose);
  const wanted = new KeyIndex();
  for (const row of loose) wanted.add(keys[row], keys[row] / HIGH_WORD);
  const found = new Int32Array(wanted.size).fill(-1);
  for (let row = 0; row < count; row++) {
    if (isLoose(row)) continue;
    connectionOf[row] = add(row);
    const key = loose.length > 0 ? wanted.find(keys[row], keys[row] / HIGH_WORD) : -1;
    if (key >= 0 && found[key] < 0) found[key] = connectionOf[row];
  }
  for (const row of loose) {
    const known = found[wanted.find(keys[row], keys[row] / HIGH_WORD)];
    connectionOf[row] = known >= 0 ? known : add(row);
  }
  return { connectionOf, count: connections.size };
}

/** The rows of the most telling role make the flow; the others only point to it. Returns how many were copies. */
function joinRows(
  rows: FlowTable,
  group: Uint32Array,
  roles: Uint8Array,
  home: Int32Array,
  precision: number,
  isIdentified: boolean,
): number {
  const { start } = rows;
  let best: number = ROLE.unsure;
  for (const row of group) if (home[row] !== NO_FLOW) best = Math.min(best, roles[row]);
  const own: number[] = [];
  for (const row of group) if (roles[row] === best && home[row] !== NO_FLOW) own.push(row);
  if (own.length === 0) return 0;
  let copies = 0;
  if (best >= ROLE.mention) joinMentions(rows, own, best, home);
  else if (best === ROLE.part) copies = joinParts(rows, own, home, precision);
  else if (isIdentified) copies = joinSnapshots(rows, own, best, home);

  // With no identifier, successive connections share a group, and an event belongs to the latest that has begun.
  let next = 0;
  for (const row of group) {
    while (next + 1 < own.length && start[own[next + 1]] <= start[row]) next++;
    if (roles[row] === best && home[row] !== NO_FLOW) continue;
    home[row] = home[own[next]];
    rows.service[home[row]] ||= rows.service[row];
    rows.blocked[home[row]] ||= rows.blocked[row];
  }
  return copies;
}

function isSame(rows: FlowTable, one: number, other: number): boolean {
  const { start, duration, src, srcPackets, dstPackets, srcBytes, dstBytes } = rows;
  return [start, duration, src, srcPackets, dstPackets, srcBytes, dstBytes].every(
    (column) => column[one] === column[other],
  );
}

/** Rows of one start are one connection at several ages, of which the oldest tells most. */
function joinSnapshots(rows: FlowTable, own: number[], role: number, home: Int32Array): number {
  const { start, duration, file, srcPackets, dstPackets } = rows;
  const packets = (row: number): number => srcPackets[row] + dstPackets[row];
  let copies = 0;
  for (let from = 0, to = 1; from < own.length; from = to++) {
    while (to < own.length && start[own[to]] - start[own[from]] <= (role === ROLE.snapshot ? START_DRIFT : 0))
      to++;
    const run = own.slice(from, to);
    const fullest = run.reduce((most, row) =>
      (packets(row) - packets(most) || duration[row] - duration[most]) > 0 ? row : most,
    );
    for (const row of run) {
      const same = isSame(rows, row, fullest);
      // A row that one file repeats stays a flow, as in any other table.
      if (row === fullest || (same && role === ROLE.whole && file[row] === file[fullest])) continue;
      if (same && role === ROLE.whole) copies++;
      home[row] = fullest;
    }
  }
  return copies;
}

function joinParts(rows: FlowTable, own: number[], home: Int32Array, precision: number): number {
  const parts = own.filter(
    (row, at) => !own.slice(Math.max(0, at - 4), at).some((r) => isSame(rows, r, row)),
  );
  const [flow, second] = parts;
  const spokeFirst = second !== undefined && rows.start[second] - rows.start[flow] > precision / 2;
  for (const row of parts.slice(1)) absorb(rows, flow, row, isReply(rows, flow, row));
  for (const row of own) home[row] = flow;
  settleDirection(rows, flow, spokeFirst);
  return own.length - parts.length;
}

/** A connection that is only mentioned lasted at least from its first event to its last. */
function joinMentions(rows: FlowTable, own: number[], role: number, home: Int32Array): void {
  const flow = own.find((row) => rows.dport[row] !== ABSENT) ?? own[0];
  const first = rows.start[own[0]];
  let answered = false;
  for (const row of own) {
    home[row] = flow;
    answered ||= rows.dstPackets[row] > 0 || isReply(rows, flow, row);
    rows.service[flow] ||= rows.service[row];
    rows.blocked[flow] ||= rows.blocked[row];
    if (rows.proto[flow] === ABSENT || rows.proto[row] === UDP) rows.proto[flow] = rows.proto[row];
  }
  rows.duration[flow] = rows.start[own[own.length - 1]] - first;
  rows.start[flow] = first;
  if (role === ROLE.unsure && looksReversed(rows.sport[flow], rows.dport[flow])) {
    turnAround(rows, flow);
    answered = true;
  }
  rows.srcPackets[flow] = 1;
  rows.dstPackets[flow] = Number(answered);
  // That no answer is mentioned shows nothing.
  rows.state[flow] = answered && rows.proto[flow] === UDP ? knownState(UDP, 0, 0, true) : 0;
}
