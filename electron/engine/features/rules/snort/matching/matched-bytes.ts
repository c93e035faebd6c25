import type { MatchedBytes } from '@shared/api/rules';
import { frameNumber } from '../../../../traffic/packet-index';
import type { Traffic } from '../../../../traffic/traffic';
import { FlowSet } from '../../flow-set';
import { baseOf, PAYLOAD } from '../language/buffers';
import { parseSignature } from '../language/parse-rule';
import type { Place, Signature } from '../language/signature';
import { HeaderMatcher } from './headers';
import type { Setting } from './match';
import type { Piece } from './piece';
import { replay } from './replay';
import { Searcher } from './searcher';
import { followChains } from './steps';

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
    (each) => each === flow,
  );
  return matched;
}
