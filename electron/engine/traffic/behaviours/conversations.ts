import { sharedColumn } from '@shared/base/memory';
import { groupByCode, type Groups } from '../../base/columns/groups';
import { KeyIndex } from '../../base/columns/key-index';
import type { FlowTable } from '../flow-table';

/** A conversation is all flows with the same source, destination, protocol and destination port. */
export function groupConversations(flows: FlowTable): Groups {
  const index = new KeyIndex(flows.count / 4);
  const of = sharedColumn(Int32Array, flows.count);
  for (let flow = 0; flow < flows.count; flow++) {
    of[flow] = index.add(flows.src[flow], flows.dst[flow], flows.proto[flow], flows.dport[flow]);
  }
  return groupByCode(of, index.size);
}
