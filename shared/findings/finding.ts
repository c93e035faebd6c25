import type { TimeRange } from '../base/time';
import type { Unit } from '../base/units';
import type { Behaviours } from './identity';

export const SEVERITIES = ['high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** BotHunter's steps of an infection. */
export type InfectionStage =
  'inbound-scan' | 'inbound-exploit' | 'download' | 'control' | 'upload' | 'outbound-scan';

export interface Histogram {
  /** One more edge than counts, ascending. */
  edges: number[];
  counts: number[];
}

/** One measure of a finding, drawn against the same measure of comparable traffic. */
export interface Comparison extends Histogram {
  /** "Attempts per conversation" */
  measure: string;
  /** What the histogram counts: "conversations" */
  population: string;
  unit: Unit;
  scale: 'linear' | 'log';
  value: number;
}

export interface Reason {
  /** One sentence, in real units. */
  text: string;
  bits: number;
}

/** What one detector holds against a finding. */
export interface Evidence {
  detector: string;
  /** Evidence of one family rests on the same facts, and does not add up. */
  family: string;
  /** On the detector's own scale, which is that of its slider. */
  score: number;
  bits: number;
  reasons: Reason[];
}

/** The words with which a behaviour is put to the analyst. */
export interface Account {
  /** One sentence without a full stop. It says "unusual", never "malicious". */
  title: string;
  /** A sentence or two in real units. */
  why: string;
  couldAlsoBe: string;
  checkNext: string[];
  severity: Severity;
  comparison: Comparison | null;
  /** The address of the host that the finding is about; empty where the input has none. */
  subject: string;
  /** Matches this behaviour in any capture, in the filter language. */
  filter: string;
  stage?: InfectionStage;
  /** The baseline holds it too. An alarm is then still running; anything less is explained. */
  inBaseline?: 'running' | 'explained';
}

/** A group of flows that is one behaviour. A flow belongs to at most one. */
export interface Finding extends Account {
  /** Made from its behaviours, unless the case already knows it by another. Letters and digits only. */
  key: string;
  behaviours: Behaviours;
  /** Other keys that it has had, or of findings that it has taken in. They still name it in a filter. */
  formerKeys?: string[];
  kind: string;
  evidence: Evidence[];
  flows: number;
  bytes: number;
  span: TimeRange;
  /** The busiest few of the other hosts involved, and how many there are in all. */
  peers: string[];
  peerCount: number;
  /** The commonest few domain names in its flows. */
  names: string[];
  /** Flows begun in equal slices of the whole capture. */
  activity: number[];
  /** The flow that shows it best; -1 for a finding without flows. */
  exampleFlow: number;
  /** The analyst made it. It has no evidence, and its flows may be in other findings too. */
  isOwn?: boolean;
  /** It is listed at any threshold, because the analyst made it, judged it an attack or put it into an incident. */
  isHeld?: boolean;
  /** Oddflow's own words, where the analyst may have changed them. */
  detected?: Pick<Account, 'title' | 'severity'>;
}

/** Findings of one inside host that together look like the stages of an infection. */
export interface Story {
  host: string;
  title: string;
  steps: { stage: InfectionStage; finding: string }[];
}

export type DetectorStatus = { id: string; title: string; description: string; quotesContent?: boolean } & (
  { ran: false; reason: string } | { ran: true; unit: string; automatic: number; histogram: Histogram }
);

/** A burst or bulk that stands out on the timeline. */
export interface Peak {
  span: TimeRange;
  /** "14,000 flows" */
  size: string;
  /** Who makes it up. */
  cause: string;
  /** The place of the finding that holds most of it, or -1. */
  finding: number;
  /** What speaks for it being ordinary. */
  explanation: string;
}

export interface Examined {
  /** One sentence on how much was judged. */
  extent: string;
  /** What this input cannot show. */
  limits: string[];
  /** Why an empty list would be no all-clear. */
  doubt: string | null;
  peaks: Peak[];
}

/** Every candidate, also those below the thresholds, so that sliders need no engine. */
export interface FindingSet {
  findings: Finding[];
  stories: Story[];
  detectors: DetectorStatus[];
  examined: Examined;
  /** The automatic overall threshold, in bits. */
  automatic: number;
}

/** The user's thresholds. What is missing is automatic. */
export interface Thresholds {
  overall?: number;
  detectors: Record<string, number>;
}

export interface Suppressed {
  /** Keys. */
  findings: string[];
  detectors: string[];
}
