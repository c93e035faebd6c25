import { UserError } from '../base/errors';
import { formatCount, plural } from '../base/units';
import { conditionsOf, type Condition } from '../filter/conditions';
import type { Vocabulary } from '../filter/fields';
import { parseFilter } from '../filter/parse';
import { bareDomain, shown } from '../filter/values';
import { allOf, quote } from '../filter/write';
import type { Severity } from '../findings/finding';
import { parseNetwork } from '../network/addresses';
import type { Suppression } from './casework';

type Rule = Pick<Suppression, 'kind' | 'value'>;

const PORT = /^(?:(tcp|udp|sctp)[/ ])?(\d+)(?:(?:-|\.\.)(\d+))?(?:\/(tcp|udp|sctp))?$/i;
/** These follow thresholds, suppressions or row numbers, so what they hide would shift unseen. */
const SHIFTING_FIELDS = [
  'flagged',
  'suppressed',
  'severity',
  'detector',
  'marked',
  'flow',
  'set',
  'known',
  'rule',
];

function shifts(condition: Condition): boolean {
  if (condition.isColumn) return false;
  const isByRank = condition.kind === 'keys' && condition.keys.some((key) => /^\d{1,5}$/.test(key));
  return isByRank || SHIFTING_FIELDS.includes(condition.field);
}

export function portRange(text: string): { proto?: string; first: number; last: number } | undefined {
  const [, before, first, last, after] = PORT.exec(text.trim()) ?? [];
  if (!first) return undefined;
  return { proto: (before ?? after)?.toLowerCase(), first: Number(first), last: Number(last ?? first) };
}

function filterText({ kind, value }: Rule): string {
  const text = value.trim();
  if (text === '') throw new UserError(`Name the ${kind} to suppress.`);
  if (kind === 'pattern') return text;
  if (kind === 'detector') return `detector = ${quote(text)}`;
  if (kind === 'network') return `host in ${parseNetwork(text) ? text : quote(text)}`;
  if (kind === 'domain') {
    const domain = quote(bareDomain(text));
    // One harmless name on a socket must not hide the others that it carried.
    if (/^[^\s/:*]+$/.test(bareDomain(text)))
      return `all_names under ${domain} or (party under ${domain} and not name)`;
    throw new UserError(`${shown(text)} is not a domain such as example.com.`);
  }
  const range = portRange(text);
  if (!range) throw new UserError(`${shown(text)} is not a port such as 123, udp/123 or 6881-6889.`);
  const { proto, first, last } = range;
  // Never the source port, which whoever calls is free to choose.
  return allOf(proto, last !== first ? `dport in {${first}..${last}}` : `dport = ${first}`);
}

/** The flows that a suppression is about. Throws a `UserError` if its value is unfit. */
export function suppressionFilter(rule: Rule, vocabulary: Vocabulary): string {
  const filter = filterText(rule);
  const shifting = conditionsOf(parseFilter(filter, vocabulary)).find(shifts);
  if (!shifting || rule.kind === 'detector') return filter;
  throw new UserError(
    `A suppression cannot rest on this use of "${shifting.field}", whose meaning shifts as you work.`,
  );
}

/** "3 findings (1 high)" */
export function hiddenWords(hidden: { severity: Severity }[]): string {
  const high = hidden.filter(({ severity }) => severity === 'high').length;
  return plural(hidden.length, 'finding') + (high > 0 ? ` (${formatCount(high)} high)` : '');
}

export function isSameRule(a: Rule, b: Rule): boolean {
  return a.kind === b.kind && a.value.trim() === b.value.trim();
}
