import type { JsonObject } from './json';
import { zoneNamed } from './times';

export const SYSLOG_FIELDS = { time: 'syslog_time', prefix: 'syslog_prefix' };

/** The file's name as grep puts it, the length of a message over TCP, and the priority with the version. */
const LEAD = String.raw`(?:[\w./-]*[a-z][\w./-]*:(?=[A-Z<]|\d{4}-))?(?:(?:\d+ )?<\d+>(?:\d | )?)?\[? *`;
const CLOCK = String.raw`\d\d?:\d\d:\d\d(?:[.,]\d+)?(?: [AP]M\b)?(?:Z| ?[+-]\d\d(?::?\d\d)?\b)?`;
const WEEKDAY = String.raw`\p{L}{2,3},? `;
const MONTH = String.raw`\p{L}{3,5}\.?`;
const TIMES = [
  // journalctl always names the zone after a weekday and a full date.
  String.raw`${WEEKDAY}\d{4}-\d\d-\d\d ${CLOCK}(?: [A-Z]{3,5}\b)?`,
  String.raw`(?:\d{4}[-/:]\d\d[-/:]\d\d|\d\d?[-/.]\d\d?[-/.]\d{4})[T -]${CLOCK}`,
  String.raw`(?:${WEEKDAY})?(?:${MONTH} +\d\d?,?|\d\d? ${MONTH}) (?:\d{4} )?${CLOCK}(?:(?: [A-Z]{3,4})? (?:19|20)\d\d(?=[\]: ]))?`,
  String.raw`1\d{9}(?:\.\d+|\d{3}|\d{6})?(?= )`,
  // The kernel's seconds since it started.
  String.raw`(?<=\[ *)\d+\.\d+(?=\])`,
];
/** The pattern takes quadratic time on one long word. */
const LONGEST_HEADER = 200;
const HEADER = new RegExp(`^${LEAD}(${TIMES.join('|')})(?: ([A-Z]{3,4})[ :])?`, 'u');

/** The time in a header of syslog, old or new, or in that of journalctl or dmesg; else ''. */
export function syslogTime(line: string): string {
  const [, time = '', word] = HEADER.exec(line.slice(0, LONGEST_HEADER)) ?? [];
  // The word after the time is mostly the host's name.
  return word && zoneNamed(word) ? `${time} ${word}` : time;
}

/** What the header of a line adds to its record. */
export function syslogFields(line: string): JsonObject {
  const time = syslogTime(line);
  return time ? { [SYSLOG_FIELDS.time]: time } : {};
}
