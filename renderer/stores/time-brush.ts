import { describeRange, isoTime, type TimeRange } from '@shared/base/time';
import { addClause, removeClauses, useSelection, type Clause } from './selection';

export const TIME_ORIGIN = 'timeline';

export function rangeFilter({ start, end }: TimeRange): string {
  return `time >= "${isoTime(start)}" and time <= "${isoTime(end)}"`;
}

export function brushTime(range: TimeRange | null): void {
  if (range) addClause({ origin: TIME_ORIGIN, text: rangeFilter(range) });
  else removeClauses(({ origin }) => origin === TIME_ORIGIN);
}

function rangeOf({ text }: Clause): TimeRange | null {
  const [, ...times] = /^time >= "([^"]+Z)" and time <= "([^"]+Z)"$/.exec(text) ?? [];
  const [start, end] = times.map((time) => Date.parse(time) / 1000);
  return end >= start ? { start, end } : null;
}

/** What a chip made by `rangeFilter` says. It is worded when shown, so that it follows the time zone. */
export function timeLabel(clause: Clause, zone: string): string | undefined {
  const range = rangeOf(clause);
  return range ? describeRange(range, zone) : undefined;
}

/** The chip is the only record of the brush, so back and forward move it too. */
export function useBrushedTime(): TimeRange | null {
  const clause = useSelection(({ clauses }) => clauses.find(({ origin }) => origin === TIME_ORIGIN));
  return clause ? rangeOf(clause) : null;
}
