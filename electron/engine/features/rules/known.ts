import { createHash } from 'node:crypto';
import type { Rule, RuleTest } from '@shared/api/rules';
import { derived } from '../../base/derived';
import type { Scene } from '../../traffic/behaviours/scene';
import type { FlowTable } from '../../traffic/flow-table';
import type { Analysis } from '../kit/analysis';
import { matchFilter } from './filter-rules';
import { intersect } from './flow-set';
import { matchSignatures } from './match-signatures';
import type { RuleMatch } from './rule-match';
import type { KnownFlows } from './tally';

/** What the enabled rules match in a case. */
export interface Known extends KnownFlows {
  matches: (RuleMatch & { rule: Rule })[];
}

/** Drafts that were previewed are kept up to this many, beyond the rules of the book. */
const MOST_DRAFTS = 32;

const signatureMatches = derived<[Scene], Map<string, Promise<RuleMatch>>>(() => new Map());

const SETS_BITS = /flowbits\s*:\s*(set|unset|toggle)\b/;
const TESTS_BITS = /flowbits\s*:\s*is/;

/** The enabled rules that change flowbits, and a text that stands for them. */
const settersOf = derived((book: Rule[]) => {
  const texts = book.flatMap(({ enabled, signature = '' }) =>
    enabled && SETS_BITS.test(signature) ? signature : [],
  );
  return { texts, stamp: createHash('sha256').update(texts.join('\n')).digest('hex') };
});

/** What a rule matches depends on its text and, if it tests flowbits, on the rules that set them. */
const keyOf = (signature: string, book: Rule[]): string =>
  TESTS_BITS.test(signature) ? settersOf(book).stamp + signature : signature;

/** Each Snort rule is matched once per case, and all that are new in one pass. It needs no detector's result. */
export function beginMatching(
  { scene, runner }: Pick<Analysis, 'scene' | 'runner'>,
  tests: RuleTest[],
  book: Rule[],
): void {
  const kept = signatureMatches(scene);
  const asked = new Set(
    tests.flatMap(({ signature }) => (signature && !kept.has(keyOf(signature, book)) ? signature : [])),
  );
  if (asked.size > 0) {
    const { traffic, homeNetworks } = scene;
    const signatures = [...asked];
    const testsBits = signatures.some((text) => TESTS_BITS.test(text));
    const helpers = testsBits ? settersOf(book).texts.filter((text) => !asked.has(text)) : [];
    const matches = matchSignatures(runner, { traffic, homeNetworks, signatures, helpers });
    signatures.forEach((text, at) => {
      const [key, match] = [keyOf(text, book), matches.then((all) => all[at])];
      kept.set(key, match);
      match.catch(() => kept.get(key) === match && kept.delete(key));
    });
  }
}

/** The store keeps the filters' results. */
export function matchTests(analysis: Analysis, tests: RuleTest[], book: Rule[]): Promise<RuleMatch[]> {
  beginMatching(analysis, tests, book);
  const kept = signatureMatches(analysis.scene);
  return Promise.all(
    tests.map(async ({ filter, signature }) => {
      const first = signature ? await kept.get(keyOf(signature, book)) : undefined;
      if (first && (first.problem || filter.trim() === '')) return first;
      const second = await matchFilter(analysis, filter);
      return !first || second.problem ? second : { ...first, flows: intersect(first.flows, second.flows) };
    }),
  );
}

/** Frees the matches of earlier drafts, the oldest first. */
export function forgetDrafts({ scene }: Analysis, rules: Rule[]): void {
  const kept = signatureMatches(scene);
  const inBook = new Set(rules.map(({ signature = '' }) => keyOf(signature, rules)));
  for (const key of [...kept.keys()].filter((each) => !inBook.has(each)).slice(0, -MOST_DRAFTS))
    kept.delete(key);
}

const tallyOf = derived(
  (flows: FlowTable, { findings, runner }: Analysis, matching: Known['matches']) =>
    runner.run('rules', 'tally', {
      flows,
      matches: matching.map(({ rule, flows: matched }) => ({ id: rule.id, flows: matched })),
      findingOfFlow: findings?.findingOfFlow ?? new Int32Array(),
      keys: findings?.set.findings.map(({ key }) => key) ?? [],
    }),
  (_flows, { findings }, matching) => [findings, ...matching.flatMap(({ rule, flows }) => [rule.id, flows])],
);

const findKnown = derived(async (analysis: Analysis, book: Rule[]): Promise<Known | undefined> => {
  const rules = book.filter(({ enabled }) => enabled);
  if (rules.length === 0) return undefined;
  const matches = (await matchTests(analysis, rules, book)).map((match, at) => ({
    ...match,
    rule: rules[at],
  }));
  const matching = matches.filter(({ flows }) => flows.length > 0);
  return { ...(await tallyOf(analysis.traffic.flows, analysis, matching)), matches };
});

/** What the rules match now. Without an enabled rule it is undefined, and costs nothing. */
export async function applyRules(analysis: Analysis): Promise<Known | undefined> {
  return findKnown(analysis, await analysis.rules());
}

/** The rules that match anything, those with the most flows first. */
export function matchingRules({ matches }: Known): Known['matches'] {
  return matches.filter(({ flows }) => flows.length > 0).sort((a, b) => b.flows.length - a.flows.length);
}

/** By the key of each finding that rules cover, the names of the main ones. */
export function knownFindings({ matches, covering }: Known): Record<string, string[]> {
  const names = new Map(matches.map(({ rule }) => [rule.id, rule.name]));
  return Object.fromEntries([...covering].map(([key, ids]) => [key, ids.map((id) => names.get(id) ?? id)]));
}
