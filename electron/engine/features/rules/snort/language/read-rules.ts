import type { NewRule, RuleImport, UnusableRule } from '@shared/api/rules';
import { UserError } from '@shared/base/errors';
import { dependsOnDialect, dialectShown, hasLooseModifiers, usualDialect, withDialect } from './dialect';
import { Unsupported } from './options';
import { MATCHING_ACTIONS } from './parse-header';
import { remember, signatureOf, splitRule } from './parse-rule';
import { msgOf, sidOf, type Dialect, type Signature } from './signature';
import { Variables } from './variables';

interface Statement {
  line: number;
  text: string;
}

interface SnortRules extends Pick<RuleImport, 'unusable' | 'assumed'> {
  rules: (NewRule & { source: string })[];
  /** The files that hold something, but no rule or variable. */
  foreign: RuleFile[];
}

export interface RuleFile {
  name: string;
  text: string;
  /** The folder or archive in which it was found, if the user did not name it. */
  set?: string;
}

interface Read {
  file: RuleFile;
  statement: Statement;
  /** With its variables written out. */
  text: string;
  signature: Signature;
}

const RULE_START = new RegExp(String.raw`^(?:${[...MATCHING_ACTIONS, 'pass'].join('|')})(?:[\s(]|$)`);
const DEFINITION = /^(?:ipvar|portvar|var)\s+(\w+)\s+([^#]+)/;
/** In a README, a sentence may start like a rule. */
const WHOLE_RULE = /\(.*:.*;/s;
const SETS_BIT = /flowbits\s*:\s*set\s*,\s*([^;,\s]+)/g;
const SAMPLED_RULES = 100;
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

/** Settings that a set's own snort.conf leaves for the user to fill in. */
const isPlaceholder = (variable: string, value: string): boolean =>
  variable.endsWith('_NET') && value === 'any';

function commonest(dialects: (Dialect | undefined)[]): Dialect | undefined {
  const count = (dialect: Dialect): number => dialects.filter((each) => each === dialect).length;
  const [snort3, suricata] = [count('snort3'), count('suricata')];
  return snort3 + suricata === 0 ? undefined : snort3 >= suricata ? 'snort3' : 'suricata';
}

function dialectOfFile(statements: Statement[]): Dialect | undefined {
  const step = Math.ceil(statements.length / SAMPLED_RULES);
  const shownBy = ({ text }: Statement): Dialect | undefined => {
    try {
      const { header, options } = splitRule(text);
      return RULE_START.test(text) && options.length > 0 ? dialectShown(header, options) : undefined;
    } catch {
      // Its fault is told when it is read.
      return undefined;
    }
  };
  return commonest(statements.filter((_, at) => at % step === 0).map(shownBy));
}

class RuleReader {
  readonly unusable: UnusableRule[] = [];
  /** Set by rules that are left out. */
  readonly lostBits = new Set<string>();
  private readonly defined = new Map<string, string>();
  readonly variables = new Variables(this.defined);

  /** Takes the file's variables, and gives its other statements; undefined if it is no file of rules. */
  statementsOf({ text, set }: RuleFile): Statement[] | undefined {
    const [all, isFound] = [statementsOf(text), set !== undefined];
    const isRule = (each: Statement): boolean =>
      RULE_START.test(each.text) && (!isFound || WHOLE_RULE.test(each.text));
    if (all.length > 0 && !all.some((each) => isRule(each) || DEFINITION.test(each.text))) return undefined;
    return all.filter((statement) => {
      const [, variable, value = ''] = DEFINITION.exec(statement.text) ?? [];
      if (variable && !(isFound && isPlaceholder(variable, value.trim())))
        this.defined.set(variable, value.trim());
      return !variable && (!isFound || RULE_START.test(statement.text));
    });
  }

  /** `usual` is the language of the rules around it. */
  read(file: RuleFile, statement: Statement, usual: Dialect | undefined): Read[] {
    return this.unlessRefused(file, statement, () => {
      if (!RULE_START.test(statement.text)) throw new UserError('It is neither a rule nor a variable.');
      const written = statement.text.replace(/^[^(]*/, (header) => this.variables.expand(header));
      const rule = splitRule(written);
      const shown = dialectShown(rule.header, rule.options);
      const alone = shown ?? usualDialect(rule.header);
      const dialect =
        shown ?? (usual === 'snort3' && hasLooseModifiers(rule.options) ? alone : (usual ?? alone));
      const differs = dialect !== alone && dependsOnDialect(rule.options);
      const signature = signatureOf(rule, differs ? dialect : alone);
      if (!written.includes('(')) throw new UserError('It has no options, so it may have been cut short.');
      return { file, statement, text: differs ? withDialect(written, dialect) : written, signature };
    });
  }

  unlessRefused<Result>(file: RuleFile, { line, text }: Statement, make: () => Result): Result[] {
    try {
      return [make()];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const needs = error instanceof Unsupported ? error.needs[0] : undefined;
      this.unusable.push({
        file: file.name,
        line,
        sid: sidOf(text),
        name: nameOf(text),
        reason: error.message,
        needs,
      });
      for (const [, bit] of text.matchAll(SETS_BIT)) this.lostBits.add(bit);
      return [];
    }
  }
}

/** The files share their variables and flowbits, whatever their order. */
export function readSnortRules(files: RuleFile[]): SnortRules {
  const reader = new RuleReader();
  const statements = files.map((file) => reader.statementsOf(file));
  const ofFile = statements.map((ofOne = []) => dialectOfFile(ofOne));
  // A list of addresses shows no language, but the other files of its set do.
  const ofSet = ({ set }: RuleFile): Dialect | undefined =>
    set === undefined ? undefined : commonest(ofFile.filter((_, at) => files[at].set === set));
  const read = files.flatMap((file, at) => {
    const usual = statements[at]?.length ? (ofFile[at] ?? ofSet(file)) : undefined;
    return statements[at]?.flatMap((statement) => reader.read(file, statement, usual)) ?? [];
  });

  const rules = read.flatMap(({ file, statement, text, signature }) =>
    reader.unlessRefused(file, statement, () => {
      // Without the rule that sets it, the test would pass too often.
      if (
        signature.bitTests.some(({ bits, isSet }) => !isSet && bits.some((bit) => reader.lostBits.has(bit)))
      )
        throw new Unsupported(['the flowbit of a rule that is left out']);
      remember(text, signature);
      const name = nameOf(statement.text);
      return { name, filter: '', signature: text, note: '', origin: 'snort' as const, source: file.name };
    }),
  );
  const order = new Map(files.map(({ name }, at) => [name, at]));
  return {
    rules,
    unusable: reader.unusable.sort(
      (a, b) => (order.get(a.file) ?? 0) - (order.get(b.file) ?? 0) || a.line - b.line,
    ),
    assumed: Object.fromEntries(reader.variables.assumed),
    foreign: files.filter((_, at) => !statements[at]),
  };
}
