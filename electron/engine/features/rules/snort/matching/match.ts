import { UserError } from '@shared/base/errors';
import { formatCount } from '@shared/base/units';
import { cutIntoShards } from '../../../../ingest/events/plan';
import type { FlowTable } from '../../../../traffic/flow-table';
import { isUnused } from '../../../../traffic/gather';
import type { Traffic } from '../../../../traffic/traffic';
import { FlowSet } from '../../flow-set';
import { cannotApply, lacking, NO_MATCH, type RuleMatch } from '../../rule-match';
import { baseOf, type Subject } from '../language/buffers';
import { parseSignature } from '../language/parse-rule';
import type { Signature } from '../language/signature';
import { EVENT_SUBJECTS } from './event-pieces';
import { HeaderMatcher } from './headers';
import { addFrequent, HitRecorder, type Hits } from './rates';
import { replay } from './replay';
import { Searcher, type Search } from './searcher';

export interface Setting {
  traffic: Traffic;
  homeNetworks: string[];
}

export interface MatchJob extends Setting {
  signatures: string[];
  /** Rules that only set flowbits for the others. */
  helpers: string[];
}

/** Each lane is a thread. */
interface LaneJob extends MatchJob {
  lane: number;
  lanes: number;
}

interface LaneMatch extends RuleMatch {
  hits?: Hits;
}

/** Bounds the memory that a file of very broad rules can take, at four bytes each. */
const MOST_MATCHES = 100_000_000;

function whatIsMissing(
  { scope, subjects, chains }: Signature,
  { provides, flows, events }: Traffic,
): string | undefined {
  if (!provides.addresses) return 'addresses';
  const isLogged = (subject: Subject): boolean => {
    const about = EVENT_SUBJECTS[subject];
    return (
      !!about && events[about.kind].count > 0 && chains.every(({ buffer }) => baseOf(buffer) in about.fields)
    );
  };
  if (!provides.payload && subjects.length > 0 && !subjects.some(isLogged)) return 'packet payload';
  if (!provides.ports && (scope.from.ports.kind !== 'any' || scope.to.ports.kind !== 'any')) return 'ports';
  if (!provides.states && scope.established) return 'connection states';
  if (!provides.payload && scope.service && isUnused(flows.service, flows.count))
    return 'recognised services';
  return undefined;
}

/** A rule that waits for a flowbit which none sets could never match, and should not seem to have been tried. */
function giveUpOnUnsetBits(searches: Search[]): void {
  const changes = searches.flatMap(({ signature }) => signature.bitChanges);
  const settable = new Set(changes.filter(({ change }) => change !== 'unset').map(({ bit }) => bit));
  for (const search of searches) {
    const test = search.signature.bitTests.find(
      ({ bits, isSet }) => isSet && !bits.some((bit) => settable.has(bit)),
    );
    if (test) search.problem = 'It waits for a flowbit that no usable rule sets.';
  }
}

/**
 * What each Snort rule matches in one lane's share of the flows. Packets are read once for all, and not at all if none
 * looks into them.
 */
export function matchInLane({
  traffic,
  homeNetworks,
  signatures,
  helpers,
  lane,
  lanes,
}: LaneJob): LaneMatch[] {
  const { flows } = traffic;
  const matcher = new HeaderMatcher(traffic, homeNetworks);
  const plans = [...signatures, ...helpers].map((text): Search | RuleMatch => {
    try {
      const signature = parseSignature(text);
      const missing = whatIsMissing(signature, traffic);
      if (missing) return lacking(missing);
      const hits = signature.rate && new HitRecorder(signature.rate);
      return { signature, header: matcher.prepare(signature.scope), found: new FlowSet(flows.count), hits };
    } catch (error) {
      if (error instanceof UserError) return cannotApply(error.message);
      throw error;
    }
  });
  const searches = plans.filter(
    (plan): plan is Search => 'header' in plan && plan.signature.subjects.length > 0,
  );
  giveUpOnUnsetBits(searches);
  const possible = searches.filter(
    ({ header, problem }) => !problem && header.sides.some(({ length }) => length > 0),
  );
  if (possible.length > 0) {
    const searcher = new Searcher(matcher, possible);
    const { shards, shardOfFlow } = cutIntoShards(traffic, () => true);
    for (const { id } of shards.filter((_, at) => at % lanes === lane))
      replay(traffic, searcher, (flow) => shardOfFlow[flow] === id);
  }

  let matches = 0;
  return plans.slice(0, signatures.length).map((plan) => {
    if (!('header' in plan)) return plan;
    const { signature, header, found, problem, hits } = plan;
    if (problem) return cannotApply(problem);
    const readsPayload = signature.chains.length > 0;
    if (lane === 0 && signature.subjects.length === 0 && !signature.isSilent) {
      if (matches > MOST_MATCHES)
        return cannotApply(
          `The rules before it have over ${formatCount(MOST_MATCHES)} matches. Turn the broadest off.`,
        );
      matcher.eachFlow(header, (flow) => found.add(flow));
      matches += found.size;
    }
    return { flows: found.size > 0 ? found.toColumn() : NO_MATCH.flows, readsPayload, hits: hits?.hits };
  });
}

/** `lanes` holds the matches of each lane. */
export function joinLanes({ flows, lanes }: { flows: FlowTable; lanes: LaneMatch[][] }): RuleMatch[] {
  return lanes[0].map(({ readsPayload }, rule) => {
    const parts = lanes.map((matches) => matches[rule]);
    const problem = parts.find((part) => part.problem)?.problem;
    if (problem) return cannotApply(problem);
    const hits = parts.flatMap((part) => part.hits ?? []);
    const columns = parts.map((part) => part.flows).filter(({ length }) => length > 0);
    if (hits.length === 0 && columns.length < 2) return { flows: columns[0] ?? NO_MATCH.flows, readsPayload };
    const found = new FlowSet(flows.count);
    for (const column of columns) for (const flow of column) found.add(flow);
    if (hits.length > 0) addFrequent(hits, flows, found);
    return { flows: found.toColumn(), readsPayload };
  });
}
