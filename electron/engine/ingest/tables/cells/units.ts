import type { DurationUnit } from '@shared/traffic/table-mapping';
import { parseNumber } from './numbers';

export const SECONDS_IN: Record<DurationUnit, number> = {
  h: 3600,
  min: 60,
  s: 1,
  ms: 1e-3,
  us: 1e-6,
  ns: 1e-9,
};

const DURATION_WORDS: [DurationUnit, RegExp][] = [
  ['h', /^(h|hrs?|hours?)$/],
  ['min', /^(m|mins?|minutes?)$/],
  ['s', /^(s|se[ck]s?|seconds?)$/],
  ['ms', /^(ms|msecs?|millis(ec(ond)?s?)?)$/],
  ['us', /^([uμ]s|[uμ]secs?|micros(ec(ond)?s?)?)$/],
  ['ns', /^(ns|nsecs?|nanos(ec(ond)?s?)?)$/],
];
const CLOCK = /^(?:(\d+)(?: ?d[a-z]*,? ?|[.:]))?(\d+):(\d\d):(\d\d(?:[.,]\d+)?)$/;
const AMOUNT = /(\d[\d.,]*) ?([a-zμ]+)\.?[,: ]*/g;
const SIZE = /^(?:([kmgt])(i?)|(kilo|mega|giga))?(b|o|bytes?|octets?|bits?)?$/;

export function durationUnitNamed(word: string): DurationUnit | undefined {
  return DURATION_WORDS.find(([, pattern]) => pattern.test(word.toLowerCase()))?.[0];
}

/** Seconds of "0:01:30", "1 day, 0:01:30", "90s", "1 min 30 sec" or "PT1M30S", or NaN. */
export function parseDuration(cell: string, decimalComma: boolean): number {
  const text = cell.toLowerCase().replace(/^p(\d+d)?t?/, '$1');
  const [, days = 0, hours, minutes, seconds] = CLOCK.exec(text) ?? [];
  if (hours)
    return (
      86400 * Number(days) +
      3600 * Number(hours) +
      60 * Number(minutes) +
      parseNumber(seconds, seconds.includes(','))
    );
  if (text === '' || text.length > 60 || text.replace(AMOUNT, '') !== '') return NaN;
  return [...text.matchAll(AMOUNT)].reduce((sum, [, amount, word]) => {
    const unit = durationUnitNamed(word);
    return (
      sum +
      parseNumber(amount, decimalComma) * (unit ? SECONDS_IN[unit] : /^(d|days?)$/.test(word) ? 86400 : NaN)
    );
  }, 0);
}

/** How many bytes "KB", "MiB" or "kbit" is, or how many things "k" or "pkts"; else NaN. */
export function sizeOfUnit(word: string): number {
  const name = word.toLowerCase();
  if (/^(packets?|pkts?)$/.test(name)) return 1;
  const [whole, letter, binary, spelled, unit = ''] = SIZE.exec(name) ?? [];
  if (!whole) return NaN;
  const power = 1 + 'kmgt'.indexOf(letter ?? spelled?.[0] ?? '?');
  return (binary ? 1024 : 1000) ** power / (unit.startsWith('bit') ? 8 : 1);
}

/** A count with its unit, such as "34.6 KB" or nfdump's "1.2 M", or NaN. */
export function parseSize(text: string, decimalComma: boolean): number {
  // An exact count may have its rounded form beside it: "9000 (8.8 KB)".
  const exact = /^(\d+) \([\d.,]+ ?[a-z]+\)$/i.exec(text)?.[1];
  if (exact) return Number(exact);
  const [, amount, unit] = /^(\d[\d.,' ]*?) ?([a-z]{1,10})$/i.exec(text) ?? [];
  return unit ? Math.round(parseNumber(amount, decimalComma) * sizeOfUnit(unit)) : NaN;
}
