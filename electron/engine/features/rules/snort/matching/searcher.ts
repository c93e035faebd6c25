import { UserError } from '@shared/base/errors';
import { SYN } from '@shared/network/protocols';
import type { FlowSet } from '../../flow-set';
import { PAYLOAD, type Subject } from '../language/buffers';
import type { Signature } from '../language/signature';
import type { Header, HeaderMatcher } from './headers';
import type { Origin, Piece } from './piece';
import type { HitRecorder } from './rates';
import type { PieceReader } from './replay';
import { keyOf, Shortlist } from './shortlist';
import { followChains } from './steps';

export interface Search {
  signature: Signature;
  header: Header;
  found: FlowSet;
  /** Of a rule with a rate, in place of `found`. */
  hits?: HitRecorder;
  /** Why it was given up. */
  problem?: string;
}

interface Entry {
  search: Search;
  testsBits: boolean;
  /** Where the payload must have which byte, in either case; or -1. */
  gateAt: number;
  gateByte: number;
}

interface Passing {
  all: Entry[];
  /** Those that a packet without payload can match. */
  contentless: Entry[];
}

/** The rules of one subject. */
interface Group {
  shortlists: [buffer: string, Shortlist<Entry>][];
  /** Those without a content long enough to wait for, which are tried wherever their header passes. */
  keyless: [Header, Entry[]][];
  /** By class of flow and side, the keyless rules whose header passes. */
  passing: Map<number, Passing>;
}

/** For so few headers, as in a preview, testing them costs less than fetching the packets. */
const FEW_HEADERS = 8;
const MOST_CLASSES = 50_000;
const ANY_CASE = 0x20;

function file<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

function entryOf(search: Search): Entry {
  const { chains, bitTests } = search.signature;
  const entry = {
    search,
    testsBits: bitTests.length > 0,
    gateAt: -1,
    gateByte: 0,
  };
  for (const step of chains.find(({ buffer }) => buffer === PAYLOAD)?.steps ?? []) {
    if (step.kind !== 'content' || step.negated || step.relative || step.reach !== step.text.length) continue;
    if (typeof step.skip === 'number')
      return { ...entry, gateAt: step.skip, gateByte: step.text.charCodeAt(0) | ANY_CASE };
  }
  return entry;
}

function groupOf(entries: Entry[]): Group {
  const [keyed, keyless] = [new Map<string, Map<string, Entry[]>>(), new Map<Header, Entry[]>()];
  for (const rule of entries) {
    const key = keyOf(rule.search.signature.chains);
    if (key && !keyed.has(key.buffer)) keyed.set(key.buffer, new Map());
    const byKey = key && keyed.get(key.buffer);
    if (byKey) file(byKey, key.content.text, rule);
    else file(keyless, rule.search.header, rule);
  }
  return {
    shortlists: [...keyed].map(([buffer, list]) => [buffer, new Shortlist(list)]),
    keyless: [...keyless],
    passing: new Map(),
  };
}

/** Tries all rules on each piece, and adds its flow to those that match. */
export class Searcher implements PieceReader {
  readonly subjects: Subject[];
  private readonly groups = new Map<Subject, Group>();
  private readonly headers: Header[];
  private readonly bitsOfFlow = new Map<number, Set<string>>();
  private readonly testedBits: Set<string>;
  private readonly candidates: Entry[] = [];
  private readonly classify: (flow: number) => number;
  /** From 1, once it is known. */
  private readonly classOfFlow: Int32Array;

  constructor(
    private readonly matcher: HeaderMatcher,
    searches: Search[],
    private readonly onFound?: (piece: Piece) => void,
  ) {
    const bySubject = new Map<Subject, Entry[]>();
    for (const entry of searches.map(entryOf))
      for (const subject of entry.search.signature.subjects) file(bySubject, subject, entry);
    for (const [subject, entries] of bySubject) this.groups.set(subject, groupOf(entries));
    this.subjects = [...bySubject.keys()];
    this.classify = matcher.classify(
      [...this.groups.values()].flatMap(({ keyless }) => keyless.map(([header]) => header)),
    );
    this.classOfFlow = new Int32Array(matcher.flows.count);
    this.headers = [...new Set(searches.map(({ header }) => header))];
    this.testedBits = new Set(
      searches.flatMap(({ signature }) => signature.bitTests.flatMap(({ bits }) => bits)),
    );
  }

  wants(flow: number): boolean {
    const { headers, matcher } = this;
    const passes = (header: Header): boolean =>
      matcher.passes(header, flow, 0) || matcher.passes(header, flow, 1);
    return headers.length > FEW_HEADERS || headers.some(passes);
  }

  forget(flow: number): void {
    this.bitsOfFlow.delete(flow);
  }

  visit(piece: Piece): void {
    const group = this.groups.get(piece.subject);
    if (!group) return;
    const { candidates, matcher } = this;
    const { flow, side } = piece.origin;
    const { packet } = piece;
    for (const [buffer, shortlist] of group.shortlists) {
      if (packet && buffer === PAYLOAD)
        shortlist.sweep(packet.bytes, packet.at, packet.end, candidates, packet.view);
      else {
        const bytes = piece.bytesOf(buffer);
        if (bytes) shortlist.sweep(bytes, 0, bytes.length, candidates);
      }
    }
    let kept = 0;
    for (const entry of candidates)
      if (matcher.passes(entry.search.header, flow, side)) candidates[kept++] = entry;
    candidates.length = kept;
    this.addKeyless(group, piece);
    // Rules that test flowbits come after those that may set them in the same piece.
    for (const { search, testsBits } of candidates) if (!testsBits) this.attempt(search, piece);
    for (const { search, testsBits } of candidates) if (testsBits) this.attempt(search, piece);
    candidates.length = 0;
  }

  private passingOf({ keyless, passing }: Group, { flow, side }: Origin): Passing {
    const key = 2 * (this.classOfFlow[flow] ||= this.classify(flow) + 1) + side;
    let known = passing.get(key);
    if (!known) {
      const all = keyless.flatMap(([header, entries]) =>
        this.matcher.passes(header, flow, side) ? entries : [],
      );
      known = { all, contentless: all.filter(({ search }) => search.signature.chains.length === 0) };
      if (passing.size === MOST_CLASSES) passing.clear();
      passing.set(key, known);
    }
    return known;
  }

  /** Adds those that the cheapest tests do not rule out. */
  private addKeyless(group: Group, piece: Piece): void {
    const { all, contentless } = this.passingOf(group, piece.origin);
    const { packet } = piece;
    const bytes = packet?.bytes ?? (piece.subject === 'turn' ? piece.bytesOf(PAYLOAD) : undefined);
    const start = packet?.at ?? 0;
    const end = packet?.end ?? bytes?.length ?? 0;
    for (const entry of bytes && start >= end ? contentless : all) {
      const at = start + entry.gateAt;
      if (!bytes || entry.gateAt < 0 || (at < end && (bytes[at] | ANY_CASE) === entry.gateByte))
        this.candidates.push(entry);
    }
  }

  private attempt(search: Search, piece: Piece): void {
    const { signature, found, hits } = search;
    const { origin, packet } = piece;
    if (signature.bitTests.length > 0) {
      const set = this.bitsOfFlow.get(origin.flow);
      for (const { bits, isSet } of signature.bitTests)
        if (!bits.some((bit) => !!set?.has(bit) === isSet)) return;
    }
    if (packet) {
      if (signature.scope.established && packet.tcpFlags & SYN && packet.payloadBytes === 0) return;
      for (const passes of signature.packetTests) if (!passes(packet)) return;
    }
    if (search.problem || (!hits && signature.bitChanges.length === 0 && found.has(origin.flow))) return;
    try {
      if (!followChains(signature.chains, piece)) return;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      search.problem = error.message;
      return;
    }
    this.changeBits(signature, origin.flow);
    if (signature.isSilent) return;
    if (hits) hits.add(origin);
    else found.add(origin.flow);
    this.onFound?.(piece);
  }

  private changeBits({ bitChanges }: Signature, flow: number): void {
    for (const { change, bit } of bitChanges) {
      if (!this.testedBits.has(bit)) continue;
      const bits = this.bitsOfFlow.get(flow) ?? new Set();
      this.bitsOfFlow.set(flow, bits);
      if (change === 'set' || (change === 'toggle' && !bits.has(bit))) bits.add(bit);
      else bits.delete(bit);
    }
  }
}
