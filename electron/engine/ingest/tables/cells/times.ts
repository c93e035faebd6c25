import { zoneOffset } from '@shared/base/time';
import type { DateOrder } from '@shared/traffic/table-mapping';
import type { Cells } from './cells';
import { numberIn, parseNumber, plainNumber } from './numbers';

export const DAY = 86400;
/** Times are unsigned 32-bit seconds, as in pcap. */
const LATEST = 2 ** 32;
/** Zones change their offset only on a quarter of an hour. */
const OFFSET_STEP = 900;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

const DATE = String.raw`(?:[a-z]{3,9},? )??(\d{1,4}|[a-z]{3,9})([-/. ]) ?(\d{1,2}|[a-z]{3,9})[-/., ]{1,2}(\d{1,4})(?!\d)`;
const CLOCK = String.raw`(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?(?: ?([ap])\.?m\b\.?)?`;
const ZONE = String.raw`(?:z|utc|gmt)?([+-])(\d\d?):?(\d\d)?|(z|utc|gmt)|([a-z][a-z. ]{2,40})`;
const MOMENT = new RegExp(`^(?:${DATE})?(?:[ t,:_-]{0,3}${CLOCK}(?: ?(?:${ZONE}))?)?$`, 'i');

/** What a column of times showed, of the things that no single cell can settle. */
export interface TimeEvidence {
  /** Dates that can be read in only that order. */
  'day-first': number;
  'month-first': number;
  /** The first date that can be read in both. */
  ambiguous: string;
  dateless: boolean;
  /** An hour that a 12-hour clock without AM and PM can show, and one that it cannot. */
  halfClock: boolean;
  fullClock: boolean;
  /** A zone such as "CST", which does not say its offset. */
  zoneName: string;
}

export function noEvidence(): TimeEvidence {
  return {
    'day-first': 0,
    'month-first': 0,
    ambiguous: '',
    dateless: false,
    halfClock: false,
    fullClock: false,
    zoneName: '',
  };
}

export function addEvidence(sum: TimeEvidence, more: TimeEvidence): TimeEvidence {
  return {
    'day-first': sum['day-first'] + more['day-first'],
    'month-first': sum['month-first'] + more['month-first'],
    ambiguous: sum.ambiguous || more.ambiguous,
    dateless: sum.dateless || more.dateless,
    halfClock: sum.halfClock || more.halfClock,
    fullClock: sum.fullClock || more.fullClock,
    zoneName: sum.zoneName || more.zoneName,
  };
}

/** Seconds from a count of seconds, milli-, micro- or nanoseconds since 1970, told apart by size. */
function epochSeconds(count: number): number {
  const seconds = count / (count < 1e11 ? 1 : count < 1e14 ? 1e3 : count < 1e17 ? 1e6 : 1e9);
  return seconds >= 0 && seconds < LATEST ? seconds : NaN;
}

/** Reads times to the microsecond, which date libraries cannot hold. NaN is not a time. */
export class TimeReader {
  readonly evidence = noEvidence();
  private readonly offsets = new Map<number, number>();
  /** Neighbouring rows mostly differ in their seconds alone, so the rest of the latest cell is kept. */
  private latest = { text: '', secondsAt: 0, secondsEnd: 0, minute: 0 };
  private latestOrder: DateOrder | undefined;

  constructor(
    private readonly zone: string,
    private readonly order: DateOrder,
    private readonly decimalComma: boolean,
  ) {}

  read(cells: Cells, column: number): number {
    const { bytes } = cells;
    const start = cells.starts[column];
    const end = cells.ends[column];
    if (this.inLatestMinute(bytes, start, end)) {
      const seconds = plainNumber(bytes, start + this.latest.secondsAt, start + this.latest.secondsEnd);
      if (seconds < 61) {
        if (this.latestOrder) this.evidence[this.latestOrder]++;
        return this.latest.minute + seconds;
      }
    }
    if (Number.isNaN(plainNumber(bytes, start, end))) return this.parse(cells.word(column));
    return epochSeconds(numberIn(cells, column, this.decimalComma));
  }

  parse(text: string): number {
    const match = MOMENT.exec(text);
    if (!match || (!match[1] && !match[5])) return epochSeconds(parseNumber(text, this.decimalComma));
    const [, first, mark, second, third, hours = '0', minutes = '0', seconds, half] = match;
    const [sign, zoneHours, zoneMinutes = '0', utc, zoneName] = match.slice(9);
    this.latest.text = '';
    this.latestOrder = undefined;
    const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
    const within = Number(seconds?.replace(',', '.') ?? 0);
    if (hour > 23 || Number(minutes) > 59 || within >= 61) return NaN;
    const wall = (first ? this.midnight(first, mark, second, third) : 0) + 3600 * hour + 60 * Number(minutes);
    if (!(wall >= 0 && wall < LATEST)) return NaN;

    const { evidence } = this;
    evidence.dateless ||= !first;
    evidence[half || hour === 0 || hour > 12 ? 'fullClock' : 'halfClock'] = true;
    evidence.zoneName ||= zoneName ?? '';
    const stated = sign ? Number(`${sign}1`) * (3600 * Number(zoneHours) + 60 * Number(zoneMinutes)) : 0;
    const minute = wall - (sign || utc ? stated : this.offsetAt(wall));
    if (seconds) {
      const secondsAt = text.lastIndexOf(`${hours}:${minutes}:${seconds}`) + hours.length + 4;
      this.latest = { text, secondsAt, secondsEnd: secondsAt + seconds.length, minute };
    }
    return minute + within;
  }

  private inLatestMinute(bytes: Uint8Array, start: number, end: number): boolean {
    const { text, secondsAt, secondsEnd } = this.latest;
    if (end - start !== text.length) return false;
    for (let at = secondsAt - 1; at >= 0; at--) if (bytes[start + at] !== text.charCodeAt(at)) return false;
    for (let at = secondsEnd; at < text.length; at++)
      if (bytes[start + at] !== text.charCodeAt(at)) return false;
    return true;
  }

  private midnight(first: string, mark: string, second: string, third: string): number {
    const monthOf = (text: string): number =>
      Number(text) || MONTHS.indexOf(text.slice(0, 3).toLowerCase()) + 1;
    if (/^\d{4}$/.test(first)) return dayStart(Number(first), monthOf(second), Number(third));
    const year = Number(third) + (third.length !== 2 ? 0 : Number(third) < 70 ? 2000 : 1900);
    const days = {
      'day-first': dayStart(year, monthOf(second), Number(first)),
      'month-first': dayStart(year, monthOf(first), Number(second)),
    };
    // A month's name settles the order, and no country writes points with the month first.
    if (Number.isNaN(Number(first))) return days['month-first'];
    if (Number.isNaN(Number(second)) || mark === '.') return days['day-first'];
    const possible = (['day-first', 'month-first'] as const).filter((order) => !Number.isNaN(days[order]));
    if (possible.length === 1) this.evidence[(this.latestOrder = possible[0])]++;
    else if (possible.length === 2 && days['day-first'] !== days['month-first'])
      this.evidence.ambiguous ||= [first, second, third].join(mark);
    return days[this.order];
  }

  private offsetAt(wall: number): number {
    if (this.zone === 'UTC') return 0;
    const step = wall - (wall % OFFSET_STEP);
    let offset = this.offsets.get(step);
    if (offset === undefined) {
      offset = zoneOffset(step - zoneOffset(step, this.zone), this.zone);
      this.offsets.set(step, offset);
    }
    return offset;
  }
}

function dayStart(year: number, month: number, day: number): number {
  if (year < 1970 || month < 1 || month > 12 || day < 1) return NaN;
  const millis = Date.UTC(year, month - 1, day);
  return day <= 28 || millis < Date.UTC(year, month, 1) ? millis / 1000 : NaN;
}
