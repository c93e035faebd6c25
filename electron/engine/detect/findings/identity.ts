import { createHash } from 'node:crypto';
import type { Behaviours, Identity } from '@shared/findings/identity';
import { uniqueRows, type Rows } from '../../base/columns/rows';
import { behaviourHasher } from '../../traffic/flow-identity';
import type { Traffic } from '../../traffic/traffic';

/** With this many of its behaviours, a finding's overlap with another is known to about a tenth. */
const SAMPLE_SIZE = 24;
/** One of the two must lie mostly within the other. */
const MOSTLY = 0.5;
/** And unless it is the same kind of finding on the same host, the other must not dwarf it. */
const NOT_DWARFED = 0.1;

const keyOf = (content: string | Uint32Array): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 16);

/**
 * The key and the behaviours of each finding, from its flows alone. `identity` counts for one without flows, and
 * tells apart those that have the very same behaviours.
 */
export function identify(
  traffic: Traffic,
  drafts: readonly { flows: Rows; identity: string }[],
): { key: string; behaviours: Behaviours }[] {
  const behaviourOf = behaviourHasher(traffic);
  const identified = drafts.map(({ flows, identity }) => {
    const hashes = uniqueRows(flows.map(behaviourOf));
    return {
      key: keyOf(flows.length > 0 ? hashes : identity),
      behaviours: { count: hashes.length, sample: [...hashes.subarray(0, SAMPLE_SIZE)] },
    };
  });
  const uses = new Map<string, number>();
  for (const { key } of identified) uses.set(key, (uses.get(key) ?? 0) + 1);
  const taken = new Set<string>();
  return identified.map(({ key: plain, behaviours }, at) => {
    let key = uses.get(plain) === 1 ? plain : keyOf(plain + drafts[at].identity);
    while (taken.has(key)) key = keyOf(key);
    taken.add(key);
    return { key, behaviours };
  });
}

export interface Match {
  /** Of today's finding. */
  place: number;
  /** Higher is closer. */
  closeness: number;
}

/** How well `now` stands for `earlier`, of whose sample it holds `held` behaviours; 0 if it does not. */
function closeness(earlier: Identity, now: Identity, held: number): number {
  const isAlike = earlier.kind === now.kind && earlier.subject === now.subject;
  if (earlier.behaviours.count === 0) return isAlike && now.behaviours.count === 0 ? MOSTLY : 0;
  const ofEarlier = held / earlier.behaviours.sample.length;
  const ofNow = Math.min(1, (ofEarlier * earlier.behaviours.count) / now.behaviours.count);
  if (Math.max(ofEarlier, ofNow) < MOSTLY || (!isAlike && Math.min(ofEarlier, ofNow) < NOT_DWARFED)) return 0;
  return ofEarlier * ofNow * (isAlike ? 1 : MOSTLY);
}

/** For each earlier finding, the one of today that overlaps it most, if any does enough. */
export function matchFindings(
  traffic: Traffic,
  { findings, findingOfFlow }: { findings: readonly Identity[]; findingOfFlow: Int32Array },
  earlier: readonly Identity[],
): (Match | undefined)[] {
  const holders = new Map(
    earlier.flatMap(({ behaviours }) => behaviours.sample.map((hash) => [hash, new Set<number>()] as const)),
  );
  const behaviourOf = behaviourHasher(traffic);
  for (let flow = 0; holders.size > 0 && flow < findingOfFlow.length; flow++) {
    if (findingOfFlow[flow] >= 0) holders.get(behaviourOf(flow))?.add(findingOfFlow[flow]);
  }
  const flowless = [...findings.keys()].filter((place) => findings[place].behaviours.count === 0);

  return earlier.map((identity) => {
    const { count, sample } = identity.behaviours;
    const held = new Map(count === 0 ? flowless.map((place) => [place, 0]) : []);
    for (const hash of sample)
      for (const place of holders.get(hash) ?? []) held.set(place, (held.get(place) ?? 0) + 1);
    return [...held]
      .map(([place, shared]) => ({ place, closeness: closeness(identity, findings[place], shared) }))
      .filter((match) => match.closeness > 0)
      .sort((a, b) => b.closeness - a.closeness || a.place - b.place)
      .at(0);
  });
}
