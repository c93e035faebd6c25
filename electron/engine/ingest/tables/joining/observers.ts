import { membersOf } from '../../../base/columns/groups';
import type { FlowTable } from '../../../traffic/flow-table';
import { groupByTuple, sortByStart } from './pairing';

/** Two observers cut the same traffic into intervals at other moments, up to about this many seconds apart. */
const SLACK_SECONDS = 60;

/**
 * A cloud logs a packet at each interface that it passes. Of each direction, the rows of the observer that saw the most
 * are kept, and those of others only where that one saw nothing. Returns 1 for each row that is a copy.
 */
export function markCopies(rows: FlowTable, observers: Float64Array): Uint8Array {
  const copies = new Uint8Array(rows.count);
  const tuples = groupByTuple(rows);
  const { src, sport, start } = rows;
  for (let tuple = 0; tuple < tuples.count; tuple++) {
    const group = membersOf(tuples, tuple);
    if (group.every((row) => observers[row] === observers[group[0]])) continue;
    sortByStart(group, 0, group.length, start);
    const sides: number[][] = [[], []];
    for (const row of group)
      sides[Number(src[row] === src[group[0]] && sport[row] === sport[group[0]])].push(row);
    for (let left of sides) while (left.length > 1) left = leaveToBest(rows, left, observers, copies);
  }
  return copies;
}

/** Marks the rows that the best observer covers, and returns those of others that it does not. */
function leaveToBest(rows: FlowTable, side: number[], observers: Float64Array, copies: Uint8Array): number[] {
  const { start, duration, blocked } = rows;
  const seen = new Map<number, number>();
  for (const row of side) seen.set(observers[row], (seen.get(observers[row]) ?? 0) + rows.srcPackets[row]);
  const [best] = [...seen].reduce((most, next) => (next[1] > most[1] ? next : most));
  const own = side.filter((row) => observers[row] === best);
  let next = 0;
  return side.filter((row) => {
    if (observers[row] === best) return false;
    while (next < own.length && start[own[next]] + duration[own[next]] + SLACK_SECONDS < start[row]) next++;
    if (next === own.length || start[own[next]] > start[row] + duration[row] + SLACK_SECONDS) return true;
    copies[row] = 1;
    // The sender's interface lets out what the receiver's turns away.
    blocked[own[next]] ||= blocked[row];
    return false;
  });
}
