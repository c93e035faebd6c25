import type { Rule, RuleTest } from '@shared/api/rules';
import type { Session } from '../../app/analysis/session';
import { matchFilter } from './filter-rules';
import { intersect } from './flow-set';
import type { RuleMatch } from './rule-match';
import type { Tally } from './tally';

/** What the enabled rules match in a case. */
export interface Known extends Tally {
  matches: (RuleMatch & { rule: Rule })[];
}

/** Drafts that were previewed are kept up to this many, beyond the rules of the book. */
const MOST_DRAFTS = 32;

type Kept = Map<string, Promise<RuleMatch>>;

function keep(kept: Kept, key: string, match: Promise<RuleMatch>): void {
  kept.set(key, match);
  match.catch(() => kept.get(key) === match && kept.delete(key));
}

function keptMatches(session: Session): Record<'signatures' | 'filters', Kept> {
  const { scene, outcomes, inputs } = session;
  return {
    signatures: session.memo('signature matches', [scene], (): Kept => new Map()),
    filters: session.memo(
      'filter matches',
      [scene, outcomes, session.products.findings, inputs.settings.timeZone],
      (): Kept => new Map(),
    ),
  };
}

/** Each test is matched once per case, and all Snort rules that are new in one task. */
export function matchTests(session: Session, tests: RuleTest[]): Promise<RuleMatch[]> {
  const kept = keptMatches(session);
  const signatures = [
    ...new Set(
      tests.flatMap(({ signature }) => (signature && !kept.signatures.has(signature) ? signature : [])),
    ),
  ];
  if (signatures.length > 0) {
    const { traffic, homeNetworks } = session.scene;
    const matches = session.runner.run('rules', 'matchSignatures', { traffic, homeNetworks, signatures });
    signatures.forEach((text, at) =>
      keep(
        kept.signatures,
        text,
        matches.then((all) => all[at]),
      ),
    );
  }
  return Promise.all(
    tests.map(async ({ filter, signature }) => {
      if (!signature || filter.trim() !== '') {
        if (!kept.filters.has(filter) || followsThresholds(filter))
          keep(kept.filters, filter, matchFilter(session, filter));
      }
      const [first, second] = await Promise.all(
        [signature ? kept.signatures.get(signature) : undefined, kept.filters.get(filter)].filter(
          (match) => !!match,
        ),
      );
      if (!second || first.problem) return first;
      return second.problem ? second : { ...first, flows: intersect(first.flows, second.flows) };
    }),
  );
}

/** Errs towards yes, which only costs a query. */
const followsThresholds = (filter: string): boolean => /\bdetector\b/i.test(filter);

/** Frees the matches of earlier drafts, the oldest first. */
export function forgetDrafts(session: Session, rules: Rule[]): void {
  const { signatures, filters } = keptMatches(session);
  const inBook = new Set(rules.flatMap(({ filter, signature }) => [filter, signature]));
  for (const kept of [signatures, filters])
    for (const key of [...kept.keys()].filter((each) => !inBook.has(each)).slice(0, -MOST_DRAFTS))
      kept.delete(key);
}

export function findKnown(session: Session, book: Rule[]): Promise<Known> {
  const { findings } = session.products;
  const sliders = book.some(({ filter }) => followsThresholds(filter))
    ? [session.work.thresholds.detectors, session.suppressing]
    : [];
  return session.memo('known', [book, keptMatches(session).filters, ...sliders], async () => {
    const { flows } = session.traffic;
    const rules = book.filter(({ enabled }) => enabled);
    const matches = (await matchTests(session, rules)).map((match, at) => ({ ...match, rule: rules[at] }));
    const matching = matches.filter((match) => match.flows.length > 0);
    const tally = await session.runner.run('rules', 'tally', {
      flows,
      matches: matching.map(({ rule, flows: matched }) => ({ id: rule.id, flows: matched })),
      findingOfFlow: findings?.findingOfFlow ?? new Int32Array(),
      keys: findings?.set.findings.map(({ key }) => key) ?? [],
    });
    return { ...tally, matches };
  });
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
