import { sharedColumn } from '@shared/base/memory';
import { groupByCode, membersOf, type Groups } from '../../base/columns/groups';
import { KeyIndex } from '../../base/columns/key-index';
import { sum, type Rows } from '../../base/columns/rows';
import { sortNumbers } from '../../base/columns/sort';
import { serviceOf } from '../../network/ports';
import type { FlowTable } from '../flow-table';
import type { Parties } from './parties';

/** A behaviour is all flows of one client to one party on one service. Where nothing is named, it is a conversation. */
export function groupBehaviours(flows: FlowTable, conversations: Groups, parties: Parties): Groups {
  if (parties.names.count === 1) return conversations;
  const index = new KeyIndex();
  const ofConversation = new Int32Array(conversations.count).fill(-1);
  const of = sharedColumn(Int32Array, flows.count);
  const ofKey: number[] = [];
  let count = 0;
  for (let flow = 0; flow < flows.count; flow++) {
    const [party, conversation] = [parties.of[flow], conversations.of[flow]];
    if (party !== 0)
      of[flow] = ofKey[index.add(flows.src[flow], party, serviceOf(flows.proto[flow], flows.dport[flow]))] ??=
        count++;
    else
      of[flow] =
        ofConversation[conversation] < 0
          ? (ofConversation[conversation] = count++)
          : ofConversation[conversation];
  }
  return groupByCode(of, count);
}

/** The flows of some behaviours or conversations, ascending. */
export function flowsOf(groups: Groups, chosen: Rows): Rows {
  if (chosen.length === 1) return membersOf(groups, chosen[0]);
  const { offsets, members } = groups;
  const flows = new Uint32Array(sum(chosen, (group) => offsets[group + 1] - offsets[group]));
  let filled = 0;
  for (const group of chosen)
    for (let at = offsets[group]; at < offsets[group + 1]; at++) flows[filled++] = members[at];
  return sortNumbers(flows);
}
