import type { MatchedBytes } from '@shared/api/rules';
import { UserError } from '@shared/base/errors';
import { formatCount } from '@shared/base/units';
import { isUnused } from '../../../../traffic/gather';
import { frameNumber } from '../../../../traffic/packet-index';
import type { Traffic } from '../../../../traffic/traffic';
import { FlowSet } from '../../flow-set';
import { cannotApply, lacking, NO_MATCH, type RuleMatch } from '../../rule-match';
import { baseOf, PAYLOAD, type Subject } from '../language/buffers';
import { parseSignature } from '../language/parse-rule';
import type { Place, Signature } from '../language/signature';
import { EVENT_SUBJECTS } from './event-pieces';
import { HeaderMatcher } from './headers';
import type { Piece } from './piece';
import { RateCounter } from './rates';
import { replay } from './replay';
import { Searcher, type Search } from './searcher';
import { followChains } from './steps';

interface Setting {
  traffic: Traffic;
  homeNetworks: string[];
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
 * The flows that each Snort rule matches. Packets are read once for all, and not at all if none looks into them.
 * `helpers` only set flowbits for the others.
 */
export function matchSignatures({
  traffic,
  homeNetworks,
  signatures,
  helpers = [],
}: Setting & { signatures: string[]; helpers?: string[] }): RuleMatch[] {
  const { flows } = traffic;
  const matcher = new HeaderMatcher(traffic, homeNetworks);
  const plans = [...signatures, ...helpers].map((text): Search | RuleMatch => {
    try {
      const signature = parseSignature(text);
      const missing = whatIsMissing(signature, traffic);
      if (missing) return lacking(missing);
      const counter = signature.rate && new RateCounter(signature.rate, flows);
      return {
        signature,
        header: matcher.prepare(signature.scope),
        found: new FlowSet(flows.count),
        counter,
      };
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
  if (possible.length > 0) replay(traffic, new Searcher(matcher, possible));

  let matches = 0;
  return plans.slice(0, signatures.length).map((plan) => {
    if (!('header' in plan)) return plan;
    const { signature, header, found, problem } = plan;
    if (problem) return cannotApply(problem);
    if (matches > MOST_MATCHES)
      return cannotApply(
        `The rules before it have over ${formatCount(MOST_MATCHES)} matches. Turn the broadest off.`,
      );
    if (signature.subjects.length === 0 && !signature.isSilent)
      matcher.eachFlow(header, (flow) => found.add(flow));
    matches += found.size;
    return {
      flows: found.size > 0 ? found.toColumn() : NO_MATCH.flows,
      readsPayload: signature.chains.length > 0,
    };
  });
}

function marksOf(last: Place): MatchedBytes['marks'] {
  const marks: MatchedBytes['marks'] = [];
  for (let place = last; place.previous; place = place.previous)
    if (place.end > place.start) marks.unshift({ start: place.start, end: place.end });
  return marks;
}

/** The buffer in which most of the rule's contents lie. */
function shownOf(traffic: Traffic, { chains }: Signature, piece: Piece): MatchedBytes {
  const marks = followChains(chains, piece, true)?.map(marksOf) ?? [];
  const covered = marks.map((each) => each.reduce((sum, { start, end }) => sum + end - start, 0));
  const best = covered.indexOf(Math.max(...covered));
  const buffer = chains[best]?.buffer ?? PAYLOAD;
  const { row, record, side } = piece.origin;
  return {
    frame: record ?? frameNumber(traffic, row),
    fromResponder: side === 1,
    buffer: buffer === PAYLOAD ? undefined : baseOf(buffer).replace('.snort', ''),
    bytes: new Uint8Array(piece.bytesOf(buffer) ?? []),
    marks: marks[best] ?? [],
  };
}

/** For a flow that is known to match, so flowbits and rates are taken to hold. */
export function matchedBytes({
  traffic,
  homeNetworks,
  signature: text,
  flow,
}: Setting & { signature: string; flow: number }): MatchedBytes | null {
  if (!(flow >= 0 && flow < traffic.flows.count)) return null;
  const matcher = new HeaderMatcher(traffic, homeNetworks);
  const signature = { ...parseSignature(text), bitTests: [], bitChanges: [] };
  const search = {
    signature,
    header: matcher.prepare(signature.scope),
    found: new FlowSet(traffic.flows.count),
  };
  let matched: MatchedBytes | null = null;
  replay(
    traffic,
    new Searcher(matcher, [search], (piece) => (matched = shownOf(traffic, signature, piece))),
    flow,
  );
  return matched;
}
