import { UserError } from '@shared/base/errors';
import { shown } from '@shared/filter/values';
import { foldCase, type Content } from './signature';

const LARGEST_COUNT = 65_535;
const QUOTED = /^(!?)\s*"((?:[^"\\]|\\.)*)"\s*(?:,(.*))?$/s;
const PIECE = /\|([^|]*)\||\\(.)|[^|\\]+|\|/gsu;
/** They tell Snort how to search, and not what for. */
const HINTS = ['rawbytes', 'fast_pattern', 'fast_pattern_offset', 'fast_pattern_length'];
const POSITIONS = ['offset', 'depth', 'distance', 'within'];
export const MODIFIERS = ['nocase', ...POSITIONS, ...HINTS];

function bytesOf(quoted: string): string {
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
  private readonly positions = new Map<string, number>();
  private nocase = false;

  constructor(value: string) {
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
    if (!MODIFIERS.includes(name)) throw new UserError(`The modifier ${shown(name)} is not supported.`);
    // Snort's fast matcher ignores case, and with "only" nothing checks after it.
    if (name === 'nocase' || (name === 'fast_pattern' && value === 'only')) this.nocase = true;
    if (!POSITIONS.includes(name)) return;
    if (!/^-?\d+$/.test(value) || Math.abs(Number(value)) > LARGEST_COUNT)
      throw new UserError(`Its ${name} is not a number up to ${LARGEST_COUNT}.`);
    if (this.positions.has(name)) throw new UserError(`A content has ${name} twice.`);
    this.positions.set(name, Number(value));
  }

  finish(): Content {
    const { text, negated, nocase } = this;
    const [offset, depth, distance, within] = POSITIONS.map((name) => this.positions.get(name));
    const relative = (distance ?? within) !== undefined;
    if (relative && (offset ?? depth) !== undefined)
      throw new UserError('A content mixes offset or depth with distance or within.');
    const reach = depth ?? within ?? Infinity;
    if (reach < text.length) throw new UserError('A content is longer than its depth or within.');
    const skip = offset ?? distance ?? 0;
    return { text: nocase ? foldCase(text) : text, negated, nocase, relative, skip, reach };
  }
}
