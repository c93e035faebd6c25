import { sharedColumn } from '@shared/base/memory';
import { coverage } from '../../detect/findings/coverage';
import type { FlowTable } from '../../traffic/flow-table';

export interface KnownFlows {
  /** Per flow, 1 if any rule matches it. */
  isKnown: Uint8Array;
  flowCount: number;
  /** By the key of each finding that is nearly all known, the ids of the rules that match most of it. */
  covering: Map<string, string[]>;
}

interface Input {
  flows: FlowTable;
  matches: { id: string; flows: Uint32Array }[];
  findingOfFlow: Int32Array;
  /** Of the findings, by place. */
  keys: string[];
}

const MAIN_RULES = 3;

export function tally({ flows, matches, findingOfFlow, keys }: Input): KnownFlows {
  const isKnown = sharedColumn(Uint8Array, flows.count);
  const shares = keys.map((): { id: string; count: number }[] => []);
  let flowCount = 0;
  for (const { id, flows: matched } of matches) {
    for (let at = 0; at < matched.length; at++) {
      const flow = matched[at];
      flowCount += 1 - isKnown[flow];
      isKnown[flow] = 1;
      if (!(findingOfFlow[flow] >= 0)) continue;
      const own = shares[findingOfFlow[flow]];
      if (own.at(-1)?.id !== id) own.push({ id, count: 0 });
      own[own.length - 1].count++;
    }
  }
  const covering = new Map<string, string[]>();
  coverage(flows, findingOfFlow, keys.length, isKnown).forEach(({ isCovered }, place) => {
    const main = shares[place].sort((a, b) => b.count - a.count).slice(0, MAIN_RULES);
    if (isCovered)
      covering.set(
        keys[place],
        main.map(({ id }) => id),
      );
  });
  return { isKnown, flowCount, covering };
}
