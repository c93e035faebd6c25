import type { Alarm } from '@shared/case/network';
import { MOST_TRIED } from './definition';
import { keyOf, type DaySummary, type Mark, type SummaryRow } from './rows';
import { isSameFinding } from './signatures';

function addRows(one: SummaryRow, other: SummaryRow): SummaryRow {
  const tried = [...new Set([...one.tried, ...other.tried])].sort();
  const twice = one.tried.length + other.tried.length - tried.length;
  const { period, jitter } = (other.period > 0 && other.flows > one.flows) || one.period === 0 ? other : one;
  return {
    ...one,
    flows: one.flows + other.flows,
    served: one.served + other.served,
    failed: one.failed + other.failed,
    sent: one.sent + other.sent,
    received: one.received + other.received,
    first: Math.min(one.first, other.first),
    last: Math.max(one.last, other.last),
    minutes: Math.max(one.minutes, other.minutes),
    behaviours: one.client && one.party ? 1 : one.behaviours + other.behaviours - twice,
    tried: tried.slice(0, MOST_TRIED),
    period,
    jitter,
  };
}

export function addedUp<Item>(
  items: Item[],
  key: (item: Item) => string,
  add: (one: Item, other: Item) => Item,
): Item[] {
  const sums = new Map<string, Item>();
  for (const item of items) {
    const sum = sums.get(key(item));
    sums.set(key(item), sum ? add(sum, item) : item);
  }
  return [...sums.values()];
}

export function grouped<Item>(items: Item[], key: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) {
    const own = key(item);
    if (!groups.get(own)?.push(item)) groups.set(own, [item]);
  }
  return [...groups.values()];
}

function mergeAlarms(alarms: Alarm[]): Alarm[] {
  const merged: Alarm[] = [];
  for (const alarm of alarms.toSorted((a, b) => b.bits - a.bits)) {
    const same = merged.find((other) => isSameFinding(other, alarm));
    if (same) same.flows += alarm.flows;
    else merged.push({ ...alarm });
  }
  return merged;
}

export const mergeMarks = (marks: Mark[]): Mark[] =>
  addedUp(
    marks,
    ({ thing, host, name }) => `${thing} ${host} ${name}`,
    (one, other) => ({ ...one, uses: one.uses + other.uses }),
  );

/** The parts of one day as one summary. */
export function mergeSummaries(parts: DaySummary[]): DaySummary {
  if (parts.length === 1) return parts[0];
  const isAnalysed = parts.every(({ alarms }) => alarms);
  return {
    day: parts[0].day,
    rows: addedUp(
      parts.flatMap(({ rows }) => rows),
      (row) => `${keyOf(row)} ${row.direction}`,
      addRows,
    ),
    marks: mergeMarks(parts.flatMap(({ marks }) => marks)),
    alarms: isAnalysed ? mergeAlarms(parts.flatMap(({ alarms }) => alarms ?? [])) : null,
    caveats: [...new Set(parts.flatMap(({ caveats }) => caveats))],
  };
}
