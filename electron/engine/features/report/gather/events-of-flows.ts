import type { Rows } from '../../../base/columns/rows';
import { derived } from '../../../base/derived';

interface EventRows {
  count: number;
  flow: Int32Array;
}

/** Per flow, 1 + its first event; per event, 1 + the next of its flow. */
const chainsOf = derived(({ count, flow }: EventRows, flowCount: number) => {
  const [first, next] = [new Uint32Array(flowCount), new Uint32Array(count)];
  for (let row = count - 1; row >= 0; row--) {
    if (flow[row] < 0) continue;
    next[row] = first[flow[row]];
    first[flow[row]] = row + 1;
  }
  return { first, next };
});

/** The events of one kind that lie in some flows, in order of time. */
export function eventsOfFlows(table: EventRows, flows: Rows, flowCount: number): Rows {
  if (table.count === 0) return new Uint32Array();
  const { first, next } = chainsOf(table, flowCount);
  const rows: number[] = [];
  for (const flow of flows) for (let row = first[flow]; row > 0; row = next[row - 1]) rows.push(row - 1);
  return Uint32Array.from(rows).sort();
}
