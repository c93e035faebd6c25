import { UserError } from '@shared/base/errors';
import { shown } from '@shared/filter/values';
import type { AmountReader } from './numbers';
import { foldCase, type Content, type Dialect } from './signature';

const QUOTED = /^(!?)\s*"((?:[^"\\]|\\.)*)"\s*(?:,(.*))?$/s;
const PIECE = /\|([^|]*)\||\\(.)|[^|\\]+|\|/gsu;
/** They tell Snort how to search, and not what for. */
const HINTS = ['rawbytes', 'fast_pattern', 'fast_pattern_offset', 'fast_pattern_length'];
const POSITIONS = ['offset', 'depth', 'distance', 'within'];
export const MODIFIERS = new Set(['nocase', 'startswith', 'endswith', ...POSITIONS, ...HINTS]);

function bytesOf(quoted: string): string {
  if (!/[|\\\x80-\uffff]/.test(quoted)) return quoted;
  if (quoted.includes('\uFFFD')) throw new UserError('A content is not UTF-8. Write such bytes in hex.');
  return quoted.replace(PIECE, (piece, digits?: string, escaped?: string) => {
    if (piece === '|') throw new UserError('The hex bytes of a content are never closed.');
    if (escaped && !/[;\\":|]/.test(escaped))
      throw new UserError(`A content has the unknown escape ${shown(piece)}.`);
    if (digits === undefined) return Buffer.from(escaped ?? piece).toString('latin1');
    if (!/^(?:\s*[\da-f]{2})+\s*$/i.test(digits)) throw new UserError(`${shown(piece)} is not bytes in hex.`);
    return Buffer.from(digits.replace(/\s/g, ''), 'hex').toString('latin1');
  });
}

/** Collects one `content` option and its modifiers, which follow it in Snort 2 and are part of it in Snort 3. */
export class ContentBuilder {
  private readonly text: string;
  private readonly negated: boolean;
  private readonly given: Partial<Record<string, string>> = {};

  constructor(
    value: string,
    private readonly dialect: Dialect,
    private readonly amountOf: AmountReader,
  ) {
    const parts = QUOTED.exec(value);
    if (!parts) throw new UserError('A content must stand in double quotes.');
    this.negated = parts[1] === '!';
    this.text = bytesOf(parts[2]);
    if (this.text === '') throw new UserError('A content is empty.');
    for (const modifier of parts[3]?.split(',') ?? []) {
      const [name, ...rest] = modifier.trim().split(/\s+/);
      this.modify(name, rest.join(' '));
    }
  }

  modify(name: string, value: string): void {
    if (!MODIFIERS.has(name)) throw new UserError(`The modifier ${shown(name)} is not supported.`);
    if (POSITIONS.includes(name) && name in this.given) throw new UserError(`A content has ${name} twice.`);
    this.given[name] = value;
  }

  finish(ignoresCase: boolean): Content {
    const { text, negated, given } = this;
    const [offset, depth, distance, within] = POSITIONS.map((name) => {
      const value = given[name];
      return value === undefined ? undefined : this.amountOf(value, name);
    });
    const relative = (distance ?? within) !== undefined;
    if (relative && ((offset ?? depth) !== undefined || 'startswith' in given))
      throw new UserError('A content mixes offset or depth with distance or within.');
    const reach = 'startswith' in given ? text.length : (depth ?? within ?? Infinity);
    if (typeof reach === 'number' && reach < text.length)
      throw new UserError('A content is longer than its depth or within.');
    // Snort 2's fast matcher ignores case, and with "only" nothing checks after it. Suricata ignores the "only".
    const isOnly = given.fast_pattern === 'only' && this.dialect !== 'suricata';
    const nocase = (ignoresCase || 'nocase' in given || isOnly) && /[a-z]/i.test(text);
    return {
      kind: 'content',
      text: nocase ? foldCase(text) : text,
      negated,
      nocase,
      relative,
      skip: offset ?? distance ?? 0,
      reach,
      endsBuffer: 'endswith' in given,
      isFast: 'fast_pattern' in given,
    };
  }
}
