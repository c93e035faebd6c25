import { UserError } from '@shared/base/errors';
import { shown } from '@shared/filter/values';
import type { Amount } from './signature';

export type NumberTest = (value: number) => boolean;
/** Reads a number, or the name of one that the rule has extracted. `what` names it in a refusal. */
export type AmountReader = (text: string, what: string) => Amount;

export const COMPARISONS = new Map<string, (value: number, wanted: number) => boolean>([
  ['', (value, wanted) => value === wanted],
  ['=', (value, wanted) => value === wanted],
  ['<', (value, wanted) => value < wanted],
  ['>', (value, wanted) => value > wanted],
  ['<=', (value, wanted) => value <= wanted],
  ['>=', (value, wanted) => value >= wanted],
]);

/** Decimal, or hex after 0x. */
export function numberOf(text: string, what: string): number {
  if (!/^(-?\d{1,20}|0x[\da-f]{1,16})$/i.test(text))
    throw new UserError(`Its ${what} is not a number: ${shown(text)}.`);
  return Number(text);
}

/** Such as `5`, `!5`, `>=5` or `5<>9`. The languages differ on whether such a range holds its ends. */
export function numberTest(text: string, what: string, holdsEnds = false): NumberTest {
  const tight = text.replace(/\s/g, '');
  const range = /^(\w+)(<=?>|-)(\w+)$/.exec(tight);
  if (range) {
    const [low, high] = [numberOf(range[1], what), numberOf(range[3], what)];
    return holdsEnds || range[2] === '<=>'
      ? (value) => value >= low && value <= high
      : (value) => value > low && value < high;
  }
  const [, not, operator = '', digits = ''] = /^(!?)([<>]?=?)(.*)$/.exec(tight) ?? [];
  const [compare, wanted] = [COMPARISONS.get(operator), numberOf(digits, what)];
  return (value) => compare?.(value, wanted) === !not;
}
