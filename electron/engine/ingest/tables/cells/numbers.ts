import type { Cells } from './cells';

const POINT = 0x2e;
const ZERO = 0x30;
const POWERS_OF_TEN = Array.from({ length: 19 }, (_, power) => 10 ** power);
const NUMBER = /^([+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|0x[\da-f]+)$/i;
const COMMA_GROUPS = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
const POINT_GROUPS = /^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/;

/** The value of digits with at most one point, or NaN for any other spelling. */
export function plainNumber(bytes: Uint8Array, start: number, end: number): number {
  let whole = 0;
  let at = start;
  for (; at < end && bytes[at] !== POINT; at++) {
    const digit = bytes[at] - ZERO;
    if (digit < 0 || digit > 9) return NaN;
    whole = 10 * whole + digit;
  }
  if (at === start) return NaN;
  if (at === end) return whole;
  const places = end - ++at;
  let fraction = 0;
  for (; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit < 0 || digit > 9) return NaN;
    fraction = 10 * fraction + digit;
  }
  return whole + fraction / POWERS_OF_TEN[places];
}

/** A number as people and spreadsheets write it, or NaN. */
export function parseNumber(text: string, decimalComma: boolean): number {
  let digits = text.replace(/(?<=\d)[ '’](?=\d{3}(?!\d))/g, '');
  const grouped = decimalComma ? POINT_GROUPS : COMMA_GROUPS;
  if (grouped.test(digits)) digits = digits.replaceAll(decimalComma ? '.' : ',', '');
  digits = digits.replace(',', '.');
  const value = NUMBER.test(digits) ? Number(digits) : NaN;
  return Number.isFinite(value) ? value : NaN;
}

/** A count has no fraction, which settles what "1.234" means. */
export function parseCount(text: string, decimalComma: boolean): number {
  const value = parseNumber(text, decimalComma);
  if (Number.isInteger(value)) return value;
  return /^[1-9]\d{0,2}([.,]\d{3})+$/.test(text) ? Number(text.replace(/[.,]/g, '')) : Math.round(value);
}

export function numberIn(cells: Cells, column: number, decimalComma: boolean): number {
  const value = plainNumber(cells.bytes, cells.starts[column], cells.ends[column]);
  return Number.isFinite(value) && !decimalComma ? value : parseNumber(cells.word(column), decimalComma);
}

export function countIn(cells: Cells, column: number, decimalComma: boolean): number {
  const value = plainNumber(cells.bytes, cells.starts[column], cells.ends[column]);
  return Number.isInteger(value) && !decimalComma ? value : parseCount(cells.word(column), decimalComma);
}

/** Judges by the numbers that can be read in only one way. "1,234" cannot tell, so the separator does. */
export function usesDecimalComma(texts: readonly string[], semicolons: boolean): boolean {
  const count = (decimal: RegExp, groups: RegExp): number =>
    texts.filter((text) => decimal.test(text) && !groups.test(text)).length;
  const commas = count(/^-?[\d. ]+,\d+(e[+-]?\d+)?$/i, COMMA_GROUPS);
  const points = count(/^-?\d+\.\d+(e[+-]?\d+)?$/i, POINT_GROUPS);
  if (commas !== points) return commas > points;
  return semicolons && texts.some((text) => COMMA_GROUPS.test(text));
}

/** A count such as "3.840" can only be grouped, and so tells what "9.000" beside it means. */
export const showsPointGroups = (count: string): boolean =>
  POINT_GROUPS.test(count) && !Number.isInteger(Number(count));
