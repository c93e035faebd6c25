import type { RuleEffect } from '@shared/api/rules';
import { heaviest, mapTop } from '../../base/columns/heaviest';
import { countOverTime } from '../../store/timeline';
import { addressText, NO_ADDRESS } from '../../traffic/address-book';
import type { Analysis } from '../kit/analysis';
import type { RuleMatch } from './rule-match';

const SLICES = 96;
const MOST_HOSTS = 5;

/** Who took part in a rule's matches, when, and in which findings. */
export function effectOf(
  { traffic, ranks, listed }: Analysis,
  { flows: matched, problem, readsPayload = false }: RuleMatch,
): RuleEffect {
  const { flows, addresses, span, provides } = traffic;
  const [calls, called] = [0, 1].map(() => new Uint32Array(addresses.count));
  const perRank = new Uint32Array(listed.length + 1);
  let [bytes, end] = [0, -Infinity];
  for (let at = 0; at < matched.length; at++) {
    const flow = matched[at];
    calls[flows.src[flow]]++;
    called[flows.dst[flow]]++;
    perRank[ranks[flow]]++;
    bytes += flows.srcBytes[flow] + flows.dstBytes[flow];
    end = Math.max(end, flows.start[flow] + (flows.duration[flow] || 0));
  }
  const hostsBy = (counts: Uint32Array): RuleEffect['sources'] =>
    mapTop(
      heaviest(counts.length, (code) => (code === NO_ADDRESS ? 0 : counts[code]), MOST_HOSTS),
      (code) => ({ address: addressText(addresses, code), flows: counts[code] }),
    );
  const isTimed = provides.times && span && matched.length > 0;
  return {
    flows: matched.length,
    problem,
    readsPayload,
    bytes,
    span: isTimed ? { start: flows.start[matched[0]], end } : null,
    activity: isTimed ? countOverTime(flows, matched, ranks, span, SLICES).flows : { all: [], flagged: [] },
    sources: hostsBy(calls),
    destinations: hostsBy(called),
    findings: listed.flatMap(({ finding: { key, title, severity, flows: all } }, place) =>
      perRank[place + 1] > 0 ? { key, title, severity, share: Math.min(1, perRank[place + 1] / all) } : [],
    ),
    firstFlow: matched[0] ?? null,
  };
}
