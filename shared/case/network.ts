import type { Account, Reason, Severity } from '../findings/finding';
import type { Suppression, Verdict } from './casework';

/** A date in the network's zone, as 2024-04-19. */
export type Day = string;

export const NETWORK_NAME = /^[\p{L}\p{N}](?:[\p{L}\p{N} ._-]{0,58}[\p{L}\p{N}])?$/u;
export const NAME_RULE =
  'A network’s name has up to 60 letters and digits, with spaces, dots or dashes between.';

/** A behaviour as a history knows it. An empty client or party stands for many. */
export interface Member {
  client: string;
  /** A name, or else an address. */
  party: string;
  /** Protocol and port, packed. */
  service: number;
}

/** What it takes to know a finding again on another day. */
export interface Signature {
  kind: string;
  subject: string;
  /** The busiest few. */
  members: Member[];
}

/** A finding of one day. */
export interface Alarm extends Signature, Omit<Account, 'comparison' | 'inBaseline'> {
  bits: number;
  flows: number;
  detectors: string[];
  reasons: Reason[];
}

export interface NetworkVerdict extends Signature {
  verdict: Verdict;
  title: string;
  note: string;
}

export interface NetworkSettings {
  timeZone: string;
  /** Empty: inferred from each day. */
  home: string[];
  keepDays: number;
  /** By address. */
  hostNames: Record<string, string>;
  suppressions: Suppression[];
  verdicts: NetworkVerdict[];
}

export const MOST_KEPT_DAYS = 3660;

export const NEW_NETWORK: NetworkSettings = {
  timeZone: 'UTC',
  home: [],
  keepDays: 400,
  hostNames: {},
  suppressions: [],
  verdicts: [],
};

export const THINGS = ['host', 'service', 'party', 'visitor', 'account', 'program', 'fingerprint'] as const;
/** What a history follows. A party is called from inside; a visitor calls in. */
export type Thing = (typeof THINGS)[number];

export interface Seen {
  first: Day;
  last: Day;
  /** Flows on each of `Judgement.days`. */
  trend: number[];
}

export interface NetworkFinding extends Alarm, Seen {
  key: string;
  verdict?: Verdict;
  /** None of the days just before showed it by itself, or only as less grave. */
  isNews: boolean;
}

/** A host, party or other thing in the compared days. */
export interface Sighting extends Seen {
  thing: Thing;
  name: string;
  /** On the day that is judged. */
  bytes: number;
  filter: string;
}

export const CHANGE_KINDS = ['running', 'new', 'grown', 'gone'] as const;

export interface Change {
  kind: (typeof CHANGE_KINDS)[number];
  about: Thing | 'finding';
  /** One sentence without a full stop. */
  title: string;
  bits: number;
  /** Selects its flows in a case; empty if nothing does. */
  filter: string;
  /** Of the finding that it belongs to. */
  severity?: Severity;
  seen?: Seen;
}

/** One day against those before it. */
export interface Judgement {
  day: Day;
  /** The days that were compared, oldest first and ending in `day`. */
  days: Day[];
  /** Best first. */
  findings: NetworkFinding[];
  /** Not listed: minor findings that most days have, those judged benign, and those suppressed. */
  explained: NetworkFinding[];
  benign: NetworkFinding[];
  suppressed: number;
  /** Best first. */
  changes: Change[];
  /** How many there are of each kind, also beyond those kept. */
  changeCounts: Record<Change['kind'], number>;
  /** What could not be judged, each in a sentence. */
  caveats: string[];
}
