import type { Network } from '@shared/network/addresses';
import type { Packet } from '../../../../ingest/capture/layers/packet';
import type { Subject } from './buffers';

/** Addresses or ports, as a rule's header names them. */
export type Choice =
  | { kind: 'any' }
  | { kind: 'home' }
  | { kind: 'network'; network: Network }
  | { kind: 'ports'; low: number; high: number }
  | { kind: 'not'; part: Choice }
  | { kind: 'list'; parts: Choice[] };

export interface End {
  addresses: Choice;
  ports: Choice;
}

/** The three languages look alike, and read a few options differently. */
export type Dialect = 'snort2' | 'snort3' | 'suricata';

/** Where a step has left the cursor, with the steps before it. */
export interface Place {
  /** What it matched lies from `start` to the cursor at `end`. */
  start: number;
  end: number;
  previous?: Place;
  /** What `byte_extract` has named. */
  values?: ReadonlyMap<string, number>;
}

/** A number, or the name of an extracted one. */
export type Amount = number | string;

export const valueOf = (amount: Amount, { values }: Place): number =>
  typeof amount === 'number' ? amount : (values?.get(amount) ?? NaN);

export interface Content {
  kind: 'content';
  /** One character per byte; in lower case if `nocase`. */
  text: string;
  negated: boolean;
  nocase: boolean;
  /** Whether `skip` counts from the cursor, or from the start of the buffer. */
  relative: boolean;
  /** Snort's offset or distance. */
  skip: Amount;
  /** Snort's depth or within: the content must end at most this far after `skip`. */
  reach: Amount;
  endsBuffer: boolean;
  /** The rule's author holds it to be the rarest. */
  isFast: boolean;
}

export interface Pattern {
  kind: 'pattern';
  /** In RE2's syntax. */
  source: string;
  /** It can match only at the start, so a search need not go on. */
  isAnchored: boolean;
  negated: boolean;
  relative: boolean;
}

/** Looks at a length or a number, and may move the cursor. */
export interface Probe {
  kind: 'probe';
  relative: boolean;
  next(text: string, place: Place): Place | undefined;
}

export type Step = Content | Pattern | Probe;

/** Steps through one buffer, from its start. */
export interface Chain {
  /** A name of BUFFERS, and after each `|` one of TRANSFORMS. */
  buffer: string;
  steps: Step[];
}

/** Any one of `bits` must be set, or else unset. */
export interface BitTest {
  bits: string[];
  isSet: boolean;
}

/** So many matches within so many seconds, counted for each source, destination, pair or flow, or for all. */
export interface Rate {
  track: string;
  count: number;
  seconds: number;
}

/** Which flows, and which of their sides, a rule speaks of. Its packets go `from` one end `to` the other. */
export interface Scope {
  /** IP protocol numbers; empty for any. */
  protocols: number[];
  from: End;
  to: End;
  bothWays: boolean;
  /** Who must have sent the packet, if it matters. */
  sender?: 'client' | 'server';
  established: boolean;
  /** The flow must have this service. */
  service?: string;
  /** A flow with one of these services passes on any port. One with none goes by its ports. */
  servicesOverPorts: string[];
}

/** A rule of Snort or Suricata. */
export interface Signature {
  /** Rules that say the same share the object. */
  scope: Scope;
  /** What it is tried on. Empty if its scope says all. */
  subjects: Subject[];
  packetTests: ((packet: Packet) => boolean)[];
  chains: Chain[];
  bitTests: BitTest[];
  bitChanges: { change: string; bit: string }[];
  /** It only prepares for other rules. */
  isSilent: boolean;
  rate?: Rate;
}

const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte,
);

/** Of a text with one character per byte, in which only ASCII letters have a case. */
export function foldCase(text: string): string {
  if (!/[\xc0-\xde]/.test(text)) return text.toLowerCase();
  const bytes = Buffer.from(text, 'latin1');
  for (let at = 0; at < bytes.length; at++) bytes[at] = FOLDED[bytes[at]];
  return bytes.toString('latin1');
}

const numberOption = (name: string): ((text: string) => number | undefined) => {
  const pattern = new RegExp(String.raw`[(;]\s*${name}\s*:\s*(\d{1,10})\s*[;)]`);
  return (text) => Number(pattern.exec(text)?.[1]) || undefined;
};

// These read a rule that may well be faulty, so that it can be named.
export const sidOf = numberOption('sid');
export const revisionOf = numberOption('rev');

export function msgOf(text: string): string | undefined {
  const [, quoted] = /[(;]\s*msg\s*:\s*"((?:[^"\\]|\\.){1,1000})"/.exec(text) ?? [];
  return quoted?.replace(/\\(.)/g, '$1').trim() || undefined;
}
