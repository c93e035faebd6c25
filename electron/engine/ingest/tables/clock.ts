import { sumOf } from '@shared/base/statistics';
import type { TimeRange } from '@shared/base/time';
import type { DateOrder } from '@shared/traffic/table-mapping';
import { selectRows } from '../../base/columns/rows';
import { pickFlows, type FlowTable } from '../../traffic/flow-table';
import { tally, type Traffic } from '../../traffic/traffic';
import { DAY, type TimeEvidence } from './cells/times';
import { formatNamed } from './formats/registry';
import type { Plan } from './planning/plan';
import { OUT_OF_RANGE } from './rows/read-rows';

const STEPS = [60, 1, 0.1, 0.01, 0.001, 1e-6];
/** Fewer times than this can all fall on a whole minute by chance. */
const ROWS_FOR_MINUTES = 4;
/** The years 1990 to 2099, as spreadsheets count days. */
const DAY_NUMBERS: TimeRange = { start: 32874, end: 73051 };

/** The coarsest step on which all of a file's times lie, in seconds. */
export function clockStep(parts: readonly FlowTable[]): number {
  let level = sumOf(parts, ({ count }) => count) < ROWS_FOR_MINUTES ? 1 : 0;
  for (const { start, count } of parts) {
    for (let row = 0; row < count && level < STEPS.length - 1;) {
      const step = STEPS[level];
      if (Math.abs(start[row] - Math.round(start[row] / step) * step) < 6e-7) row++;
      else level++;
    }
  }
  return STEPS[level];
}

/** The order that most of the telling dates have. */
export function shownOrder(evidence: TimeEvidence): DateOrder | undefined {
  const lead = evidence['day-first'] - evidence['month-first'];
  return lead === 0 ? undefined : lead > 0 ? 'day-first' : 'month-first';
}

/** Lays a file's times of day on consecutive days, from 1 January 1970, and then keeps those in range. */
export function carryOverMidnight(parts: readonly Traffic[], range?: TimeRange): void {
  let previous = NaN;
  let earliest = 0;
  for (const { start, count } of parts.map(({ flows }) => flows)) {
    for (let row = 0; row < count; row++) {
      previous = start[row] += DAY * (Math.round((previous - start[row]) / DAY) || 0);
      earliest = Math.min(earliest, previous);
    }
  }
  for (const part of parts) {
    const { start, count } = part.flows;
    for (let row = 0; row < count; row++) start[row] += DAY * Math.ceil(-earliest / DAY);
    if (!range) continue;
    const kept = selectRows(count, (row) => start[row] >= range.start && start[row] < range.end);
    if (kept.length < count) tally(part.health.skipped, OUT_OF_RANGE, count - kept.length);
    part.flows = pickFlows(part.flows, kept);
  }
}

export function clockWarnings(plan: Plan, evidence: TimeEvidence, parts: readonly FlowTable[]): string[] {
  const { dateless, halfClock, fullClock, zoneName } = evidence;
  const isDayNumber = (time: number): boolean => time > DAY_NUMBERS.start && time < DAY_NUMBERS.end;
  const dayNumbers =
    !halfClock &&
    !fullClock &&
    parts.some(({ count }) => count > 0) &&
    parts.every(({ start }) => start.every(isDayNumber));
  const doubts = [
    dayNumbers &&
      'its times were read as seconds, but look like the day numbers of a spreadsheet; if so, save them as dates',
    dateless && 'its times have no date, so they are shown from 1 January 1970',
    zoneName &&
      plan.timeZone === 'UTC' &&
      `its times are in "${zoneName}" but were read as UTC; set the time zone`,
    formatNamed(plan.format)?.twelveHourClock &&
      halfClock &&
      !fullClock &&
      'its hours run from 1 to 12 without AM or PM, so any afternoon times show as morning',
  ];
  return doubts.flatMap((doubt) => (doubt ? `${plan.file.name}: ${doubt}` : []));
}
