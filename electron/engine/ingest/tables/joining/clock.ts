import { DateTime } from 'luxon';
import { sumOf } from '@shared/base/statistics';
import type { TimeRange } from '@shared/base/time';
import { selectRows } from '../../../base/columns/rows';
import { pickFlows, type FlowTable } from '../../../traffic/flow-table';
import { tally, type Traffic } from '../../../traffic/traffic';
import { DAY, type TimeEvidence } from '../cells/times';
import { formatNamed } from '../formats/registry';
import { isDayNumber } from '../planning/doubts';
import { OUT_OF_RANGE } from '../reading/read-rows';
import type { Plan } from '../rows/plan';

const STEPS = [60, 1, 0.1, 0.01, 0.001, 1e-6];
/** Fewer times than this can all fall on a whole minute by chance. */
const ROWS_FOR_MINUTES = 4;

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

/** Lays a file's times of day on consecutive days, from 1 January 1970. */
export function carryOverMidnight(parts: readonly FlowTable[]): void {
  let previous = NaN;
  let earliest = 0;
  for (const { start, count } of parts) {
    for (let row = 0; row < count; row++) {
      previous = start[row] += DAY * (Math.round((previous - start[row]) / DAY) || 0);
      earliest = Math.min(earliest, previous);
    }
  }
  for (const { start, count } of parts)
    for (let row = 0; row < count; row++) start[row] += DAY * Math.ceil(-earliest / DAY);
}

/** Dates without a year were all read in that of the first row. A leap of over half a year is a new one. */
export function carryOverNewYear(parts: readonly FlowTable[]): void {
  let [previous, years, day, shift] = [NaN, 0, NaN, 0];
  for (const { start, count } of parts) {
    for (let row = 0; row < count; row++) {
      years += Math.round((previous - start[row]) / (365 * DAY)) || 0;
      previous = start[row];
      if (Math.floor(previous / DAY) !== day) {
        day = Math.floor(previous / DAY);
        shift =
          DateTime.fromSeconds(day * DAY, { zone: 'utc' })
            .plus({ years })
            .toSeconds() -
          day * DAY;
      }
      start[row] += shift;
    }
  }
}

export function keepInRange(part: Traffic, range: TimeRange): void {
  const { start, count } = part.flows;
  const kept = selectRows(count, (row) => start[row] >= range.start && start[row] < range.end);
  if (kept.length < count) tally(part.health.skipped, OUT_OF_RANGE, count - kept.length);
  part.flows = pickFlows(part.flows, kept);
}

export function clockWarnings(plan: Plan, evidence: TimeEvidence, parts: readonly FlowTable[]): string[] {
  const { dateless, halfClock, fullClock, clockless, zoneName } = evidence;
  const areCounts =
    !halfClock &&
    !fullClock &&
    !clockless &&
    plan.columns.start.length > 0 &&
    parts.some(({ count }) => count > 0);
  const all = (test: (time: number) => boolean): boolean =>
    areCounts && parts.every(({ start }) => start.every(test));
  const doubts = [
    plan.format &&
      all(isDayNumber) &&
      'its times were read as seconds, but look like the day numbers of a spreadsheet; if so, save them as dates',
    (!plan.format || typeof plan.dialect.separator !== 'number') &&
      all((time) => time < 365 * DAY) &&
      'its times count from no date, so they are shown from 1 January 1970',
    clockless &&
      !halfClock &&
      !fullClock &&
      'its dates have no time of day, so each row is shown at midnight',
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
