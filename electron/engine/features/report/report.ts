import type { TimeRange, TimeSeries } from '@shared/base/time';
import type { Target, Verdict } from '@shared/case/casework';
import type { IpSpace } from '@shared/charts/ip-space-chart';
import type { Comparison, Severity } from '@shared/findings/finding';
import type { CountedReason } from '@shared/findings/reasons';
import type { Technique } from '@shared/findings/techniques';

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
  /** Null for a finding of the analyst's own. */
  bits: number | null;
  title: string;
  /** What Oddflow called it, if the analyst has changed its title or severity. */
  detectedAs: string;
  why: string;
  techniques: Technique[];
  verdict: Verdict | null;
  tags: string[];
  note: string;
  host: string;
  peers: string[];
  peerCount: number;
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
    /** What its flows carried, unless a step of an incident tells that. */
    particulars: string[];
    /** With masking off, the start of what the originator of the first example sent. */
    excerpt: string;
  } | null;
}

export interface ReportHost {
  address: string;
  names: string[];
  mac: string;
  users: string[];
  /** The highest of its findings. */
  severity: Severity;
  verdict: 'attack' | null;
  /** Ranks. */
  findings: number[];
}

export interface ReportStep extends Pick<
  ReportFinding,
  'title' | 'span' | 'severity' | 'verdict' | 'note' | 'techniques'
> {
  /** Null for a host, flow, cluster or time that was judged an attack. */
  rank: number | null;
  particulars: string[];
  /** What its host did just before, that is in no step. */
  before: string[];
}

export interface ReportIncident {
  /** Empty if it is simply all that happened. */
  title: string;
  steps: ReportStep[];
  /** How many more findings there would be to tell. */
  left: number;
}

export interface Indicator {
  type: 'domain' | 'url' | 'ipv4' | 'ipv6' | 'sha256';
  value: string;
  about: string;
  /** It comes from something that the analyst judged an attack. */
  confirmed: boolean;
  span: TimeRange | null;
  /** Ranks. */
  findings: number[];
  techniques: Technique[];
}

export interface ReportNote extends Pick<ReportFinding, 'title' | 'verdict' | 'tags' | 'note' | 'filter'> {
  kind: Target['kind'];
  name: string;
}

/**
 * Everything that a report says, as plain data. Every format is written from this alone,
 * so what is masked or pseudonymised here is so in all of them.
 */
export interface Report {
  title: string;
  /** The analyst's own summary. */
  summary: string;
  /** The outcome and the host that it concerns, in a sentence or two. */
  conclusion: string;
  /** The titles of what matters most. */
  points: string[];
  /** What was analysed, and how many findings came of it. */
  overview: string;
  /** What the reader must know before trusting it. */
  caveats: string[];
  createdAt: number;
  timeZone: string;
  figures: { label: string; value: string }[];
  timeline: { range: TimeRange; flows: TimeSeries } | null;
  hosts: ReportHost[];
  incidents: ReportIncident[];
  indicators: Indicator[];
  findings: ReportFinding[];
  /** On anything but a listed finding. */
  notes: ReportNote[];
  ipSpace: { sides: IpSpace[]; caption: string } | null;
  pins: { view: string; caption: string; filter: string; svg: string }[];
  /** Known matches, patterns and site policy. */
  sections: ReportSection[];
  /** What it takes to repeat the analysis, and what it did not cover. */
  appendix: ReportSection[];
}
