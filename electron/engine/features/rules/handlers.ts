import type { Handlers } from '@shared/api';
import type { NewRule, Rule, RulesApi } from '@shared/api/rules';
import { UserError } from '@shared/base/errors';
import { encodeStored } from '../../base/stored/stored-file';
import type { Desk } from '../kit/desk';
import { effectOf } from './effect';
import { parseRuleFilter } from './filter-rules';
import { intersect } from './flow-set';
import { applyRules, forgetDrafts, knownFindings, matchingRules, matchTests } from './known';
import { mergeRules, RULE_BOOK_FORMAT, testKey, type RuleBook } from './rule-book';
import { parseSignature } from './snort/language/parse-rule';
import { sidOf } from './snort/language/signature';

function withId(rules: Rule[], id: string): Rule {
  const rule = rules.find((each) => each.id === id);
  if (!rule) throw new UserError('This rule is no longer in the book.');
  return rule;
}

/** A rule that the book has already keeps its name, and gains what the new note says. */
function joined(note: string, more: string): string {
  return note.includes(more.trim()) ? note : `${note}\n\n${more}`.trim();
}

export function rulesApi(desk: Desk, book: RuleBook): Handlers<RulesApi> {
  /** `before` may hold a filter for another input's columns, which is no reason to refuse a new name. */
  function checked({ name, filter, signature, note, origin }: NewRule, before?: Rule): NewRule {
    const rule = {
      name: name.trim(),
      filter: filter.trim(),
      signature: signature?.trim() || undefined,
      note,
      origin,
    };
    if (rule.name === '' || (rule.filter === '' && !rule.signature))
      throw new UserError('A rule needs a name and a filter.');
    if (rule.filter !== before?.filter) parseRuleFilter(desk.analysis(), rule.filter);
    if (rule.signature) parseSignature(rule.signature);
    return rule;
  }

  async function limiter(selection: string): Promise<(flows: Uint32Array) => Uint32Array> {
    const selected = selection.trim() === '' ? null : await desk.analysis().store.select(selection);
    return (flows) => (selected ? intersect(flows, selected) : flows);
  }

  return {
    rules: async () =>
      (await book.rules()).map(({ id, name, origin, enabled, source, signature }) => ({
        ...{ id, name, origin, enabled, source },
        sid: signature ? sidOf(signature) : undefined,
      })),

    rule: async (id) => withId(await book.rules(), id),

    async addRule(draft) {
      const rule = checked(draft);
      const isSame = (each: Rule): boolean => testKey(each) === testKey(rule);
      const { rules } = await book.change((old) => ({
        rules: old.some(isSame)
          ? old.map((each) =>
              isSame(each) ? { ...each, enabled: true, note: joined(each.note, rule.note) } : each,
            )
          : [...old, ...mergeRules([], [rule]).rules],
      }));
      return rules[rules.findIndex(isSame)];
    },

    async changeRule(id, draft) {
      const { rules } = await book.change((old) => {
        const rule = checked(draft, withId(old, id));
        return { rules: old.map((each) => (each.id === id ? { ...each, ...rule } : each)) };
      });
      return withId(rules, id);
    },

    async enableRules(ids, enabled) {
      const chosen = new Set(ids);
      await book.change((old) => ({
        rules: old.map((rule) => (chosen.has(rule.id) ? { ...rule, enabled } : rule)),
      }));
    },

    async deleteRules(ids) {
      const chosen = new Set(ids);
      const { deleted } = await book.change((old) => ({
        rules: old.filter(({ id }) => !chosen.has(id)),
        deleted: old.filter(({ id }) => chosen.has(id)),
      }));
      return deleted;
    },

    async restoreRules(rules) {
      await book.change((old) => {
        const present = new Set(old.map(({ id }) => id));
        return { rules: [...old, ...rules.filter(({ id }) => !present.has(id))] };
      });
    },

    async importRules(files) {
      const paths = files.map((file) => desk.files.pathOf(file));
      const { rules, ...notes } = await desk.analysis().runner.run('rules', 'readRuleFiles', paths);
      const { added, updated, present } = await book.change((old) => mergeRules(old, rules));
      return { added, updated, present, ...notes };
    },

    async exportRules(ids) {
      const chosen = new Set(ids);
      const rules = (await book.rules()).filter(({ id }) => chosen.has(id));
      return desk.offer('rules.oddflow-rules', encodeStored(RULE_BOOK_FORMAT, { rules }));
    },

    async ruleOutcomes(selection) {
      const [known, limit] = await Promise.all([applyRules(desk.analysis()), limiter(selection)]);
      const telling = known?.matches.filter(({ flows, problem }) => flows.length > 0 || problem) ?? [];
      return Object.fromEntries(
        telling.map(({ rule, flows, problem }) => [rule.id, { flows: limit(flows).length, problem }]),
      );
    },

    async ruleEffect(test, selection) {
      const analysis = desk.analysis();
      const rules = await book.rules();
      forgetDrafts(analysis, rules);
      const [[match], limit] = await Promise.all([matchTests(analysis, [test], rules), limiter(selection)]);
      return effectOf(analysis, { ...match, flows: limit(match.flows) });
    },

    matchedBytes(signature, flow) {
      const {
        scene: { traffic, homeNetworks },
        runner,
      } = desk.analysis();
      return runner.run('rules', 'matchedBytes', { traffic, homeNetworks, signature, flow });
    },

    async knownSummary() {
      const known = await applyRules(desk.analysis());
      if (!known) return { rules: 0, flows: 0, findings: {} };
      return { rules: matchingRules(known).length, flows: known.flowCount, findings: knownFindings(known) };
    },
  };
}
