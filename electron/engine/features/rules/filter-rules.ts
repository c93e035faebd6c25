import { UserError } from '@shared/base/errors';
import { SCORE_PREFIX, TCP_FLAGS } from '@shared/filter/fields';
import { conditionsOf, parseFilter, type Condition, type Filter } from '@shared/filter/parse';
import type { Provides } from '@shared/traffic/capture';
import type { Session } from '../../app/analysis/session';
import { hasRun } from '../../detect/kit/detector';
import { vocabularyOf } from '../../store/flow-fields';
import type { FlowColumnName } from '../../traffic/flow-table';
import { isUnused } from '../../traffic/gather';
import { cannotApply, lacking, type RuleMatch } from './rule-match';

/** Fields that speak of one case's results or of the work on it, and would mean something else in the next. */
const CASE_BOUND = 'set finding cluster flow marked flagged severity suppressed known rule'.split(' ');

const PROVIDED: [keyof Provides, string[]][] = [
  ['addresses', ['src', 'dst', 'inbound', 'outbound', 'internal', 'external']],
  ['ports', ['sport', 'dport']],
  ['times', ['time', 'end']],
  ['states', ['state']],
  ['labels', ['label']],
];
/** What a capture always has, and a log only if it has such a column. */
const DECODED: [FlowColumnName, string, readonly string[]][] = [
  ['name', 'host names', ['name']],
  ['url', 'URLs', ['url']],
  ['reply', 'response codes', ['status', 'rcode']],
  ['logins', 'results of logins', ['logins']],
  ['failedLogins', 'results of logins', ['failed_logins']],
  ['srcFlags', 'TCP flags', ['src_flags', 'dst_flags', ...TCP_FLAGS]],
];

/** Throws if the filter cannot be a rule in this case. */
export function parseRuleFilter(session: Session, text: string): Filter {
  const filter = parseFilter(text, vocabularyOf(session));
  const bound = conditionsOf(filter).find(({ field, isColumn }) => !isColumn && CASE_BOUND.includes(field));
  if (bound)
    throw new UserError(
      `A rule is kept across cases, so it cannot use “${bound.field}”. Describe the flows themselves.`,
    );
  return filter;
}

function whatIsMissing(
  { traffic: { provides, flows, table }, outcomes }: Session,
  condition: Condition,
): string | undefined {
  const { field, isColumn } = condition;
  if (isColumn) return undefined;
  const detectors =
    condition.kind === 'keys'
      ? condition.keys
      : field.startsWith(SCORE_PREFIX)
        ? [field.slice(SCORE_PREFIX.length)]
        : [];
  const silent = detectors.find((id) => !Object.hasOwn(outcomes, id) || !hasRun(outcomes[id]));
  if (silent) return `scores of the detector “${silent}”`;
  const [provided] = PROVIDED.find(([what, fields]) => fields.includes(field) && !provides[what]) ?? [];
  const [column, words] = DECODED.find(([, , fields]) => fields.includes(field)) ?? [];
  if (provided ?? column)
    return (
      provided ?? (column && !provides.payload && isUnused(flows[column], flows.count) ? words : undefined)
    );
  return table && !/^(score|label|file|record|detector)/.test(field) ? `the field “${field}”` : undefined;
}

const negatedIn = (filter: Filter): Condition[] =>
  filter.kind === 'not'
    ? conditionsOf(filter.part)
    : 'parts' in filter
      ? filter.parts.flatMap(negatedIn)
      : [];

export async function matchFilter(session: Session, text: string): Promise<RuleMatch> {
  const firstMissing = (conditions: Condition[]): string | undefined =>
    conditions.map((condition) => whatIsMissing(session, condition)).find(Boolean);
  let filter;
  try {
    filter = parseRuleFilter(session, text);
  } catch (error) {
    if (error instanceof UserError) return cannotApply(error.message);
    throw error;
  }
  // The opposite of a test on a missing value holds for every flow, which would widen the rule.
  const widening = firstMissing(negatedIn(filter));
  if (widening) return lacking(widening);
  const missing = firstMissing(conditionsOf(filter));
  try {
    const flows = await session.select(text);
    return missing && flows.length === 0 ? lacking(missing) : { flows };
  } catch (error) {
    // The database refuses some regular expressions that the parser lets pass.
    if (error instanceof UserError) return cannotApply(error.message);
    throw error;
  }
}
