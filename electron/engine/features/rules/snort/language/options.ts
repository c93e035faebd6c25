import { UserError } from '@shared/base/errors';
import { shown } from '@shared/filter/values';

export interface Option {
  name: string;
  value: string;
}

/** For what is sound in the rule's language, but is not checked here. */
export class Unsupported extends UserError {
  constructor(readonly needs: string[]) {
    super(`It needs ${needs.join(', ').slice(0, 200)}, which Oddflow does not check.`);
  }
}

const GAP = /(?:\s+|#.*|\/\*[^]*?\*\/)*/y;
/** The last option may lack its semicolon. */
const OPTION = /([\w.-]+)\s*(?::([^;"\\]*(?:(?:"[^"\\]*(?:\\.[^"\\]*)*"|\\.)[^;"\\]*)*))?(?:;|(?=\)\s*$))/y;
/** They have no bearing on which packets match. */
export const DESCRIPTIVE = new Set(
  'msg sid rev classtype priority reference metadata rem target tag'.split(' '),
);
const MUST_BE_PLAIN = new Set([
  ...DESCRIPTIVE,
  'flowbits',
  'threshold',
  'service',
  'fast_pattern',
  'nocase',
  'rawbytes',
]);
const QUOTATION = /^"[^"\\]*(?:\\.[^"\\]*)*"$/s;
const LIKE_AN_OPTION = /"|\s\w+:(?!\/\/)/;

export const listOf = (value: string): string[] => value.split(',').map((word) => word.trim());

/** `text` is what follows the opening bracket. */
export function splitOptions(text: string): Option[] {
  const afterGap = (at: number): number => ((GAP.lastIndex = at), GAP.test(text), GAP.lastIndex);
  const options: Option[] = [];
  let at = afterGap(0);
  for (; text[at] !== ')'; at = afterGap(OPTION.lastIndex)) {
    if (at === text.length) throw new UserError('Its options are never closed.');
    OPTION.lastIndex = at;
    const found = OPTION.exec(text);
    if (!found) throw new UserError(`Its options cannot be read from ${shown(text.slice(at))} on.`);
    const [name, value] = [found[1], found[2]?.trim() ?? ''];
    // A message or reference that had swallowed the next option would widen the rule.
    if (MUST_BE_PLAIN.has(name) && LIKE_AN_OPTION.test(value) && !QUOTATION.test(value))
      throw new UserError(`A semicolon seems to be missing after its ${name}.`);
    options.push({ name, value });
  }
  if (afterGap(at + 1) < text.length) throw new UserError('Text follows its closing bracket.');
  return options;
}
