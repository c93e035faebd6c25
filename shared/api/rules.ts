import type { Download, FileHandle } from '../base/handles';
import type { TimeRange, TimeSeries } from '../base/time';
import { formatCount, plural } from '../base/units';
import type { Severity } from '../findings/finding';
import type { Top } from './hosts';

export const RULE_ORIGINS = ['written', 'tree', 'pattern', 'snort'] as const;
type RuleOrigin = (typeof RULE_ORIGINS)[number];

export const ORIGIN_NAMES: Readonly<Record<RuleOrigin, string>> = {
  written: 'Written',
  tree: 'Tree',
  pattern: 'Pattern',
  snort: 'Snort',
};

/** A flow matches if it passes both. Either may be empty. */
export interface RuleTest {
  /** In the filter language. */
  filter: string;
  /** A rule in Snort's language. */
  signature?: string;
}

export interface NewRule extends RuleTest {
  name: string;
  note: string;
  origin: RuleOrigin;
}

export interface Rule extends NewRule {
  id: string;
  enabled: boolean;
  /** The name of the file that it was imported from. */
  source?: string;
}

/** What a list of many thousand rules needs. */
export type RuleHead = Pick<Rule, 'id' | 'name' | 'origin' | 'enabled' | 'source'> & { sid?: number };

export interface RuleOutcome {
  flows: number;
  /** Why it cannot apply to this input. */
  problem?: string;
}

export interface RuleEffect extends RuleOutcome {
  bytes: number;
  span: TimeRange | null;
  /** Flows per slice of the whole capture. */
  activity: TimeSeries;
  sources: Top<{ address: string; flows: number }>;
  destinations: Top<{ address: string; flows: number }>;
  /** The listed findings that it touches, with the matched part of their flows. */
  findings: { key: string; title: string; severity: Severity; share: number }[];
  firstFlow: number | null;
  readsPayload: boolean;
}

/** The first packet or message of a flow in which a rule's contents were found. */
export interface MatchedBytes {
  frame: number;
  fromResponder: boolean;
  /** Such as `http.uri`. Absent for the payload as it was sent. */
  buffer?: string;
  bytes: Uint8Array;
  marks: { start: number; end: number }[];
}

export interface KnownSummary {
  /** How many rules match anything. */
  rules: number;
  flows: number;
  /** By the key of a finding that rules cover, the names of the main ones. */
  findings: Record<string, string[]>;
}

export interface UnusableRule {
  file: string;
  line: number;
  sid?: number;
  /** Its message, or else how it begins. */
  name: string;
  reason: string;
  /** The first option or feature that Oddflow does not check, if that is the reason. */
  needs?: string;
}

export interface RuleImport {
  added: number;
  /** Replaced by a later revision. */
  updated: number;
  present: number;
  unusable: UnusableRule[];
  /** Files that could not be read, or were named and hold no rules: one line each. */
  warnings: string[];
  /** Variables that no file defined, and what was taken for each. */
  assumed: Record<string, string>;
}

/** The rule book is kept across cases. `selection` is a filter that limits what is counted. */
export interface RulesApi {
  rules(): RuleHead[];
  rule(id: string): Rule;
  /** If the book has a rule with this test already, that one is enabled and returned. */
  addRule(rule: NewRule): Rule;
  changeRule(id: string, rule: NewRule): Rule;
  enableRules(ids: string[], enabled: boolean): void;
  /** Gives what `restoreRules` takes. */
  deleteRules(ids: string[]): Rule[];
  restoreRules(rules: Rule[]): void;
  /** Rule books, and rule sets as files, folders or archives. If a book is refused, nothing is imported. */
  importRules(files: FileHandle[]): RuleImport;
  exportRules(ids: string[]): Download;
  /** By id, for the enabled rules that match something or cannot apply. */
  ruleOutcomes(selection: string): Record<string, RuleOutcome>;
  ruleEffect(test: RuleTest, selection: string): RuleEffect;
  matchedBytes(signature: string, flow: number): MatchedBytes | null;
  knownSummary(): KnownSummary;
}

/** Why rules were left out, the commonest cause first: "lookaround in pcre (225), asn1 (4), other causes (2)". */
export function causesOf(unusable: UnusableRule[], most = 8): string {
  const counts = new Map<string, number>();
  for (const { needs = 'other causes' } of unusable) counts.set(needs, (counts.get(needs) ?? 0) + 1);
  const causes = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([cause, count]) => `${cause} (${formatCount(count)})`);
  return (
    causes.slice(0, most).join(', ') +
    (causes.length > most ? ` and ${plural(causes.length - most, 'rarer cause')}` : '')
  );
}
