import { UserError } from '@shared/base/errors';
import { shown } from '@shared/filter/values';
import { COMPARISONS, numberOf, type AmountReader, type NumberTest } from './numbers';
import { listOf, Unsupported } from './options';
import { valueOf, type Dialect, type Place, type Probe } from './signature';

const BASES = { hex: 16, dec: 10, oct: 8 };
const READING_WORDS = ['relative', 'big', 'little', 'string', 'bitmask', ...Object.keys(BASES)];
const MOST_DIGITS = 20;
const OPERATORS = new Map<string, (value: number, wanted: number) => boolean>([
  ...COMPARISONS,
  ['&', (value, wanted) => (BigInt(value) & BigInt(wanted)) !== 0n],
  ['^', (value, wanted) => value !== wanted],
]);

/** The words after an option's fixed arguments, each with its value or the empty text. */
function wordsOf(name: string, list: string[], known: string[]): Map<string, string> {
  const words = new Map<string, string>();
  for (const entry of list) {
    const [word, value = ''] = entry.split(/\s+/);
    if (!known.includes(word)) throw new Unsupported([`${name} with ${word}`]);
    words.set(word, value);
  }
  return words;
}

/** Gives the number at `at` and where it ends, or undefined if the buffer has none there. */
type NumberReader = (text: string, at: number) => { value: number; end: number } | undefined;

function numberReader(name: string, bytes: string, words: Map<string, string>): NumberReader {
  const count = numberOf(bytes, `${name}'s length`);
  const isText = words.has('string');
  if (count < 0 || count > (isText ? MOST_DIGITS : 8))
    throw new UserError(`Its ${name} reads too many bytes.`);
  const base = Object.entries(BASES).find(([word]) => words.has(word))?.[1] ?? 10;
  const mask = words.has('bitmask') ? numberOf(words.get('bitmask') ?? '', 'bitmask') : 0;
  const multiplier = numberOf(words.get('multiplier') ?? '1', 'multiplier');
  const alignment = words.has('align') ? numberOf(words.get('align') || '4', 'align') : 1;
  const isLittle = words.has('little');
  return (text, at) => {
    // Digits end where they end, also before the stated count.
    if (!(at >= 0 && at + (isText ? 1 : count) <= text.length)) return undefined;
    let value = isText ? parseInt(text.slice(at, at + (count || MOST_DIGITS)), base) : 0;
    for (let byte = 0; byte < count && !isText; byte++)
      value = 256 * value + text.charCodeAt(at + (isLittle ? count - 1 - byte : byte));
    // What the mask keeps is shifted down to its lowest bit.
    if (mask !== 0 && value >= 0) value = ((value & mask) >>> 0) / ((mask & -mask) >>> 0);
    if (!(value >= 0)) return undefined;
    return { value: Math.ceil((value * multiplier) / alignment) * alignment, end: at + count };
  };
}

/** What the three byte options share: the number that they read at a place. */
function reading(
  name: string,
  bytes: string,
  offset: string,
  words: Map<string, string>,
  amountOf: AmountReader,
): { relative: boolean; at: (text: string, place: Place) => ReturnType<NumberReader> } {
  const [read, skip] = [numberReader(name, bytes, words), amountOf(offset, `${name}'s offset`)];
  const relative = words.has('relative');
  const at = (text: string, place: Place): ReturnType<NumberReader> =>
    read(text, (relative ? place.end : 0) + valueOf(skip, place));
  return { relative, at };
}

const moved = (place: Place, end: number, values = place.values): Place => ({
  start: end,
  end,
  previous: place,
  values,
});

export function byteTest(value: string, amountOf: AmountReader): Probe {
  const [bytes, operator = '', wantedText = '', offset = '', ...rest] = listOf(value);
  const { relative, at } = reading(
    'byte_test',
    bytes,
    offset,
    wordsOf('byte_test', rest, READING_WORDS),
    amountOf,
  );
  const negated = operator.startsWith('!');
  const compare = OPERATORS.get(operator.replace(/^!\s*/, ''));
  if (!compare) throw new UserError(`${shown(operator)} is no operator of byte_test.`);
  const wanted = amountOf(wantedText, "byte_test's value");
  return {
    kind: 'probe',
    relative,
    next(text, place) {
      const found = at(text, place);
      return found && compare(found.value, valueOf(wanted, place)) !== negated ? place : undefined;
    },
  };
}

export function byteJump(value: string, amountOf: AmountReader): Probe {
  const [bytes, offset = '', ...rest] = listOf(value);
  const known = [...READING_WORDS, 'multiplier', 'align', 'from_beginning', 'from_end', 'post_offset'];
  const words = wordsOf('byte_jump', rest, known);
  const { relative, at } = reading('byte_jump', bytes, offset, words, amountOf);
  const further = amountOf(words.get('post_offset') ?? '0', 'post_offset');
  return {
    kind: 'probe',
    relative,
    next(text, place) {
      const found = at(text, place);
      if (!found) return undefined;
      const from = words.has('from_beginning') ? 0 : words.has('from_end') ? text.length : found.end;
      const end = from + found.value + valueOf(further, place);
      return end >= 0 && end <= text.length ? moved(place, end) : undefined;
    },
  };
}

export function byteExtract(value: string, amountOf: AmountReader): Probe & { name: string } {
  const [bytes, offset = '', name = '', ...rest] = listOf(value);
  const words = wordsOf('byte_extract', rest, [...READING_WORDS, 'multiplier', 'align']);
  const { relative, at } = reading('byte_extract', bytes, offset, words, amountOf);
  if (!/^[a-z_][\w.-]*$/i.test(name)) throw new UserError('Its byte_extract names no variable.');
  return {
    kind: 'probe',
    relative,
    name,
    next(text, place) {
      const found = at(text, place);
      return found && moved(place, found.end, new Map(place.values).set(name, found.value));
    },
  };
}

export function isDataAt(value: string, dialect: Dialect, amountOf: AmountReader): Probe {
  const [first, ...rest] = listOf(value);
  const relative = wordsOf('isdataat', rest, ['relative', 'rawbytes']).has('relative');
  const [negated, offset] = [first.startsWith('!'), amountOf(first.replace(/^!\s*/, ''), 'isdataat')];
  // After a match, Suricata counts from 1 and Snort from 0.
  const slack = relative && dialect === 'suricata' ? 1 : 0;
  return {
    kind: 'probe',
    relative,
    next: (text, place) =>
      (relative ? place.end : 0) + valueOf(offset, place) < text.length + slack !== negated
        ? place
        : undefined,
  };
}

/** Tests the length of the buffer, or of what is left of it. */
export const lengthProbe = (passes: NumberTest, relative = false): Probe => ({
  kind: 'probe',
  relative,
  next: (text, place) => (passes(text.length - (relative ? place.end : 0)) ? place : undefined),
});
