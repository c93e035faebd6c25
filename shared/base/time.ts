import { DateTime, IANAZone } from 'luxon';

/** All times are seconds since 1970 UTC. */
export interface TimeRange {
  start: number;
  end: number;
}

/** One value per equal slice of time. */
export interface TimeSeries {
  all: number[];
  flagged: number[];
}

const TIME_PATTERNS = {
  full: 'yyyy-MM-dd HH:mm:ss',
  precise: 'yyyy-MM-dd HH:mm:ss.SSS',
  minute: 'yyyy-MM-dd HH:mm',
  day: 'd LLL',
  clock: 'HH:mm:ss',
  shortClock: 'HH:mm',
  fineClock: 'HH:mm:ss.SSS',
} as const;

export function formatTime(
  seconds: number,
  zone: string,
  style: keyof typeof TIME_PATTERNS = 'full',
): string {
  return DateTime.fromSeconds(seconds, { zone, locale: 'en-US' }).toFormat(TIME_PATTERNS[style]);
}

/** "19 Apr 2024", from 2024-04-19. */
export const formatDay = (day: string): string =>
  DateTime.fromISO(day, { locale: 'en-US' }).toFormat('d LLL yyyy');

/** Exports write times in order, and Date is slow. */
let lastMinute = { minute: NaN, text: '' };

/** ISO 8601 in UTC, to the microsecond, which Date alone cannot hold. */
export function isoTime(seconds: number): string {
  const micros = Math.round(seconds * 1e6);
  const minute = Math.floor(micros / 60e6);
  if (minute !== lastMinute.minute)
    lastMinute = { minute, text: new Date(minute * 60_000).toISOString().slice(0, -7) };
  const digits = String(micros - minute * 60e6).padStart(8, '0');
  return `${lastMinute.text}${digits.slice(0, 2)}.${digits.slice(2)}Z`;
}

/** Seconds that the zone's clocks are ahead of UTC at a moment. */
export function zoneOffset(seconds: number, zone: string): number {
  return DateTime.fromSeconds(seconds, { zone }).offset * 60;
}

export function isTimeZone(zone: string): boolean {
  return zone === 'UTC' || IANAZone.isValidZone(zone);
}

/** The date of the end is left out if it is that of the start. */
export function describeRange({ start, end }: TimeRange, zone: string): string {
  const style = end - start < 10 ? 'precise' : 'full';
  const [from, to] = [formatTime(start, zone, style), formatTime(end, zone, style)];
  return `${from} to ${from.slice(0, 10) === to.slice(0, 10) ? to.slice(11) : to}`;
}
