import { DateTime, Info } from 'luxon';
import { DATE_ORDERS, type DateOrder } from '@shared/traffic/table-mapping';

/** The start of a day in seconds, for each order in which its text is a date. */
export type Readings = Partial<Record<DateOrder, number>>;

/** Luxon's notation, with a space for whatever sets the parts apart. These can be read in one way only. */
const PLAIN_FORMS = [
  'yyyy M d',
  'yyyyMMdd',
  'MMM d yyyy',
  'd MMM yyyy',
  'yyyy MMM d',
  'MMM d yy',
  'd MMM yy',
];
const ORDERED_FORMS: Record<DateOrder, string> = {
  'day-first': 'd M yyyy',
  'month-first': 'M d yyyy',
  'year-first': 'yyyy M d',
};
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]* /;
const MONTH =
  /\b(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b/;

const LANGUAGES = ['de', 'fr', 'es', 'pt', 'it', 'nl'];
let foreignMonths: Map<string, string> | undefined;

/** No two of these languages use one word for different months. */
function listForeignMonths(): Map<string, string> {
  const english = Info.months('short', { locale: 'en-US' });
  return new Map(
    LANGUAGES.flatMap((locale) =>
      (['short', 'long'] as const).flatMap((length) =>
        Info.months(length, { locale }).map((name, month): [string, string] => [
          name.toLowerCase().replace('.', ''),
          english[month].toLowerCase(),
        ]),
      ),
    ),
  );
}

function englishMonth(word: string): string {
  if (MONTH.test(word) || WEEKDAY.test(`${word} `)) return word;
  return (foreignMonths ??= listForeignMonths()).get(word) ?? word;
}

function partsOf(text: string): string[] {
  return text
    .toLowerCase()
    .replace(/ de /g, ' ')
    .replace(/[a-zà-ü]{3,}/g, englishMonth)
    .replace(/(?<=\d)(st|nd|rd|th)\b/, '')
    .replace(/[\s,./年月日-]+|(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)/g, ' ')
    .trim()
    .replace(WEEKDAY, '')
    .replace(MONTH, (name) => name.slice(0, 3))
    .split(/ +/);
}

function dayOf(parts: string[], form: string): number | undefined {
  const seconds = DateTime.fromFormat(parts.join(' '), form, { zone: 'utc', locale: 'en-US' }).toSeconds();
  return seconds >= 0 ? seconds : undefined;
}

const inFull = (year: string): string =>
  year.length === 2 ? (Number(year) < 70 ? '20' : '19') + year : year;

/** Day and month alone, as syslog writes them. */
export function lacksYear(text: string): boolean {
  const parts = partsOf(text);
  return parts.length === 2 && parts.every((part) => MONTH.test(part) || /^\d\d?$/.test(part));
}

/** `year` is for a date that has none. */
export function readDate(text: string, year: number): Readings {
  const parts = [...partsOf(text), ...(lacksYear(text) ? [String(year)] : [])];
  const isNumeric = parts.length === 3 && parts.every((part) => /^\d+$/.test(part));
  if (!isNumeric || parts[0].length === 4) {
    const day = PLAIN_FORMS.reduce<number | undefined>(
      (found, form) => found ?? dayOf(parts, form),
      undefined,
    );
    return day === undefined ? {} : Object.fromEntries(DATE_ORDERS.map((order) => [order, day]));
  }
  const [first, second, third] = parts;
  const readings: Readings = {};
  for (const order of DATE_ORDERS) {
    // A year that stands first has padded numbers after it.
    if (order === 'year-first' && parts.some(({ length }) => length !== 2)) continue;
    const full = order === 'year-first' ? [inFull(first), second, third] : [first, second, inFull(third)];
    // No country writes points with the month first.
    const day = dayOf(
      full,
      ORDERED_FORMS[order === 'month-first' && text.includes('.') ? 'day-first' : order],
    );
    if (day !== undefined) readings[order] = day;
  }
  return readings;
}

export function isOrdered(readings: Readings): boolean {
  return DATE_ORDERS.some((order) => readings[order] !== readings['day-first']);
}

const YEAR = 365 * 86400;

/** The orders in which a column's dates make sense, one for each different result. */
export function possibleOrders(dates: Record<string, Readings>): DateOrder[] {
  const all = Object.values(dates);
  const days = (order: DateOrder): number[] => all.flatMap((readings) => readings[order] ?? []);
  const most = Math.max(...DATE_ORDERS.map((order) => days(order).length));
  const span = (order: DateOrder): number => Math.max(...days(order)) - Math.min(...days(order));
  let orders = DATE_ORDERS.filter((order) => days(order).length === most);
  // Taken for the year, a day that changes puts years between neighbouring rows.
  const shortest = Math.min(...orders.map(span));
  const yearFirst = orders.includes('year-first');
  if (yearFirst) orders = orders.filter((order) => span(order) < shortest + 0.9 * YEAR);
  const past = orders.filter((order) => Math.max(...days(order)) < Date.now() / 1000 + YEAR);
  if (yearFirst && past.length > 0) orders = past;
  if (orders.includes('day-first') && Object.keys(dates).every((text) => text.includes('.')))
    return ['day-first'];
  return orders.filter(
    (order, at) => !orders.slice(0, at).some((other) => days(other).join() === days(order).join()),
  );
}
