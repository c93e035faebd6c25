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

/** ISO 8601 in UTC, to the microsecond, which Date alone cannot hold. */
export function isoTime(seconds: number): string {
  const micros = Math.round(seconds * 1e6);
  const whole = Math.floor(micros / 1e6);
  return `${new Date(whole * 1000).toISOString().slice(0, -4)}${String(micros - whole * 1e6).padStart(6, '0')}Z`;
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
