import type { TimeRange } from '../base/time';

export type SensorId = 'http' | 'anagram' | 'payl';
export const SENSOR_NAMES: Readonly<Record<SensorId, string>> = {
  http: 'HTTP attributes',
  anagram: 'Anagram',
  payl: 'PAYL',
};

export type Voting = 'simple' | 'weighted';

/** Another site's abnormal content, as a Bloom filter in base64. */
export interface SiteFilter {
  site: string;
  filter: string;
}

export interface PayloadParameters {
  voting: Voting;
  /** V by service key, where the analyst has set it. */
  votingThresholds: Record<string, number>;
  /** With a baseline: the window of micro-models moves on through this capture. Without one it always does. */
  selfUpdate: boolean;
  /** Also learn servers outside the home networks. */
  outsideServers: boolean;
  /** Digests of the messages that the analyst has cleared. */
  cleared: string[];
  sites: SiteFilter[];
}

export const PAYLOAD_DEFAULTS: PayloadParameters = {
  voting: 'simple',
  votingThresholds: {},
  selfUpdate: false,
  outsideServers: false,
  cleared: [],
  sites: [],
};

/** A part of a message that a sensor did not expect. */
export interface Surprise {
  /** Byte offsets into the message. */
  start: number;
  end: number;
  /** One sentence. */
  text: string;
}

/** The stretch of a service's messages that trains one micro-model. */
export interface Slice extends TimeRange {
  first: number;
  count: number;
  /** It ended because new content had levelled off, not because it reached the greatest length. */
  stable: boolean;
}

export interface Calibration {
  intervalSeconds: number;
  /** Per interval: the share of its micro-model's content so far that the interval brought. */
  curve: { time: number; rate: number }[];
  slices: Slice[];
}

export const VOTE_BINS = 25;

/** How one sensor's micro-models voted. */
export interface VoteReport {
  sensor: SensorId;
  /** Messages by share of votes against: first those with none, then VOTE_BINS equal bins, then those with all. */
  histogram: number[];
  /** The V that maximises p(V) − V, the automatic V, and the one in use. */
  separating: number;
  automatic: number;
  threshold: number;
  /** Of a baseline that was saved without what it takes to move V. */
  fixed?: boolean;
  /** Per slice. */
  thrownOut: number[];
  polluted: boolean[];
  /** On the sensor's own scale. */
  alertThreshold: number;
}

export interface Training {
  messages: number;
  calibration: Calibration;
  votes: VoteReport[];
}

/** Where a message is: the `part`th that its flow's client sent. */
export interface MessageId {
  flow: number;
  part: number;
}

/** A message that raised an alert or nearly did, or that sanitization threw out. */
export interface NotedMessage extends MessageId {
  time: number;
  client: string;
  /** Its first line, shortened. */
  opening: string;
  digest: string;
  /** The score as a multiple of the alert threshold; before clearing, if it was cleared. */
  score: number;
  bits: number;
  /** The share of votes against it; null if it was not voted on. */
  votes: number | null;
  thrownOut: boolean;
  /** "learned": it became normal through another message that the analyst cleared. */
  state: 'alert' | 'normal' | 'cleared' | 'learned';
  reason: string;
  /** The HTTP status of the answer, or 0. */
  status: number;
  /** Of other sensors' alerts on its flow. */
  signatures: string[];
  /** Those whose abnormal content it matches. */
  sites: string[];
  /** It matches the baseline's abnormal model. */
  seenAsAbnormal: boolean;
}

export interface ServiceReport {
  key: string;
  /** "10.0.0.80 TCP port 80" */
  name: string;
  filter: string;
  http: boolean;
  /** "followed": the baseline's window, moved on through this capture. */
  learnedFrom: 'capture' | 'baseline' | 'followed';
  training: Training;
  messages: number;
  alerts: number;
  /** In equal slices of the span. */
  activity: TimeRange & { messages: number[]; alerts: number[] };
  /** Sites whose filter matches so much of this service's traffic that it was ignored. */
  ignoredSites: string[];
}

/** Flows whose content was not judged, for one reason. */
export interface Unjudged {
  reason: string;
  flows: number;
}
