import { formatBytes } from '@shared/base/units';
import type { FlowBrief } from '@shared/methods/learning';
import { ABSENT, protocolName, STATE_NAMES } from '@shared/network/protocols';
import { addressText } from '../../traffic/address-book';
import { textAt } from '../../traffic/text-dictionary';
import type { Traffic } from '../../traffic/traffic';
import type { Labels } from './labels/labels';

const TABLE_CELLS = 4;

function wordsOf({ flows, addresses, texts, table }: Traffic, flow: number): (string | undefined)[] {
  if (table) {
    const categories = table.categorical
      .slice(0, TABLE_CELLS)
      .map(({ labels, codes }) => labels?.[codes[flow]]);
    return [`Record ${flows.record[flow]}`, ...categories];
  }
  return [
    `${addressText(addresses, flows.src[flow])} → ${addressText(addresses, flows.dst[flow])}`,
    [flows.dport[flow] === ABSENT ? '' : String(flows.dport[flow]), protocolName(flows.proto[flow])]
      .filter(Boolean)
      .join('/'),
    STATE_NAMES[flows.state[flow]],
    formatBytes(flows.srcBytes[flow] + flows.dstBytes[flow]),
    textAt(texts, flows.name[flow]),
  ];
}

export function briefOf(traffic: Traffic, flow: number, truth?: Labels): FlowBrief {
  const { flows, provides } = traffic;
  return {
    flow,
    record: flows.record[flow],
    start: provides.times ? flows.start[flow] : null,
    text: wordsOf(traffic, flow).filter(Boolean).join(' · '),
    truth: truth?.classes[truth.ofFlow[flow]],
  };
}

/** The highest-scoring of the flows, best first, and only one of each conversation. */
export function bestOfEach(
  { flows, table }: Traffic,
  candidates: Uint32Array,
  scores: Float32Array,
  most: number,
): number[] {
  const isAlike = (a: number, b: number): boolean =>
    !table &&
    flows.src[a] === flows.src[b] &&
    flows.dst[a] === flows.dst[b] &&
    flows.dport[a] === flows.dport[b];
  let best: number[] = [];
  for (const flow of candidates) {
    if (best.length === most && scores[flow] <= scores[best[most - 1]]) continue;
    const twin = best.find((other) => isAlike(flow, other));
    if (twin !== undefined && scores[twin] >= scores[flow]) continue;
    best = [...best.filter((other) => other !== twin), flow]
      .sort((a, b) => scores[b] - scores[a])
      .slice(0, most);
  }
  return best;
}
