import type { MatchedBytes } from '@shared/api/rules';
import { UserError } from '@shared/base/errors';
import { formatCount } from '@shared/base/units';
import type { Provides } from '@shared/traffic/capture';
import { CapturedPackets } from '../../../ingest/capture/packet-store';
import { isUnused } from '../../../traffic/gather';
import { frameNumber } from '../../../traffic/packet-index';
import type { Traffic } from '../../../traffic/traffic';
import { FlowSet } from '../flow-set';
import { cannotApply, lacking, NO_MATCH, type RuleMatch } from '../rule-match';
import { findContents } from './contents';
import { HeaderMatcher, type Header } from './headers';
import { parseSignature } from './parse-rule';
import { eachPayload, eachPayloadOfFlow, type PayloadVisitor } from './payloads';
import type { Range } from './ranges';
import { Shortlist } from './shortlist';
import { foldCase, type Signature } from './signature';

interface Setting {
  traffic: Traffic;
  homeNetworks: string[];
}

interface Search {
  header: Header;
  found: FlowSet;
}

/** Bounds the memory that a file of very broad rules can take, at four bytes each. */
const MOST_MATCHES = 100_000_000;
/** For so few, as in a preview, testing their headers costs less than sweeping the payload. */
const FEW_SEARCHES = 8;

function whatIsMissing(
  { from, to, contents, established, services }: Signature,
  { provides, flows }: Traffic,
): string | undefined {
  const needs: [keyof Provides, boolean, string][] = [
    ['addresses', true, 'addresses'],
    ['payload', contents.length > 0, 'packet payload'],
    ['ports', from.ports.kind !== 'any' || to.ports.kind !== 'any', 'ports'],
    ['states', established, 'connection states'],
  ];
  const missing = needs.find(([what, isNeeded]) => isNeeded && !provides[what])?.[2];
  const needsService = !provides.payload && services.some((names) => !names.includes(''));
  return (
    missing ?? (needsService && isUnused(flows.service, flows.count) ? 'recognised services' : undefined)
  );
}

/** A visitor that adds each payload's flow to the searches that it satisfies. */
function searcher(
  { packets, flows }: Traffic,
  matcher: HeaderMatcher,
  searches: Search[],
  onFound?: (row: number, payload: Buffer, marks: Range[]) => void,
): PayloadVisitor {
  const shortlist = new Shortlist(searches.map(({ header }) => header.signature));
  return (row, bytes, start, end) => {
    const flow = packets.flow[row];
    const applies = ({ header, found }: Search): boolean =>
      matcher.passes(header, flow, packets.fromResponder[row]) && !found.has(flow);
    if (searches.length <= FEW_SEARCHES && !searches.some(applies)) return;
    let plain: string | undefined;
    let folded: string | undefined;
    const textOf = (nocase: boolean): string => {
      plain ??= bytes.toString('latin1', start, end);
      return nocase ? (folded ??= foldCase(plain)) : plain;
    };
    for (const list of shortlist.candidates(bytes, start, end, flows.sport[flow], flows.dport[flow])) {
      for (const candidate of list) {
        const search = searches[candidate];
        const marks = applies(search) && findContents(search.header.signature.contents, textOf);
        if (!marks) continue;
        search.found.add(flow);
        onFound?.(row, bytes.subarray(start, end), marks);
      }
    }
  };
}

function withPackets(traffic: Traffic, use: (store: CapturedPackets) => void): void {
  const store = new CapturedPackets(traffic);
  try {
    use(store);
  } finally {
    store.close();
  }
}

/** The flows that each Snort rule matches. Packets are read once for all, and not at all if none has a content. */
export function matchSignatures({
  traffic,
  homeNetworks,
  signatures,
}: Setting & { signatures: string[] }): RuleMatch[] {
  const matcher = new HeaderMatcher(traffic, homeNetworks);
  const plans = signatures.map((text): Search | RuleMatch => {
    try {
      const signature = parseSignature(text);
      const missing = whatIsMissing(signature, traffic);
      return missing
        ? lacking(missing)
        : { header: matcher.prepare(signature), found: new FlowSet(traffic.flows.count) };
    } catch (error) {
      if (error instanceof UserError) return cannotApply(error.message);
      throw error;
    }
  });
  const searches = plans.filter(
    (plan): plan is Search => 'header' in plan && plan.header.signature.contents.length > 0,
  );
  if (searches.length > 0)
    withPackets(traffic, (store) => eachPayload(store, searcher(traffic, matcher, searches)));

  let matches = 0;
  return plans.map((plan) => {
    if (!('header' in plan)) return plan;
    if (matches > MOST_MATCHES)
      return cannotApply(
        `The rules before it have over ${formatCount(MOST_MATCHES)} matches. Turn the broadest off.`,
      );
    const { header, found } = plan;
    const readsPayload = header.signature.contents.length > 0;
    if (!readsPayload) matcher.eachFlow(header, (flow) => found.add(flow));
    matches += found.size;
    return { flows: found.size > 0 ? found.toColumn() : NO_MATCH.flows, readsPayload };
  });
}

export function matchedBytes({
  traffic,
  homeNetworks,
  signature,
  flow,
}: Setting & { signature: string; flow: number }): MatchedBytes | null {
  if (!(flow >= 0 && flow < traffic.flows.count)) return null;
  const matcher = new HeaderMatcher(traffic, homeNetworks);
  const search = {
    header: matcher.prepare(parseSignature(signature)),
    found: new FlowSet(traffic.flows.count),
  };
  let matched: MatchedBytes | null = null;
  const visit = searcher(traffic, matcher, [search], (row, payload, marks) => {
    const fromResponder = traffic.packets.fromResponder[row] === 1;
    matched = { frame: frameNumber(traffic, row), fromResponder, bytes: new Uint8Array(payload), marks };
  });
  withPackets(traffic, (store) => eachPayloadOfFlow(store, flow, visit));
  return matched;
}
