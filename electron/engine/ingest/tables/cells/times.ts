import { IANAZone } from 'luxon';
import { zoneOffset } from '@shared/base/time';
import type { DateOrder } from '@shared/traffic/table-mapping';
import type { Cells } from './cells';
import { isOrdered, lacksYear, readDate, type Readings } from './dates';
import { numberIn, parseNumber, plainNumber } from './numbers';
import { remembered } from './remembered';

export const DAY = 86400;
/** Times are unsigned 32-bit seconds, as in pcap. */
const LATEST = 2 ** 32;
/** Zones change their offset only on a quarter of an hour. */
const OFFSET_STEP = 900;
const LONGEST_TEXT = 100;
const MINUTES_KEPT = 12;
const DATES_KEPT = 2000;
/** Stands in until the user names the year. It has a 29 February. */
const ANY_YEAR = 2000;
/** Seconds from the starts of other calendars to 1970. */
const SINCE = { year1: 62135596800, year1601: 11644473600, spreadsheet: 25569 * DAY };

// A cell is cut into its date, clock and zone, and each of them must then be read whole.
const HALF = String.raw`(?: ?(?<half>[ap])\.?m\b\.?)?`;
const CLOCK = String.raw`(?<hours>\d\d?):(?<minutes>\d\d)(?::(?<seconds>\d\d(?:[.,:]\d+)?))?${HALF}`;
const DATE = String.raw`(?<date>[^:]*?[^\s,:@_-])(?:,? at |t(?=\d)|[\s,:@_-]+)`;
const ZONE = String.raw`(?: ?(?<zone>[a-z+(-].*?))??`;
const FORMS = [
  String.raw`(?:${DATE})?${CLOCK}${ZONE}(?: (?<year>\d{4}))?`,
  String.raw`${CLOCK}(?: (?<zone>[a-z]+))?,? (?<date>[^:]+)`,
  String.raw`(?<date>\d{8})[t_ -]?(?<hours>\d\d)(?<minutes>\d\d)?(?<seconds>\d\d(?:[.,]?\d+)?)?${ZONE}`,
  String.raw`(?<date>[\d./-]{8,10})[t_ -](?<hours>\d\d?)[.h-](?<minutes>\d\d)(?:[.-](?<seconds>\d\d(?:[.,]\d+)?))?${HALF}${ZONE}`,
  String.raw`(?<date>[^:]+)`,
].map((form) => new RegExp(`^${form}$`, 'id'));
/** Colons in the date, as Sophos writes it, and the clocks of China and Japan. */
const RESPELLINGS: [RegExp, string][] = [
  [/^(\d{4}):(\d\d):(\d\d)(?=[ -])/, '$1-$2-$3'],
  [/(\d\d?)[時时](\d\d)分(\d\d)秒$/, ' $1:$2:$3'],
  [/(?:上午|午前) ?([\d:]+)$/, ' $1 am'],
  [/(?:下午|午後) ?([\d:]+)$/, ' $1 pm'],
];
/** Windows Management Instrumentation gives the offset in minutes. */
const WMI_OFFSET = /(?<=^\d{14}\.\d{6}[+-])\d{3}$/;
const offsetOfMinutes = (minutes: string): string =>
  `${Math.floor(Number(minutes) / 60)}:${String(Number(minutes) % 60).padStart(2, '0')}`;
const OFFSET = /^(?:z|utc|gmt)? ?([+-])(\d\d?):?(\d\d)?(?: ?[a-z([].*)?$/i;
/** Hours ahead of UTC. Abbreviations that stand for several zones, such as CST, IST and BST, are left out. */
const ABBREVIATIONS = new Map(
  Object.entries({
    z: 0,
    utc: 0,
    gmt: 0,
    wet: 0,
    west: 1,
    cet: 1,
    cest: 2,
    eet: 2,
    eest: 3,
    msk: 3,
    jst: 9,
    kst: 9,
    aest: 10,
    aedt: 11,
    est: -5,
    edt: -4,
    mdt: -6,
    pdt: -7,
  }),
);

/** The name under which Luxon knows the zone that a text names, or ''. */
export function zoneNamed(text: string): string {
  const name = text.replace(/^\((.*)\)$|\[.*\]$/, '$1');
  const [, sign, hours, minutes = '00'] = OFFSET.exec(name) ?? [];
  if (sign) return Number(hours) < 24 ? `UTC${sign}${Number(hours)}:${minutes}` : '';
  const ahead = ABBREVIATIONS.get(name.toLowerCase());
  if (ahead !== undefined) return ahead === 0 ? 'UTC' : `UTC${ahead > 0 ? '+' : ''}${ahead}`;
  return name.includes('/') && IANAZone.isValidZone(name) ? name : '';
}

/** What a column of times showed, of the things that no single cell can settle. */
export interface TimeEvidence {
  /** The dates whose day depends on the order of their parts. */
  dates: Record<string, Readings>;
  /** The first date without a year. */
  yearless: string;
  dateless: boolean;
  /** An hour that a 12-hour clock without AM and PM can show, and one that it cannot. */
  halfClock: boolean;
  fullClock: boolean;
  /** A date had no time of day. */
  clockless: boolean;
  /** A zone such as "CST", which does not say its offset. */
  zoneName: string;
}

export function noEvidence(): TimeEvidence {
  return {
    dates: {},
    yearless: '',
    dateless: false,
    halfClock: false,
    fullClock: false,
    clockless: false,
    zoneName: '',
  };
}

export function addEvidence(sum: TimeEvidence, more: TimeEvidence): TimeEvidence {
  return {
    dates: Object.fromEntries(Object.entries({ ...sum.dates, ...more.dates }).slice(0, DATES_KEPT)),
    yearless: sum.yearless || more.yearless,
    dateless: sum.dateless || more.dateless,
    halfClock: sum.halfClock || more.halfClock,
    fullClock: sum.fullClock || more.fullClock,
    clockless: sum.clockless || more.clockless,
    zoneName: sum.zoneName || more.zoneName,
  };
}

/** Seconds since 1970, from a count whose unit and start its size tells. */
export function epochSeconds(count: number): number {
  let seconds = count / (count < 1e11 ? 1 : count < 1e14 ? 1e3 : count < 1e17 ? 1e6 : 1e9);
  // Chromium's microseconds, Windows' file times and .NET's ticks. As Unix times they would lie past 2300 or before 1991.
  if (count > 1.2e16 && count < 1.6e16) seconds = count / 1e6 - SINCE.year1601;
  else if (count > 1.2e17 && count < 1.6e17) seconds = count / 1e7 - SINCE.year1601;
  else if (count > 6.27e17 && count < 6.62e17) seconds = count / 1e7 - SINCE.year1;
  return seconds >= 0 && seconds < LATEST ? seconds : NaN;
}

export interface TimeSettings {
  timeZone: string;
  dateOrder?: DateOrder;
  year?: number;
  decimalComma?: boolean;
  /** What a bare number is: a count since 1970, the digits of a date and time, or the days of a spreadsheet. */
  timeNumbers?: 'count' | 'digits' | 'days';
}

/** A cell that was read, where its seconds stand, and the time without them. */
interface Minute {
  text: Buffer;
  secondsAt: number;
  secondsEnd: number;
  time: number;
}

function isInMinute(
  { text, secondsAt, secondsEnd }: Minute,
  bytes: Uint8Array,
  start: number,
  end: number,
): boolean {
  if (end - start !== text.length) return false;
  for (let at = secondsAt - 1; at >= 0; at--) if (bytes[start + at] !== text[at]) return false;
  for (let at = secondsEnd; at < text.length; at++) if (bytes[start + at] !== text[at]) return false;
  return true;
}

/** Reads times to the microsecond. The date library cannot hold that, so it reads the days and zones. NaN is not a time. */
export class TimeReader {
  readonly evidence = noEvidence();
  private readonly offsets = new Map<string, number>();
  private readonly zoneOf = remembered(zoneNamed);
  private readonly dayOf = remembered((text) => this.readDay(text));
  private dates = 0;
  /** Neighbouring rows mostly differ in their seconds alone, so the latest few minutes are kept. */
  private readonly minutes: Minute[] = [];

  constructor(private readonly settings: TimeSettings) {}

  read(cells: Cells, column: number): number {
    const { bytes } = cells;
    const start = cells.starts[column];
    const end = cells.ends[column];
    const { minutes } = this;
    for (let at = 0; at < minutes.length; at++) {
      const minute = minutes[at];
      if (!isInMinute(minute, bytes, start, end)) continue;
      minutes[at] = minutes[at >> 1];
      minutes[at >> 1] = minute;
      const seconds = plainNumber(bytes, start + minute.secondsAt, start + minute.secondsEnd);
      if (seconds < 61) return minute.time + seconds;
      break;
    }
    if (this.settings.timeNumbers === 'digits' || Number.isNaN(plainNumber(bytes, start, end)))
      return this.parse(cells.text(column));
    return this.counted(numberIn(cells, column, this.settings.decimalComma ?? false));
  }

  parse(cell: string): number {
    if (cell.length > LONGEST_TEXT) return NaN;
    const text = cell.normalize('NFKC').trim();
    const isDigits = this.settings.timeNumbers === 'digits';
    if (!isDigits && !text.includes(':')) {
      const count = parseNumber(
        text.replace(/^\/Date\((\d+)\)\/$/, '$1'),
        this.settings.decimalComma ?? false,
      );
      if (!Number.isNaN(count)) return this.counted(count);
    }
    const usual = RESPELLINGS.reduce((so, [from, to]) => so.replace(from, to), text).replace(
      WMI_OFFSET,
      offsetOfMinutes,
    );
    for (const form of FORMS) {
      const match = form.exec(usual);
      const time = match ? this.timeOf(match, usual === text ? text : '') : NaN;
      if (!Number.isNaN(time)) return time;
    }
    return NaN;
  }

  private counted(count: number): number {
    if (this.settings.timeNumbers !== 'days') return epochSeconds(count);
    // Spreadsheets keep about a thousandth of a second.
    const wall = Math.round((count * DAY - SINCE.spreadsheet) * 1e3) / 1e3;
    return wall >= 0 && wall < LATEST ? wall - this.offsetAt(wall, this.settings.timeZone) : NaN;
  }

  /** `text` is the cell, if the match is of its very bytes. */
  private timeOf({ groups = {}, indices }: RegExpExecArray, text: string): number {
    const {
      date,
      year,
      hours = '0',
      minutes = '0',
      seconds = '0',
      half,
      zone = '',
    } = groups as Partial<typeof groups>;
    const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
    const within = Number(seconds.replace(/^(\d\d)[.,:]?/, '$1.'));
    if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || within >= 61 || (year && !date))
      return NaN;
    const stated = zone && this.zoneOf(zone);
    if (zone && !stated && !/^[a-z][a-z. ]{2,40}$/i.test(zone)) return NaN;
    const day = date ? this.dayOf(year ? `${date} ${year}` : date) : 0;
    const wall = day + 3600 * hour + 60 * Number(minutes);
    if (!(wall < LATEST)) return NaN;

    const { evidence } = this;
    evidence.dateless ||= !date;
    if (!groups.hours) evidence.clockless = true;
    else evidence[half || hour === 0 || hour > 12 ? 'fullClock' : 'halfClock'] = true;
    if (!stated) evidence.zoneName ||= zone;
    const minute = wall - this.offsetAt(wall, stated || this.settings.timeZone);
    const [secondsAt, secondsEnd] = indices?.groups?.seconds ?? [0, 0];
    if (secondsAt > 0 && text && Buffer.byteLength(text) === text.length && /^\d\d(\.|$)/.test(seconds)) {
      this.minutes.unshift({ text: Buffer.from(text), secondsAt, secondsEnd, time: minute });
      this.minutes.length = Math.min(this.minutes.length, MINUTES_KEPT);
    }
    return minute + within;
  }

  private readDay(text: string): number {
    const { year, dateOrder = 'day-first' } = this.settings;
    const readings = readDate(text, year ?? ANY_YEAR);
    if (Object.keys(readings).length === 0) return NaN;
    if (lacksYear(text)) this.evidence.yearless ||= text;
    if (isOrdered(readings) && this.dates++ < DATES_KEPT) this.evidence.dates[text] = readings;
    return readings[dateOrder] ?? NaN;
  }

  private offsetAt(wall: number, zone: string): number {
    if (zone === 'UTC') return 0;
    const step = wall - (wall % OFFSET_STEP);
    const key = `${zone} ${step}`;
    let offset = this.offsets.get(key);
    if (offset === undefined)
      this.offsets.set(key, (offset = zoneOffset(step - zoneOffset(step, zone), zone)));
    return offset;
  }
}
