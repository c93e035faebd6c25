import { UserError } from '@shared/base/errors';
import { conditionsOf, type Condition, type Filter } from '@shared/filter/conditions';
import { CASE_FIELDS, SCORE_PREFIX } from '@shared/filter/fields';
import { parseFilter } from '@shared/filter/parse';
import { Cancelled } from '../../base/pool/faults';
import { keysOf } from '../../store/catalogue';
import { flaggingOf, type Analysis } from '../kit/analysis';
import { cannotApply, lacking, type RuleMatch } from './rule-match';

const CASE_BOUND = ['flow', ...CASE_FIELDS.map(({ name }) => name)];

/** Throws if the filter cannot be a rule in this case. */
export function parseRuleFilter(analysis: Analysis, text: string): Filter {
  const filter = parseFilter(text, analysis.store.catalogue.vocabulary);
  const bound = conditionsOf(filter).find(({ field, isColumn }) => !isColumn && CASE_BOUND.includes(field));
  if (bound)
    throw new UserError(
      `A rule is kept across cases, so it cannot use “${bound.field}”. Describe the flows themselves.`,
    );
  return filter;
}

function whatIsMissing(analysis: Analysis, condition: Condition): string | undefined {
  const { field, isColumn, isExtra } = condition;
  if (isColumn || isExtra) return undefined;
  if (field === 'payload' && !analysis.traffic.provides.payload) return 'packets';
  const scored = field.startsWith(SCORE_PREFIX) ? [field.slice(SCORE_PREFIX.length)] : [];
  const silent = (field === 'detector' ? keysOf(condition) : scored).find((id) => !flaggingOf(analysis, id));
  return silent
    ? `scores of the detector “${silent}”`
    : analysis.store.tableOf(field).field(field)?.lacks?.();
}

const negatedIn = (filter: Filter): Condition[] =>
  filter.kind === 'not'
    ? conditionsOf(filter.part)
    : 'parts' in filter
      ? filter.parts.flatMap(negatedIn)
      : [];

export async function matchFilter(analysis: Analysis, text: string): Promise<RuleMatch> {
  const firstMissing = (conditions: Condition[]): string | undefined =>
    conditions.map((condition) => whatIsMissing(analysis, condition)).find(Boolean);
  let filter;
  try {
    filter = parseRuleFilter(analysis, text);
  } catch (error) {
    if (error instanceof UserError) return cannotApply(error.message);
    throw error;
  }
  // The opposite of a test on a missing value holds for every flow, which would widen the rule.
  const widening = firstMissing(negatedIn(filter));
  if (widening) return lacking(widening);
  const missing = firstMissing(conditionsOf(filter));
  try {
    const flows = await analysis.store.select(text);
    return missing && flows.length === 0 ? lacking(missing) : { flows };
  } catch (error) {
    // The database refuses some regular expressions that the parser lets pass.
    if (error instanceof UserError && !(error instanceof Cancelled)) return cannotApply(error.message);
    throw error;
  }
}
