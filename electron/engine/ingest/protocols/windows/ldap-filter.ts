import type { Ber } from '../binary/ber';

// RFC 4511, section 4.5.1, written as in RFC 4515.
const JOINS: Partial<Record<number, string>> = { 0xa0: '&', 0xa1: '|', 0xa2: '!' };
const COMPARISONS: Partial<Record<number, string>> = { 0xa3: '=', 0xa5: '>=', 0xa6: '<=', 0xa8: '~=' };
const TAG = { substrings: 0xa4, present: 0x87, extensible: 0xa9, initial: 0x80, final: 0x82 };
const MAX_DEPTH = 12;
const MAX_VALUE_BYTES = 128;

function valueOf(value?: Ber): string {
  const text = value?.content.toString('latin1', 0, MAX_VALUE_BYTES) ?? '';
  return text.replace(/[^ -~]|[()*\\]/g, (byte) => `\\${byte.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

function bodyOf(filter: Ber, depth: number): string {
  if (filter.tag === TAG.present) return `${filter.text}=*`;
  const { children } = filter;
  if (JOINS[filter.tag])
    return JOINS[filter.tag] + children.map((child) => filterText(child, depth + 1)).join('');
  if (filter.tag === TAG.extensible) {
    const [rule, type, value] = [0x81, 0x82, 0x83].map((tag) => children.find((child) => child.tag === tag));
    return `${type?.text ?? ''}${rule ? `:${rule.text}` : ''}:=${valueOf(value)}`;
  }
  const [attribute = '', value] = [children.at(0)?.text, children.at(1)];
  const comparison = COMPARISONS[filter.tag] ?? '=';
  if (/passw|pwd$/i.test(attribute)) return `${attribute}${comparison}…`;
  if (filter.tag !== TAG.substrings) return `${attribute}${comparison}${valueOf(value)}`;
  const parts = value?.children ?? [];
  const [start, end] = [
    parts.at(0)?.tag === TAG.initial ? '' : '*',
    parts.at(-1)?.tag === TAG.final ? '' : '*',
  ];
  return `${attribute}=${start}${parts.map(valueOf).join('*')}${end}`;
}

export const filterText = (filter: Ber, depth = 0): string =>
  `(${depth < MAX_DEPTH ? bodyOf(filter, depth) : '…'})`;
