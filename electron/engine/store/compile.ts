import type { Condition, Filter, TextMatch } from '@shared/filter/parse';
import { shown, type Interval } from '@shared/filter/values';
import type { Field } from '../traffic/fields/field';
import { named, type Catalogue, type Meaning } from './catalogue';
import type { Scope, Statement } from './statement';

function anyOf(tests: string[]): string {
  return tests.length === 0 ? 'false' : `(${tests.join(' OR ')})`;
}

function within(scope: Scope, name: string, field: Field, intervals: Interval[]): string {
  const { statement } = scope;
  const value = scope.value(name, field);
  const rounded = (number: number): number => (field.isSingle ? Math.fround(number) : number);
  const bound = (operator: string, number: number): string => {
    const finite = Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, rounded(number)));
    return `${value} ${operator} ${statement.bind(finite)}`;
  };
  const points = intervals.filter(({ low, high }) => low === high).map(({ low }) => rounded(low));
  const ranges = intervals
    .filter(({ low, high }) => low < high)
    .map(({ low, high, withoutLow, withoutHigh }) => {
      const above = low === -Infinity ? 'true' : bound(withoutLow ? '>' : '>=', low);
      return high === Infinity ? above : `${above} AND ${bound(withoutHigh ? '<' : '<=', high)}`;
    });
  return anyOf([statement.among(value, points.filter(Number.isFinite)), ...ranges]);
}

/** A test of a dictionary's `text`, whatever its case. */
function textTest(statement: Statement, match: TextMatch, texts: string[]): string {
  if (texts.length === 0) return 'false';
  const values = texts.map((text) => statement.bind(text));
  if (match === 'matches') return anyOf(values.map((value) => `regexp_matches(text, ${value}, 'i')`));
  const lowered = values.map((value) => `lower(${value})`);
  if (match === '=') return `lower(text) IN (${lowered.join(', ')})`;
  if (match === 'contains') return anyOf(lowered.map((value) => `contains(lower(text), ${value})`));
  return anyOf(lowered.map((value) => `ends_with('.' || lower(text), '.' || ${value})`));
}

function comparisonSql(scope: Scope, name: string, field: Field, condition: Condition): string {
  const { statement } = scope;
  const lacking = field.lacks?.();
  if (lacking) statement.lacking.add(lacking);
  if (condition.kind === 'numbers') return within(scope, name, field, condition.intervals);
  if (condition.kind === 'networks') {
    const places = condition.networks.map((network) => statement.addresses.placesIn(network));
    return within(scope, name, field, places);
  }
  const value = scope.value(name, field);
  if (condition.kind !== 'text' || !field.labels) return `${value} = 1`;
  const test = textTest(statement, condition.match, condition.texts);
  return `${value} IN (SELECT code FROM ${statement.dictionary(field.labels)} WHERE ${test})`;
}

function meaningSql(scope: Scope, meaning: Meaning): string {
  if ('flows' in meaning) return scope.statement.among(scope.row, meaning.flows);
  if ('field' in meaning) return within(scope, meaning.name, meaning.field, meaning.intervals);
  scope.statement.doubts.add(meaning.doubt);
  return 'false';
}

async function conditionSql(scope: Scope, catalogue: Catalogue, condition: Condition): Promise<string> {
  const { field: name, isColumn } = condition;
  if (isColumn) return comparisonSql(scope, `column ${name}`, catalogue.columns[name], condition);
  const lookup = named(catalogue.lookups, name);
  if (lookup) return anyOf((await lookup(condition)).map((meaning) => meaningSql(scope, meaning)));
  const field = named(catalogue.fields, name);
  if (field) return comparisonSql(scope, name, field, condition);
  return meaningSql(scope, { doubt: `No detector that has run gives the field ${shown(name)}.` });
}

/** A filter as an SQL condition. Nothing that the user typed is in the text: values are bound. */
export async function filterSql(scope: Scope, catalogue: Catalogue, filter: Filter): Promise<string> {
  // A test of a missing value is NULL, which counts as false; so its opposite is true.
  if (filter.kind === 'not') return `((${await filterSql(scope, catalogue, filter.part)}) IS NOT TRUE)`;
  if (!('parts' in filter)) return conditionSql(scope, catalogue, filter);
  const parts: string[] = [];
  // One after the other, so that the same filter always gives the same text.
  for (const part of filter.parts) parts.push(await filterSql(scope, catalogue, part));
  return filter.kind === 'or' ? anyOf(parts) : `(${parts.join(' AND ') || 'true'})`;
}
