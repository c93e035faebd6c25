import { describeRange, isoTime, type TimeRange } from '@shared/base/time';
import { addClause, removeClauses, useSelection, type Clause } from './selection';

export const TIME_ORIGIN = 'timeline';

export function rangeFilter({ start, end }: TimeRange): string {
  return `time >= "${isoTime(start)}" and time <= "${isoTime(end)}"`;
}

export function brushTime(range: TimeRange | null, zone: string): void {
  if (!range) return removeClauses(({ origin }) => origin === TIME_ORIGIN);
  const [from, to] = describeRange(range, zone).slice(11).split(' to ');
  addClause({ origin: TIME_ORIGIN, text: rangeFilter(range), label: `${from} – ${to}` });
}

function rangeOf({ text }: Clause): TimeRange | null {
  const [start, end] = [...text.matchAll(/"([^"]+)"/g)].map(([, time]) => Date.parse(time) / 1000);
  return end >= start ? { start, end } : null;
}

/** The chip is the only record of the brush, so back and forward move it too. */
export function useBrushedTime(): TimeRange | null {
  const clause = useSelection(({ clauses }) => clauses.find(({ origin }) => origin === TIME_ORIGIN));
  return clause ? rangeOf(clause) : null;
}
