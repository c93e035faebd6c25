import { sharedColumn } from '@shared/base/memory';
import { groupByCode, membersOf, type Groups } from '../../base/columns/groups';
import { KeyIndex } from '../../base/columns/key-index';
import { sum, type Rows } from '../../base/columns/rows';
import type { FlowTable } from '../flow-table';

/** A conversation is all flows with the same source, destination, protocol and destination port. */
export function groupConversations(flows: FlowTable): Groups {
  const index = new KeyIndex();
  const of = sharedColumn(Int32Array, flows.count);
  for (let flow = 0; flow < flows.count; flow++) {
    of[flow] = index.add(flows.src[flow], flows.dst[flow], flows.proto[flow], flows.dport[flow]);
  }
  return groupByCode(of, index.size);
}

export function flowsOf(conversations: Groups, rows: Rows): Rows {
  if (rows.length === 1) return membersOf(conversations, rows[0]);
  const { offsets, members } = conversations;
  const flows = new Uint32Array(sum(rows, (row) => offsets[row + 1] - offsets[row]));
  let filled = 0;
  for (const row of rows)
    for (let at = offsets[row]; at < offsets[row + 1]; at++) flows[filled++] = members[at];
  return flows.sort();
}
