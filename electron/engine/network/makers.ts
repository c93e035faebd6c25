import { readBundledJson } from '../base/bundle';

/** The IEEE gives out blocks of these lengths, in hexadecimal digits. */
const BLOCK_DIGITS = [9, 7, 6];
const LOCALLY_ADMINISTERED = 2;

let makers: Partial<Record<string, string>> | undefined;

/** Whom the IEEE has given the block of a hardware address; empty if nobody. */
export function makerOf(mac: string): string {
  const digits = mac.replaceAll(':', '').toUpperCase();
  if (parseInt(digits.slice(0, 2), 16) & LOCALLY_ADMINISTERED) return 'Random, or set by software';
  const known = (makers ??= readBundledJson('makers') as Record<string, string>);
  return BLOCK_DIGITS.map((length) => known[digits.slice(0, length)]).find(Boolean) ?? '';
}
