import { UserError } from '@shared/base/errors';
import { shown } from '@shared/filter/values';
import { ContentBuilder, MODIFIERS } from './parse-content';
import { parseHeader, serviceName } from './parse-header';
import type { Signature } from './signature';
import { LONGEST_RULE } from './variables';

interface Option {
  name: string;
  value: string;
}

const GAP = /(?:\s+|#.*|\/\*[^]*?\*\/)*/y;
/** The last option may lack its semicolon. */
const OPTION = /([\w.-]+)\s*(?::((?:"(?:[^"\\]|\\.)*"|\\.|[^;"\\])*))?(?:;|(?=\)\s*$))/y;
/** They have no bearing on which packets match. */
const DESCRIPTIVE = 'msg sid rev classtype priority reference metadata rem target tag'.split(' ');
const MUST_BE_PLAIN = [
  ...DESCRIPTIVE,
  'flowbits',
  'threshold',
  'service',
  'fast_pattern',
  'nocase',
  'rawbytes',
];
/** One quotation, or a text in which no word looks like an option with a value. */
const PLAIN_VALUE = /^"(?:[^"\\]|\\.)*"$|^(?!.*\s\w+:(?!\/\/))[^"]*$/s;
/** Other generators below this are code within Snort, for which the rule only stands. */
const FIRST_OWN_GENERATOR = 1_000_000;
const MOST_CONTENTS = 64;
const SENDERS = new Map<string, Signature['sender']>([
  ['to_server', 'client'],
  ['from_client', 'client'],
  ['to_client', 'server'],
  ['from_server', 'server'],
]);

const listOf = (value: string): string[] => value.split(',').map((word) => word.trim());

/** `text` is what follows the opening bracket. */
function splitOptions(text: string): Option[] {
  const afterGap = (at: number): number => ((GAP.lastIndex = at), GAP.test(text), GAP.lastIndex);
  const options: Option[] = [];
  let at = afterGap(0);
  for (; text[at] !== ')'; at = afterGap(OPTION.lastIndex)) {
    if (at === text.length) throw new UserError('Its options are never closed.');
    OPTION.lastIndex = at;
    const [, name, value = ''] = OPTION.exec(text) ?? [];
    if (!name) throw new UserError(`Its options cannot be read from ${shown(text.slice(at))} on.`);
    // A message or reference that had swallowed the next option would widen the rule.
    if (MUST_BE_PLAIN.includes(name) && !PLAIN_VALUE.test(value.trim()))
      throw new UserError(`A semicolon seems to be missing after its ${name}.`);
    options.push({ name, value: value.trim() });
  }
  if (afterGap(at + 1) < text.length) throw new UserError('Text follows its closing bracket.');
  return options;
}

/** Whether the rule matches the same packets without this option. */
function changesNothing({ name, value }: Option, isAfterContent: boolean): boolean {
  if (name === 'gid') return value === '1' || Number(value) >= FIRST_OWN_GENERATOR;
  if (name === 'flowbits') return /^(set|unset|toggle)\s*,/.test(value);
  if (name === 'threshold') return /\btype\s+limit\b|\bcount\s+1\s*(,|$)/.test(value);
  // These name the payload itself, but also move the cursor back to its start.
  if (name === 'pkt_data' || name === 'raw_data') return !isAfterContent;
  return DESCRIPTIVE.includes(name);
}

/** Gives the words that it cannot honour. */
function applyFlow(signature: Signature, value: string): string[] {
  return listOf(value).filter((word) => {
    const sender = SENDERS.get(word);
    if (sender && sender !== (signature.sender ??= sender))
      throw new UserError('Its flow goes both to the server and to the client.');
    if (word === 'established') signature.established = true;
    return !sender && word !== 'established' && word !== 'stateless';
  });
}

/** Refuses, saying why, any rule that it cannot honour in full: dropping an option would widen it. */
export function parseSignature(text: string): Signature {
  if (text.length > LONGEST_RULE) throw new UserError('It is too long.');
  const bracket = text.indexOf('(');
  const signature = parseHeader(bracket < 0 ? text : text.slice(0, bracket));
  const contents: ContentBuilder[] = [];
  const options = bracket < 0 ? [] : splitOptions(text.slice(bracket + 1));
  const firstContent = options.findIndex(({ name }) => name === 'content');
  const unsupported = options.flatMap((option, at) => {
    const { name, value } = option;
    if (name === 'flow') return applyFlow(signature, value).map((word) => `flow:${word}`);
    if (name === 'content' || name === 'service' || MODIFIERS.includes(name)) return [];
    if (changesNothing(option, firstContent >= 0 && at > firstContent)) return [];
    return name === 'gid' ? `gid:${value}` : name;
  });
  if (unsupported.length > 0)
    throw new UserError(
      `It needs ${[...new Set(unsupported)].join(', ').slice(0, 200)}, which Oddflow does not check.`,
    );

  for (const { name, value } of options) {
    if (name === 'content') contents.push(new ContentBuilder(value));
    // Where Snort has not recognised the service, it goes by the ports.
    if (name === 'service') signature.services.push([...listOf(value).map(serviceName), '']);
    if (!MODIFIERS.includes(name)) continue;
    if (contents.length === 0) throw new UserError(`Its ${name} follows no content.`);
    contents[contents.length - 1].modify(name, value);
  }
  if (contents.length > MOST_CONTENTS) throw new UserError(`It has more than ${MOST_CONTENTS} contents.`);
  return { ...signature, contents: contents.map((content) => content.finish()) };
}
