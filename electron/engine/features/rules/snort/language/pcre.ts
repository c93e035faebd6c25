import { UserError } from '@shared/base/errors';
import { shown } from '@shared/filter/values';
import { BUFFER_FLAGS } from './buffers';
import { Unsupported } from './options';
import type { Pattern } from './signature';

// PCRE's syntax (https://www.pcre.org/current/doc/html/pcre2pattern.html), put into that of RE2, whose time is linear.
const WRITTEN = /^(!?)\s*"(!?)m?(\W)(.*)\3([a-zA-Z]*)"$/s;
const ESCAPE = String.raw`\\(?:x\{[\da-fA-F]+\}|x[\da-fA-F]{0,2}|0[0-7]{0,2}|[1-3][0-7]{2}|Q[^]*?(?:\\E|$)|c[^]|[^])`;
const TOKEN = new RegExp(
  String.raw`${ESCAPE}|\[\^?\]?(?:\[:\^?\w+:\]|\\[^]|[^\]\\])*\]|\((?:\?(?:#[^)]*\)|P?<\w+>|[a-zA-Z-]*[:)]|<?[=!]|[^])|\*)?|(?:[*+?]|\{\d+(?:,\d*)?\})[+?]?|\w+(?![*+?{])|[^]`,
  'g',
);
const CLASS_PART = new RegExp(String.raw`${ESCAPE}|\[:\^?\w+:\]|\[`, 'g');
/** RE2 repeats nothing more often. */
const MOST_REPEATS = 1000;
const LONGEST_PROGRAM = 20_000;

const hex = (code: number): string => `\\x{${code.toString(16)}}`;
const IN_CLASS: Record<string, string> = { s: '\\s\\v', h: '\\t \\xa0', v: '\\n-\\r\\x85', b: hex(8) };
const ALONE: Record<string, string> = {
  s: '[\\s\\v]',
  S: '[^\\s\\v]',
  h: `[${IN_CLASS.h}]`,
  H: `[^${IN_CLASS.h}]`,
  v: `[${IN_CLASS.v}]`,
  R: `(?:\\r\\n|[${IN_CLASS.v}])`,
  N: '[^\\n]',
  Z: '(?:\\n?\\z)',
  b: '\\b',
  B: '\\B',
  A: '\\A',
  z: '\\z',
  E: '',
};

const refuse = (what: string): never => {
  throw new Unsupported([`${what} in pcre`]);
};

function escapeOf(token: string, named: Record<string, string>): string {
  const letter = token[1] ?? '';
  if (letter === 'x') return hex(parseInt(token.slice(2).replace('{', '') || '0', 16));
  if (letter === '0' || /^\\\d{3}/.test(token)) return hex(parseInt(token.slice(1), 8));
  if (letter === 'Q')
    return token
      .slice(2)
      .replace(/\\E$/, '')
      .replace(/\W/g, (sign) => hex(sign.charCodeAt(0)));
  if (letter === 'c') return hex(token.toUpperCase().charCodeAt(2) ^ 0x40);
  if (letter === 'e') return hex(0x1b);
  if (Object.hasOwn(named, letter)) return named[letter];
  if (/[dDwWSafnrt]/.test(letter)) return token;
  if (/[1-9gk]/.test(letter)) return refuse('a back reference');
  return /^[^a-zA-Z]$/.test(letter) ? hex(letter.charCodeAt(0)) : refuse(token);
}

function groupOf(token: string): string {
  if (token === '(' || /^\(\?P?<\w/.test(token)) return '(?:';
  if (/^\(\?[imsU-]*[:)]$/.test(token)) return token;
  return refuse(/[=!]$/.test(token) ? 'lookaround' : token === '(?P' ? 'a back reference' : token);
}

/** Longer counts are written as several in a row. */
function repeated(atom: string, token: string): string {
  const [, least, comma, most, lazy] = /^\{(\d+)(,?)(\d*)\}(\??)$/.exec(token) ?? [];
  let [low, high] = [Number(least), comma ? Number(most || Infinity) : Number(least)];
  if (low > high) throw new UserError(`Its pcre has the impossible count ${shown(token)}.`);
  const parts: string[] = [];
  while (low > MOST_REPEATS || (high > MOST_REPEATS && high < Infinity)) {
    parts.push(`${atom}{${Math.min(low, MOST_REPEATS)},${MOST_REPEATS}}${lazy}`);
    [low, high] = [Math.max(0, low - MOST_REPEATS), high - MOST_REPEATS];
  }
  return parts.length === 0
    ? atom + token
    : `${parts.join('')}${atom}{${low},${high < Infinity ? high : ''}}${lazy}`;
}

/** What has been written within one pair of brackets. `size` is about how many instructions it takes. */
interface Group {
  text: string;
  size: number;
  /** The product of the counts around its most repeated part. */
  repeats: number;
}

function translate(pattern: string, flags: string): Pick<Pattern, 'source' | 'isAnchored'> {
  let isAnchored = /^\^[^*?{]/.test(pattern) && !/[mx]/.test(flags);
  const open: Group[] = [];
  let group: Group = { text: '', size: 0, repeats: 1 };
  let atom: Group | undefined;
  const add = (next?: Group): void => {
    if (atom) {
      group.text += atom.text;
      group.size += atom.size;
      group.repeats = Math.max(group.repeats, atom.repeats);
    }
    atom = next;
  };
  const plain = (text: string): void => add({ text, size: 1, repeats: 1 });
  // Without these flags, PCRE's $ also holds before a last line feed.
  const end = /[mE]/.test(flags) || /\(\?\w*m/.test(pattern) ? '$' : ALONE.Z;
  let inComment = false;
  for (const token of pattern.match(TOKEN) ?? []) {
    const [first] = token;
    if (
      flags.includes('x') &&
      ((inComment = first === '#' || (inComment && first !== '\n')) || /\s/.test(first))
    )
      continue;
    if (token.startsWith('(?#')) continue;
    if (token === '|' && open.length === 0) isAnchored = false;
    if (first === '\\') plain(escapeOf(token, ALONE));
    else if (token === '[') throw new UserError('A bracket of its pcre is never closed.');
    else if (first === '[')
      plain(
        `[${token.slice(1).replace(CLASS_PART, (part) => (part[0] === '\\' ? escapeOf(part, IN_CLASS) : part === '[' ? '\\[' : part))}`,
      );
    else if (first === '(' && token.endsWith(')')) plain(groupOf(token));
    else if (first === '(') {
      add();
      open.push(group);
      group = { text: groupOf(token), size: 0, repeats: 1 };
    } else if (first === ')') {
      plain(')');
      add();
      const outer = open.pop();
      if (!outer) throw new UserError('Its pcre closes a bracket that it never opened.');
      [atom, group] = [group, outer];
    } else if (/^([*+?]|\{\d)/.test(token)) {
      if (!atom || atom.text === '|') throw new UserError('Its pcre repeats nothing.');
      if (token.length > 1 && token.endsWith('+')) refuse('a possessive count');
      const times = Math.max(1, ...(token.match(/\d+/g) ?? []).map(Number));
      if (atom.size * times > LONGEST_PROGRAM || (atom.repeats > 1 && atom.repeats * times > MOST_REPEATS))
        refuse('a very long count');
      const text = first === '{' ? repeated(atom.text, token) : atom.text + token;
      atom = { text, size: atom.size * times, repeats: atom.repeats * times };
    } else plain(token === '$' ? end : token === '{' ? '\\{' : token);
  }
  if (open.length > 0) throw new UserError('A bracket of its pcre is never closed.');
  add();
  const modes = flags.replace(/[^ismG]/g, '').replace('G', 'U');
  const source = `(?${modes}:${group.text})`;
  return flags.includes('A') ? { source: `\\A${source}`, isAnchored: true } : { source, isAnchored };
}

/** The pattern, and the buffer that a flag has chosen for it. */
export function parsePcre(value: string): { pattern: Pattern; buffer?: string } {
  const [, not, notWithin, , written, flags] = WRITTEN.exec(value) ?? [];
  if (written === undefined) throw new UserError('A pcre must stand in double quotes and slashes.');
  const unknown = [...flags].find((flag) => !'ismxAEGRO'.includes(flag) && !BUFFER_FLAGS.has(flag));
  if (unknown) refuse(`the flag ${unknown}`);
  const bytes = /[^\0-\x7f]/.test(written) ? Buffer.from(written).toString('latin1') : written;
  return {
    pattern: {
      kind: 'pattern',
      ...translate(bytes, flags),
      negated: !!(not || notWithin),
      relative: flags.includes('R'),
    },
    buffer: [...flags].map((flag) => BUFFER_FLAGS.get(flag)).find(Boolean),
  };
}
