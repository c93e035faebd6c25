import type { TimeRange } from '../base/time';
import type { Severity, Thresholds } from '../findings/finding';
import type { TableMapping } from '../traffic/table-mapping';

/** What decides the result of an analysis, besides the files. */
export interface Settings {
  timeZone: string;
  /** Empty: inferred. */
  home: string[];
  range?: TimeRange;
  mappings: TableMapping[];
  labelColumn?: string;
  /** Whether NetFlow in a capture is read as flow records. */
  netflow?: boolean;
  /** Runs only the detectors that know no attack. */
  anomalyOnly?: boolean;
  /** The name of the network that the case belongs to. */
  network?: string;
  /** The user's changes to each detector's defaults, by its id. */
  parameters: Record<string, object>;
}

export const VERDICTS = ['attack', 'benign', 'unsure'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const TARGET_KINDS = ['finding', 'host', 'cluster', 'range', 'flow'] as const;

/** Whatever can carry a note. */
export interface Target {
  kind: (typeof TARGET_KINDS)[number];
  /** Outlives a rerun: a finding's or cluster's key, an address, `rangeKey` or `flowKey`. */
  key: string;
  /** What it was called when last annotated, so that the note makes sense even if its target goes. */
  title: string;
  /** Selects its flows. */
  filter: string;
}

export interface Annotation extends Target {
  verdict?: Verdict;
  /** The analyst's own name for it. */
  name?: string;
  /** Of a finding, in the place of the one that it was given. */
  severity?: Severity;
  tags: string[];
  note: string;
}

/** A view as it looked, kept for the report. */
export interface Pin {
  id: string;
  view: string;
  caption: string;
  filter: string;
  /** A standalone drawing whose words are text. Show it only as an image, so that nothing in it can run. */
  svg: string;
}

export const SUPPRESSION_KINDS = ['network', 'port', 'domain', 'pattern', 'detector'] as const;

export interface Suppression {
  id: string;
  kind: (typeof SUPPRESSION_KINDS)[number];
  /** A CIDR block, a port, a domain, a filter or a detector's id. */
  value: string;
  reason: string;
}

/** Flows that the analyst made a finding of. It is annotated like any other, with `id` as its key. */
export interface OwnFinding {
  id: string;
  title: string;
  severity: Severity;
  filter: string;
}

/** Findings that the analyst has put together as one event. */
export interface Incident {
  id: string;
  title: string;
  /** Keys, in order. */
  findings: string[];
}

export interface ReportChoices {
  pseudonymise: boolean;
  maskPasswords: boolean;
  detailBenign: boolean;
  /** Words to replace too (true), or to leave as they are (false). */
  words: Record<string, boolean>;
}

/** What the analyst adds to a case. None of it reruns a detector. */
export interface Casework {
  title: string;
  summary: string;
  thresholds: Thresholds;
  annotations: Annotation[];
  pins: Pin[];
  suppressions: Suppression[];
  ownFindings: OwnFinding[];
  incidents: Incident[];
  report: ReportChoices;
}

export const DEFAULT_SETTINGS: Settings = { timeZone: 'UTC', home: [], mappings: [], parameters: {} };

export const NO_CASEWORK: Casework = {
  title: '',
  summary: '',
  thresholds: { detectors: {} },
  annotations: [],
  pins: [],
  suppressions: [],
  ownFindings: [],
  incidents: [],
  report: { pseudonymise: false, maskPasswords: true, detailBenign: false, words: {} },
};

export function rangeKey({ start, end }: TimeRange): string {
  return `${start}/${end}`;
}

export function annotationOf(
  work: Pick<Casework, 'annotations'>,
  kind: Target['kind'],
  key: string,
): Annotation | undefined {
  return work.annotations.find((annotation) => annotation.kind === kind && annotation.key === key);
}

export const saysAnything = ({ verdict, name, severity, note, tags }: Annotation): boolean =>
  !!(verdict || name || severity || note) || tags.length > 0;
