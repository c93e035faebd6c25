import { sumOf } from '@shared/base/statistics';
import type { TimeRange } from '@shared/base/time';
import { formatCount } from '@shared/base/units';
import type { Day } from '@shared/case/network';
import type { WarehouseTable } from '../../../ingest/warehouse/open-table';
import { anyOf } from '../../../ingest/warehouse/sql';
import { alarmsInRows } from '../judge/day/alarms';
import type { KeptDay, NetworkRecord } from '../store/network-file';
import type { NetworkStore } from '../store/network-store';
import { dayAt, daysBetween, HEADING, rangeOfDay, type DaySummary } from '../summary/rows';
import { summariseDay } from '../summary/summarise';
import { inferHome } from './home';
import { warehouseSource } from './source';

export interface Adding {
  /** Only the days that touch it. */
  range?: TimeRange;
  /** Seconds since 1970. */
  now?: number;
  onDay?(day: Day, done: number): void;
}

interface Lacking {
  day: Day;
  rows: number;
  isWhole: boolean;
}

/** Every zone's midnight falls on one. */
const QUARTER_HOUR = 900;
const DAY_SECONDS = 86_400;
/** A flow is logged when it ends. So a day is whole once the table has rows from this much later. */
const LATE_SECONDS = 3600;

const isSettled = ({ isWhole, parts }: KeptDay): boolean =>
  isWhole || parts.some(({ source }) => source.kind === 'files');

function runsOf(ranges: TimeRange[]): TimeRange[] {
  const runs: TimeRange[] = [];
  for (const range of ranges) {
    const last = runs.at(-1);
    if (last?.end === range.start) last.end = range.end;
    else runs.push({ ...range });
  }
  return runs;
}

/** Oldest first. Today is left until it is over, unless there is nothing else to judge. */
async function lackingDays(
  { client, from, flow }: WarehouseTable,
  { settings: { timeZone, keepDays }, days: kept }: NetworkRecord,
  { range, now = Date.now() / 1000 }: Adding,
): Promise<Lacking[]> {
  const dayAround = (seconds: number): TimeRange => rangeOfDay(dayAt(seconds, timeZone), timeZone);
  const newestKept = kept.findLast(({ day }) => rangeOfDay(day, timeZone).start <= now)?.day;
  const horizon = newestKept ? rangeOfDay(newestKept, timeZone).start - keepDays * DAY_SECONDS : DAY_SECONDS;
  const start = dayAround(Math.max(range?.start ?? 0, horizon, DAY_SECONDS)).start;
  const end = dayAround(Math.min((range?.end ?? Infinity) - 1, now)).end;
  const settled = runsOf(kept.filter(isSettled).map(({ day }) => rangeOfDay(day, timeZone)));
  const quarters =
    await client.rows(`SELECT intDiv(${flow.stamp}, ${QUARTER_HOUR}) AS w_quarter, count() AS w_rows FROM ${from}
    WHERE ${flow.within({ start, end: Math.min(now, end + DAY_SECONDS) })} AND NOT ${anyOf(settled.map((run) => flow.within(run)))}
    GROUP BY w_quarter ORDER BY w_quarter DESC LIMIT ${((keepDays + 3) * DAY_SECONDS) / QUARTER_HOUR}`);

  const latest = Math.max(QUARTER_HOUR * Number(quarters[0]?.w_quarter ?? 0), settled.at(-1)?.end ?? 0);
  const found: Lacking[] = [];
  let present = { start: Infinity, end: Infinity };
  for (const quarter of quarters) {
    const time = QUARTER_HOUR * Number(quarter.w_quarter);
    if (time >= end) continue;
    if (time < present.start) {
      present = dayAround(time);
      found.unshift({ day: dayAt(time, timeZone), rows: 0, isWhole: latest >= present.end + LATE_SECONDS });
    }
    found[0].rows += Number(quarter.w_rows);
  }
  const today = dayAt(now, timeZone);
  const over = found.filter(({ day }) => day < today);
  const wanted = over.length > 0 || kept.some(({ day }) => day < today) ? over : found;
  const newest = [newestKept ?? '', wanted.at(-1)?.day ?? ''].sort()[1];
  return wanted.filter(({ day }) => daysBetween(day, newest) < keepDays);
}

function caveatsOf({ day, rows }: DaySummary, { isOneSided }: WarehouseTable): string[] {
  const others = sumOf(rows, ({ direction, flows }) => (direction === HEADING.external ? flows : 0));
  return [
    ...(isOneSided
      ? [
          'The warehouse holds a sample of the packets, or one direction only, so rare calls and failures may be missed.',
        ]
      : []),
    ...(others > sumOf(rows, ({ flows }) => flows) / 10
      ? [`${formatCount(others)} flows of ${day} have neither end in the home networks, and were not judged.`]
      : []),
  ];
}

/** Adds the table's days that the history lacks, oldest first and each in one step, so that a later run goes on. */
export async function addWarehouseDays(
  network: NetworkStore,
  table: WarehouseTable,
  adding: Adding = {},
): Promise<Day[]> {
  const record = await network.read();
  const { timeZone } = record.settings;
  const lacking = await lackingDays(table, record, adding);
  if (lacking.length === 0) return [];
  const busiest = lacking.reduce((most, other) => (other.rows >= most.rows ? other : most));
  const home =
    record.settings.home.length > 0
      ? record.settings.home
      : await inferHome(table, rangeOfDay(busiest.day, timeZone), busiest.rows);

  const summarise = (at: number): Promise<DaySummary> => {
    const { day } = lacking[at];
    adding.onDay?.(day, at / lacking.length);
    return summariseDay(day, warehouseSource(table, rangeOfDay(day, timeZone), home));
  };
  let summary: DaySummary | null = await summarise(0);
  for (let at = 0; summary; at++) {
    const caveats = [...summary.caveats, ...caveatsOf(summary, table)];
    // The server works on the next day while this one is written, and a fault there must not cut the writing short.
    const next = at + 1 < lacking.length ? summarise(at + 1) : null;
    next?.catch(() => {});
    await network.add(
      { ...summary, caveats },
      { source: { kind: 'warehouse' }, isWhole: lacking[at].isWhole, alarms: alarmsInRows(summary.rows) },
    );
    summary = await next;
  }
  return lacking.map(({ day }) => day);
}
