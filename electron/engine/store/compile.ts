import type { Condition, Filter, TextMatch } from '@shared/filter/conditions';
import { shown, type Interval } from '@shared/filter/values';
import { EVENT_KIND_NAMES, kindOfField, type EventKind } from '@shared/traffic/event-kinds';
import { eventFields } from '../traffic/fields/event-fields';
import type { Field } from '../traffic/fields/field';
import { named, type Catalogue, type Meaning } from './catalogue';
import { Scope, type Statement } from './statement';

const FEW_DOMAINS = 4;
const DOMAINS_PER_PATTERN = 250;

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

/** RE2 passes a text once however many domains a pattern has, but limits a pattern's size. */
function domainPatterns(domains: string[]): string[] {
  const escaped = domains.map((domain) =>
    domain.replace(/[^\w\u0080-\uffff]/g, (sign) => `\\x{${sign.charCodeAt(0).toString(16)}}`),
  );
  const patterns: string[] = [];
  for (let from = 0; from < escaped.length; from += DOMAINS_PER_PATTERN)
    patterns.push(`(?:^|\\.)(?:${escaped.slice(from, from + DOMAINS_PER_PATTERN).join('|')})$`);
  return patterns;
}

/** A test of a dictionary's `text`, whatever its case. */
function textTest(statement: Statement, match: TextMatch, texts: string[]): string {
  if (match === 'any') return "text <> ''";
  if (match === 'outside') return `text <> '' AND NOT ${textTest(statement, 'under', texts)}`;
  if (texts.length === 0) return 'false';
  if (match === 'under' && texts.length > FEW_DOMAINS)
    return textTest(statement, 'matches', domainPatterns(texts));
  const values = texts.map((text) => statement.bind(text));
  if (match === 'matches') return anyOf(values.map((value) => `regexp_matches(text, ${value}, 'i')`));
  const lowered = values.map((value) => `lower(${value})`);
  if (match === '=') return `lower(text) IN (${lowered.join(', ')})`;
  if (match === 'contains') return anyOf(lowered.map((value) => `contains(lower(text), ${value})`));
  return anyOf(lowered.map((value) => `ends_with('.' || lower(text), '.' || ${value})`));
}

function comparisonSql(scope: Scope, name: string, field: Field, condition: Condition): string {
  const { statement } = scope;
  const lacking = !condition.isExtra && field.lacks?.();
  if (lacking) statement.lacking.add(lacking);
  if (condition.kind === 'numbers') return within(scope, name, field, condition.intervals);
  if (condition.kind === 'networks') {
    const places = condition.networks.map((network) => statement.addresses.placesIn(network));
    return within(scope, name, field, places);
  }
  const value = scope.value(name, field);
  if (condition.kind !== 'text' || !field.labels) return `${value} = 1`;
  const test = textTest(statement, condition.match, condition.texts);
  return `${value} IN (SELECT code FROM ${scope.dictionary(name, field, field.labels)} WHERE ${test})`;
}

function meaningSql(scope: Scope, meaning: Meaning): string {
  if ('flows' in meaning) return scope.statement.among(scope.flow, meaning.flows);
  if ('field' in meaning) return within(scope, meaning.name, scope.ofFlows(meaning.field), meaning.intervals);
  scope.statement.doubts.add(meaning.doubt);
  return 'false';
}

export const eventScope = (statement: Statement, { traffic }: Catalogue, kind: EventKind): Scope =>
  new Scope(statement, `${kind}_events`, traffic.events[kind]);

const isOfKind = (scope: Scope, kind: EventKind | undefined): boolean => scope.name === `${kind}_events`;

/** A row of that table must pass the test itself. For any other row, it is enough if an event of its flow does. */
function eventSql(
  scope: Scope,
  catalogue: Catalogue,
  kind: EventKind,
  test: (events: Scope) => string,
): string {
  if (isOfKind(scope, kind)) return test(scope);
  const events = eventScope(scope.statement, catalogue, kind);
  const [flow, passes] = [events.flow, test(events)];
  return `${scope.flow} IN (SELECT ${flow} FROM ${events.from} WHERE ${passes})`;
}

async function conditionSql(scope: Scope, catalogue: Catalogue, condition: Condition): Promise<string> {
  const { field: name, isColumn } = condition;
  if (isColumn)
    return comparisonSql(scope, `column ${name}`, scope.ofFlows(catalogue.columns[name]), condition);
  if (name === 'event' && condition.kind === 'numbers')
    return anyOf(
      condition.intervals.map(({ low }) => eventSql(scope, catalogue, EVENT_KIND_NAMES[low], () => 'true')),
    );
  // An event has a time of its own, and may have ends of its own.
  const kind = kindOfField(name) ?? EVENT_KIND_NAMES.find((own) => isOfKind(scope, own));
  const ofEvents = kind && named(eventFields(catalogue.traffic)[kind], name);
  if (ofEvents) {
    if (condition.isExtra && catalogue.traffic.events[kind].count === 0) return 'false';
    return eventSql(scope, catalogue, kind, (events) => comparisonSql(events, name, ofEvents, condition));
  }
  const lookup = named(catalogue.lookups, name);
  if (lookup) return anyOf((await lookup(condition)).map((meaning) => meaningSql(scope, meaning)));
  const field = named(catalogue.fields, name);
  if (field) return comparisonSql(scope, name, scope.ofFlows(field), condition);
  return meaningSql(scope, { doubt: `No detector that has run gives the field ${shown(name)}.` });
}

function alternativesOf(scope: Scope, filter: Filter): Filter[] {
  if (filter.kind !== 'or') return [filter];
  // A question does not match because another on its socket does.
  const isOwn = (part: Filter): boolean => 'field' in part && isOfKind(scope, kindOfField(part.field));
  const own = filter.isOneField ? filter.parts.filter(isOwn) : [];
  return own.length > 0 ? own : filter.parts.flatMap((part) => alternativesOf(scope, part));
}

/** Makes one list of the texts that are tested alike, so that a long list of names is one pass. */
function merged(alternatives: Filter[]): Filter[] {
  const byTest = new Map<unknown, Filter>();
  for (const part of alternatives) {
    const key = part.kind === 'text' ? JSON.stringify({ ...part, texts: null }) : part;
    const earlier = byTest.get(key);
    if (part.kind !== 'text') byTest.set(key, part);
    else if (earlier?.kind === 'text') for (const text of part.texts) earlier.texts.push(text);
    else byTest.set(key, { ...part, texts: [...part.texts] });
  }
  return [...byTest.values()];
}

/** A filter as an SQL condition. Nothing that the user typed is in the text: values are bound. */
export async function filterSql(scope: Scope, catalogue: Catalogue, filter: Filter): Promise<string> {
  // A test of a missing value is NULL, which counts as false; so its opposite is true.
  if (filter.kind === 'not') return `((${await filterSql(scope, catalogue, filter.part)}) IS NOT TRUE)`;
  if (!('parts' in filter)) return conditionSql(scope, catalogue, filter);
  const parts: string[] = [];
  // One after the other, so that the same filter always gives the same text.
  for (const part of filter.kind === 'or' ? merged(alternativesOf(scope, filter)) : filter.parts)
    parts.push(await filterSql(scope, catalogue, part));
  return filter.kind === 'or' ? anyOf(parts) : `(${parts.join(' AND ') || 'true'})`;
}
