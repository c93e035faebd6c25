import { WorkerPool } from '@engine/base/pool/pool';
import type { Assessed } from '@engine/features/kit/analysis';
import { effectOf } from '@engine/features/rules/effect';
import { applyRules, beginMatching, matchingRules, type Known } from '@engine/features/rules/known';
import { mergeRules } from '@engine/features/rules/rule-book';
import { sidOf } from '@engine/features/rules/snort/language/signature';
import type { Scene } from '@engine/traffic/behaviours/scene';
import { causesOf, type Rule, type UnusableRule } from '@shared/api/rules';
import { isoTime } from '@shared/base/time';
import { formatCount, plural } from '@shared/base/units';
import { printTable, warn } from './terminal';

const NAMED_ONE_BY_ONE = 3;

/** Rules fail for the same few reasons, so each reason is told once. */
function warnOfProblems({ matches }: Known): void {
  const names = new Map<string, string[]>();
  for (const { rule, problem } of matches)
    if (problem && !names.get(problem)?.push(rule.name)) names.set(problem, [rule.name]);
  for (const [problem, [first, ...others]] of names)
    warn(
      `“${first}”${others.length > 0 ? ` and ${plural(others.length, 'other rule')}` : ''} cannot apply. ${problem}`,
    );
}

/** A published set has hundreds, which get one line. */
function warnOfUnusable(unusable: UnusableRule[], usable: number): void {
  if (unusable.length <= NAMED_ONE_BY_ONE)
    for (const { file, line, name, reason } of unusable)
      warn(`${file}:${line}: “${name}” is not used. ${reason}`);
  else {
    const share = `${formatCount(unusable.length)} of ${plural(usable + unusable.length, 'rule')}`;
    warn(`${share} are left out, for ${causesOf(unusable)}; --json names each`);
  }
}

function knownJson(analysis: Assessed, known: Known | undefined, unusable: UnusableRule[]): object {
  const { listed } = analysis;
  const named = ({ name, signature = '' }: Rule): object => ({ name, sid: sidOf(signature) });
  return {
    flows: known?.flowCount ?? 0,
    findings: listed.map(({ finding }) => finding.key).filter((key) => known?.covering.has(key)),
    matches: (known ? matchingRules(known) : []).map((match) => {
      const { flows, bytes, span, sources, destinations, findings } = effectOf(analysis, match);
      return {
        ...named(match.rule),
        flows,
        bytes,
        start: span && isoTime(span.start),
        end: span && isoTime(span.end),
        sources: sources.rows,
        destinations: destinations.rows,
        findings: findings.map(({ key }) => key),
      };
    }),
    notApplied:
      known?.matches.flatMap(({ rule, problem }) => (problem ? { ...named(rule), reason: problem } : [])) ??
      [],
    unusable,
  };
}

function printKnown(known?: Known): void {
  const matching = known ? matchingRules(known) : [];
  console.log();
  if (matching.length === 0) return console.log('No rule matches.');
  printTable(
    ['Flows', 'Known by the rule'],
    matching.map(({ rule, flows }) => [formatCount(flows.length), rule.name]),
  );
}

/** The rules of `--rules`. The window's rule book plays no part, so that a command gives the same result anywhere. */
export interface LoadedRules {
  rules: Promise<Rule[]>;
  begin(scene: Scene): void;
  apply(analysis: Assessed): Promise<{ known?: Known; json(): object; print(): void }>;
  cancel(): void;
}

/** Rules are read and matched beside the analysis, on threads of their own. The one that read them need not parse them again. */
export function loadRules(paths: string[], threads?: number): LoadedRules {
  const runner = new WorkerPool(threads);
  const reading = runner.run('rules', 'readRuleFiles', paths);
  const rules = reading.then(({ rules: read, unusable, warnings }) => {
    warnings.forEach(warn);
    warnOfUnusable(unusable, read.length);
    return mergeRules([], read).rules;
  });
  // Its fault is reported by whoever waits for the rules.
  rules.catch(() => {});
  const begin = async (scene: Scene): Promise<void> => {
    const book = await rules;
    beginMatching(
      { scene, runner },
      book.filter(({ enabled }) => enabled),
      book,
    );
  };
  return {
    rules,
    begin: (scene) => void begin(scene).catch(() => {}),
    async apply(analysis) {
      await begin(analysis.scene);
      const [known, { unusable }] = await Promise.all([applyRules(analysis), reading]);
      if (known) warnOfProblems(known);
      return { known, json: () => knownJson(analysis, known, unusable), print: () => printKnown(known) };
    },
    cancel: () => runner.cancel(),
  };
}
