import type { NewRule, RuleImport, UnusableRule } from '@shared/api/rules';
import { UserError } from '@shared/base/errors';
import { MATCHING_ACTIONS } from './parse-header';
import { parseSignature } from './parse-rule';
import { msgOf, sidOf } from './signature';
import { Variables } from './variables';

interface Statement {
  line: number;
  text: string;
}

interface SnortRules extends Pick<RuleImport, 'unusable' | 'assumed'> {
  rules: (NewRule & { source: string })[];
}

const RULE_START = new RegExp(String.raw`^(?:${[...MATCHING_ACTIONS, 'pass'].join('|')})(?:[\s(]|$)`);
const DEFINITION = /^(?:ipvar|portvar|var)\s+(\w+)\s+([^#]+)/;
const LONGEST_NAME = 80;

/** Snort 2 continues a line after a backslash. A rule of Snort 3 runs on to its closing bracket. */
function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let [isContinued, isOpen] = [false, false];
  let commentEnd: RegExp | undefined;
  text.split(/\r\n?|\n/).forEach((raw, at) => {
    let line = raw.trim();
    if (!isContinued)
      commentEnd ??= line.startsWith('/*') ? /^.*?\*\// : /^#begin\b/.test(line) ? /^#end\b.*/ : undefined;
    if (commentEnd) {
      if (!commentEnd.test(line)) return;
      [line, commentEnd] = [line.replace(commentEnd, '').trim(), undefined];
    }
    if (line === '' || line.startsWith('#')) return;
    const piece = line.replace(/\\$/, '');
    const startsRule = RULE_START.test(line);
    const last = statements[statements.length - 1];
    if (isContinued) last.text += piece;
    else if (isOpen && !startsRule && !DEFINITION.test(line)) last.text += `\n${piece}`;
    else {
      statements.push({ line: at + 1, text: piece });
      isOpen = startsRule;
    }
    isContinued = piece !== line;
    isOpen &&= !line.endsWith(')');
  });
  return statements;
}

const nameOf = (text: string): string =>
  msgOf(text) ?? text.slice(0, LONGEST_NAME).replace(/\s+/g, ' ').trim();

/** The files share their variables, whatever their order. One without any rule or variable is refused. */
export function readSnortRules(files: { name: string; text: string }[]): SnortRules {
  const defined = new Map<string, string>();
  const statements = files.flatMap(({ name, text }) => {
    const all = statementsOf(text);
    if (!all.some((each) => RULE_START.test(each.text) || DEFINITION.test(each.text)))
      throw new UserError(
        `${name}: this is no rule book, and holds no Snort rule that is not commented out.`,
      );
    return all.flatMap((statement) => {
      const [, variable, value] = DEFINITION.exec(statement.text) ?? [];
      if (variable) defined.set(variable, value.trim());
      return variable ? [] : { ...statement, file: name };
    });
  });

  const variables = new Variables(defined);
  const rules: SnortRules['rules'] = [];
  const unusable: UnusableRule[] = [];
  for (const { file, line, text } of statements) {
    try {
      if (!RULE_START.test(text)) throw new UserError('It is neither a rule nor a variable.');
      const signature = text.replace(/^[^(]*/, (header) => variables.expand(header));
      parseSignature(signature);
      if (!text.includes('(')) throw new UserError('It has no options, so it may have been cut short.');
      rules.push({ name: nameOf(text), filter: '', signature, note: '', origin: 'snort', source: file });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      unusable.push({ file, line, sid: sidOf(text), name: nameOf(text), reason: error.message });
    }
  }
  return { rules, unusable, assumed: Object.fromEntries(variables.assumed) };
}
