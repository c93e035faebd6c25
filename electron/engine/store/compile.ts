import { UserError } from '@shared/base/errors';
import { findField, PLAIN_VOCABULARY, SCORE_PREFIX } from '@shared/filter/fields';
import type { Condition, Filter, TextMatch } from '@shared/filter/parse';
import { shown, type Interval } from '@shared/filter/values';
import type { RankedFinding } from '@shared/findings/ranking';
import { clusteringOf, sqlField, type SqlField } from './flow-fields';
import { sqlName, type Statement } from './statement';

const SEVERITIES = findField('severity', PLAIN_VOCABULARY)?.choices ?? {};

function anyOf(tests: string[]): string {
  return tests.length === 0 ? 'false' : `(${tests.join(' OR ')})`;
}

function within(statement: Statement, { value, isSingle }: SqlField, intervals: Interval[]): string {
  const rounded = (number: number): number => (isSingle ? Math.fround(number) : number);
  const bound = (operator: string, number: number): string =>
    `${value} ${operator} ${statement.bind(Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, rounded(number))))}`;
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

function inListed(statement: Statement, wanted: (ranked: RankedFinding) => boolean): string {
  const listed = statement.watch(() => statement.session.listed);
  const places = listed.filter(wanted).map(({ index }) => index);
  return statement.among(sqlField(statement, 'finding').value, places);
}

function inFindings(statement: Statement, keys: string[]): string {
  const { session } = statement;
  const { value } = sqlField(statement, 'finding');
  const places = new Map(session.products.findings?.set.findings.map(({ key }, place) => [key, place]));
  const byRank = (key: string): number | undefined =>
    /^\d+$/.test(key) ? statement.watch(() => session.listed)[Number(key) - 1]?.index : undefined;
  return statement.among(
    value,
    keys.flatMap((key) => places.get(key) ?? byRank(key) ?? []),
  );
}

function inClusters(statement: Statement, keys: string[]): string {
  const { value } = sqlField(statement, 'cluster');
  const clusters = clusteringOf(statement.session)?.clusters ?? [];
  const idOf = (wanted: string): number | undefined =>
    (clusters.find(({ key }) => key === wanted) ?? clusters.find(({ id }) => String(id) === wanted))?.id;
  return statement.among(
    value,
    keys.flatMap((key) => idOf(key) ?? []),
  );
}

function inSet(statement: Statement, name: string): string {
  const flows = statement.watch(() => statement.sets.get(name));
  if (!flows) throw new UserError(`The set ${shown(name)} is gone. Pick it again in the view that made it.`);
  return `flow.flow IN (FROM ${statement.table(`set_${sqlName(name)}`, [flows], () => ({ flows }))})`;
}

function matchedBy(statement: Statement, key: string): string {
  const matches = statement.watch(() => statement.session.known)?.matches ?? [];
  const named = matches.filter(
    ({ rule, flows }) => flows.length > 0 && (rule.id === key || rule.name === key),
  );
  return anyOf(
    named.map(
      ({ rule, flows }) =>
        `flow.flow IN (FROM ${statement.table(`rule_${sqlName(rule.id)}`, [flows], () => ({ flows }))})`,
    ),
  );
}

function flaggedBy(statement: Statement, id: string): string {
  const { session } = statement;
  const scores = sqlField(statement, SCORE_PREFIX + id);
  if (!scores.isSingle || statement.watch(() => session.suppressing.detectors.includes(id))) return 'false';
  statement.watch(() => session.work.thresholds.detectors[id]);
  return within(statement, scores, [{ low: session.threshold(id), high: Infinity }]);
}

function isMarked(statement: Statement): string {
  const { session } = statement;
  const marks = statement.watch(() => session.work.annotations).filter(({ kind }) => kind === 'flow');
  const tests = session.traffic.files.map(({ name }, file) => {
    const records = marks.flatMap(({ key }) => {
      const at = key.indexOf('@');
      return key.slice(at + 1) === name ? Number(key.slice(0, at)) || [] : [];
    });
    const isRecord = statement.among(sqlField(statement, 'record').value, records);
    return `${sqlField(statement, 'file').value} = ${file} AND ${isRecord}`;
  });
  return anyOf(tests);
}

function conditionSql(statement: Statement, condition: Condition): string {
  const { field, isColumn } = condition;
  switch (condition.kind) {
    case 'flag':
      if (field === 'flagged') return inListed(statement, () => true);
      return field === 'marked' ? isMarked(statement) : sqlField(statement, field).value;
    case 'keys':
      if (field === 'set') return anyOf(condition.keys.map((name) => inSet(statement, name)));
      if (field === 'rule') return anyOf(condition.keys.map((key) => matchedBy(statement, key)));
      if (field === 'detector') return anyOf(condition.keys.map((id) => flaggedBy(statement, id)));
      return (field === 'finding' ? inFindings : inClusters)(statement, condition.keys);
    case 'networks': {
      const places = condition.networks.map((network) => statement.addresses.placesIn(network));
      return within(statement, sqlField(statement, field), places);
    }
    case 'numbers': {
      const { intervals } = condition;
      if (field !== 'severity' || isColumn)
        return within(statement, sqlField(statement, field, isColumn), intervals);
      return inListed(statement, ({ finding }) =>
        intervals.some(({ low }) => low === SEVERITIES[finding.severity]),
      );
    }
    case 'text': {
      const { value, dictionary } = sqlField(statement, field, isColumn);
      const test = textTest(statement, condition.match, condition.texts);
      return `${value} IN (SELECT code FROM ${dictionary} WHERE ${test})`;
    }
  }
}

/** A filter as an SQL condition. Nothing that the user typed is in the text: values are bound. */
export function filterSql(statement: Statement, filter: Filter): string {
  // A test of a missing value is NULL, which counts as false; so its opposite is true.
  if (filter.kind === 'not') return `((${filterSql(statement, filter.part)}) IS NOT TRUE)`;
  if (!('parts' in filter)) return conditionSql(statement, filter);
  const parts = filter.parts.map((part) => filterSql(statement, part));
  return filter.kind === 'or' ? anyOf(parts) : `(${parts.join(' AND ') || 'true'})`;
}
