import { distance } from 'fastest-levenshtein';
import { DateTime } from 'luxon';
import { parseNetwork, type Network } from '../network/addresses';
import type { Field } from './fields';
import { FilterError, type Token } from './tokens';

/** The numbers from `low` to `high`, both included unless said otherwise. */
export interface Interval {
  low: number;
  high: number;
  withoutLow?: boolean;
  withoutHigh?: boolean;
}

/** A literal: the interval that `=` accepts, and the one that `<`, `>` and ranges compare with. */
interface Amount {
  whole: Interval;
  point: Interval;
}

const UNITS: Readonly<Record<string, Readonly<Record<string, number>>>> = {
  number: { k: 1e3, m: 1e6, g: 1e9 },
  bytes: {
    ...{ b: 1, k: 1e3, kb: 1e3, m: 1e6, mb: 1e6, g: 1e9, gb: 1e9, t: 1e12, tb: 1e12 },
    ...{ kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 },
  },
  seconds: { ms: 1e-3, s: 1, m: 60, min: 60, h: 3600, d: 86400 },
};
const EXAMPLES: Readonly<Record<string, string>> = {
  bytes: 'a size, such as 1500 or 10MB',
  seconds: 'a duration, such as 0.5, 200ms or 5min',
};
const NUMBER = /^(0x[\da-f]+|[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)\s*([a-z]*)$/;
const ISO_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?:(:\d\d)(\.\d+)?)?)?\s*(Z|UTC|[-+]\d\d(?::?\d\d)?)?$/i;
/** Times are shown to the microsecond, so what rounds to a literal equals it. */
const HALF_TICK = 0.5e-6;

/** For messages, which stay one short line whatever was typed. */
export function shown(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

/** The name that a mistyped one probably means. */
export function nearest(typed: string, names: readonly string[]): string | undefined {
  const lower = typed.toLowerCase();
  let [best, least]: [string | undefined, number] = [undefined, Math.min(4, 1.5 + lower.length / 4)];
  for (const name of names) {
    const edits = distance(lower, name.toLowerCase());
    if (name !== '' && edits < least) [best, least] = [name, edits];
  }
  return best;
}

export function readNetwork(token: Token): Network {
  const network = parseNetwork(token.text);
  if (network) return network;
  throw new FilterError(`${shown(token.text)} is not an address or a block such as 10.0.0.0/8.`, token);
}

function plainNumber(text: string, type: string): number {
  const [, digits, unit] = NUMBER.exec(text.trim().toLowerCase()) ?? [];
  if (!unit) return Number(digits);
  const factor = new Map(Object.entries(UNITS[type] ?? {})).get(unit) ?? NaN;
  // 1.1 × 1000 is not 1100 in binary.
  return Number((Number(digits) * factor).toPrecision(15));
}

function readNumber(token: Token, { name, type, choices = {}, max }: Field): number {
  const names = Object.keys(choices);
  const choice = names.find((known) => known.toLowerCase() === token.text.toLowerCase());
  if (choice !== undefined) return choices[choice];
  const takesNumbers = type !== 'choice' || max !== undefined;
  const value = takesNumbers ? plainNumber(token.text, type) : NaN;
  if (!Number.isFinite(value)) {
    const wanted = type === 'choice' ? `one of ${names.filter(Boolean).join(', ')}` : EXAMPLES[type];
    const message = `${name} takes ${wanted ?? 'a number'}, not ${shown(token.text)}.`;
    throw new FilterError(message, token, nearest(token.text, names));
  }
  if (max !== undefined && (value < 0 || value > max))
    throw new FilterError(`${name} lies between 0 and ${max}.`, token);
  return value;
}

function readTime(token: Token, zone: string): Amount {
  const between = (start: number, end: number): Interval => ({
    low: start - HALF_TICK,
    high: end - HALF_TICK,
    withoutHigh: true,
  });
  const lasting = (start: number, end: number): Amount => ({
    whole: between(start, end),
    point: between(start, start + 2 * HALF_TICK),
  });
  const epoch = plainNumber(token.text, 'time');
  if (Number.isFinite(epoch)) return lasting(epoch, epoch + 2 * HALF_TICK);

  const [, day, minute, second, fraction, offset = ''] = ISO_TIME.exec(token.text.trim()) ?? [];
  const iso = `${day}T${minute ?? '00:00'}${second ?? ''}${offset.replace(/utc/i, 'Z')}`;
  const time = DateTime.fromISO(iso, { zone, setZone: true });
  if (!time.isValid)
    throw new FilterError(`${shown(token.text)} is not a time such as "2024-03-04 10:30:00".`, token);
  const start = time.toSeconds() + Number(fraction ?? 0);
  if (fraction) return lasting(start, start + Math.max(2 * HALF_TICK, 10 ** (1 - fraction.length)));
  if (minute) return lasting(start, start + (second ? 1 : 60));
  // A date is its whole day, so "up to" it includes the day, and "after" it does not.
  const whole = between(start, time.plus({ days: 1 }).toSeconds());
  return { whole, point: whole };
}

export function readAmount(token: Token, field: Field, zone: string): Amount {
  if (field.type === 'time') return readTime(token, zone);
  const value = readNumber(token, field);
  const point = { low: value, high: value };
  return { whole: point, point };
}

/** DuckDB matches with RE2, in linear time, and so without look-around and back-references. */
export function readPattern(token: Token): string {
  const unescaped = token.text.replace(/\\[^1-9]/g, '');
  if (/\(\?<?[=!]|\\[1-9]/.test(unescaped))
    throw new FilterError('Regular expressions here have no look-around or back-references.', token);
  try {
    new RegExp(token.text.replace(/\(\?[-imsU]+\)/g, '').replace(/\(\?(?:[-imsU]+:|P<\w+>)/g, '('));
  } catch (error) {
    const cause = String(error).split(': ').at(-1)?.toLowerCase();
    throw new FilterError(`This is not a regular expression: ${cause}.`, token);
  }
  // Nobody looks for a backspace: that was "\b", the edge of a word.
  return token.text.replaceAll('\b', '\\b');
}

/** "*.Example.com." is example.com. */
export function bareDomain(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/^\*?\.|\.$/g, '');
}
