import type { TimeRange, TimeSeries } from '@shared/base/time';
import type { Verdict } from '@shared/case/casework';
import type { IpSpace } from '@shared/charts/ip-space-chart';
import type { Comparison, InfectionStage, Severity } from '@shared/findings/finding';
import type { CountedReason } from '@shared/findings/reasons';

/** Text in columns. Those at the places in `numeric` are set flush right. */
export interface ReportTable {
  header: string[];
  rows: string[][];
  numeric?: number[];
}

export interface ReportSection {
  title: string;
  /** A sentence or two before the table. */
  lead: string;
  table: ReportTable;
}

export interface ReportFinding {
  rank: number;
  severity: Severity;
  bits: number;
  title: string;
  why: string;
  verdict: Verdict | null;
  tags: string[];
  note: string;
  host: string;
  peers: string[];
  peerCount: number;
  /** The host scans or attacks its peers, so they are no sign of an intruder. */
  peersAreTargets: boolean;
  names: string[];
  span: TimeRange | null;
  flows: number;
  bytes: number;
  filter: string;
  reasons: CountedReason[];
  comparison: Comparison | null;
  activity: number[];
  couldAlsoBe: string;
  checkNext: string[];
  /** Null for a finding that is only listed. */
  detail: {
    examples: ReportTable;
    communityId: string;
    /** The start of what the originator of the first example sent. */
    excerpt: string;
  } | null;
}

export interface ReportStory {
  title: string;
  steps: { stage: InfectionStage; rank: number; title: string; span: TimeRange }[];
}

/**
 * Everything that a report says, as plain data. Every format is written from this alone,
 * so what is masked or pseudonymised here is so in all of them.
 */
export interface Report {
  title: string;
  /** The analyst's own summary. */
  summary: string;
  /** What was analysed and what came of it, in a few sentences. */
  overview: string;
  /** What the reader must know before trusting it. */
  caveats: string[];
  createdAt: number;
  timeZone: string;
  figures: { label: string; value: string }[];
  timeline: { range: TimeRange; flows: TimeSeries } | null;
  stories: ReportStory[];
  findings: ReportFinding[];
  ipSpace: { sides: IpSpace[]; caption: string } | null;
  pins: { view: string; caption: string; filter: string; svg: string }[];
  /** Hosts, indicators, notes and the like. */
  sections: ReportSection[];
  /** What it takes to repeat the analysis, and what it did not cover. */
  appendix: ReportSection[];
}
