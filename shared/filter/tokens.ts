import { UserError } from '../base/errors';

/** Offsets into the filter's text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export class FilterError extends UserError {
  constructor(
    message: string,
    readonly span: Span,
    /** Text that would mend the filter in place of the span. */
    readonly suggestion?: string,
  ) {
    super(suggestion === undefined ? message : `${message} Did you mean ${suggestion}?`);
  }
}

export interface Token extends Span {
  /** A `column` is a back-quoted name. An `unclosed` quotation runs to the end of the text. */
  kind: 'word' | 'string' | 'column' | 'symbol' | 'unclosed' | 'end';
  /** Without quotes and escapes. */
  text: string;
}

const SYMBOL = /===?|!==?|<>|<=|>=|&&|\|\||\.\.|[=!<>~(){}[\],&|]/y;
const WORD_END = /[\s=!<>~(){}[\],&|"'`“”]|\.\./g;
/** Typographic quotes are what a filter has after a trip through a word processor. */
const CLOSERS: Readonly<Record<string, string>> = { '"': '"', '“': '”', '”': '”', "'": "'", '`': '`' };
const JSON_ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g;

/** Other backslashes stay, so that `"\.exe$"` is the regular expression that it looks like. */
function unescape(text: string): string {
  return text.replace(JSON_ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string);
}

function quotedToken(source: string, start: number): Token {
  const closer = CLOSERS[source[start]];
  const escapes = closer !== "'";
  let at = start + 1;
  while (at < source.length && source[at] !== closer) at += escapes && source[at] === '\\' ? 2 : 1;
  const inner = source.slice(start + 1, at);
  if (at >= source.length) return { kind: 'unclosed', text: inner, start, end: source.length };
  const kind = closer === '`' ? 'column' : 'string';
  return { kind, text: escapes ? unescape(inner) : inner, start, end: at + 1 };
}

function tokenAt(source: string, start: number): Token {
  if (source[start] in CLOSERS) return quotedToken(source, start);
  SYMBOL.lastIndex = WORD_END.lastIndex = start;
  const kind = SYMBOL.test(source) ? 'symbol' : 'word';
  const end = kind === 'symbol' ? SYMBOL.lastIndex : (WORD_END.exec(source)?.index ?? source.length);
  return { kind, text: source.slice(start, end), start, end };
}

/** Never fails, so that half-typed text can be completed. The last token is `end`. */
export function tokenise(source: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < source.length;) {
    if (/\s/.test(source[at])) at++;
    else at = tokens[tokens.push(tokenAt(source, at)) - 1].end;
  }
  tokens.push({ kind: 'end', text: '', start: source.length, end: source.length });
  return tokens;
}

const SPELLINGS = {
  and: ['&&'],
  or: ['||'],
  not: ['!'],
  '=': ['==', '===', 'eq'],
  '!=': ['!==', '<>', 'ne'],
  '<': ['lt'],
  '<=': ['le'],
  '>': ['gt'],
  '>=': ['ge'],
  in: [],
  contains: [],
  matches: ['~'],
  under: [],
  '(': [],
  ')': [],
  '{': ['['],
  '}': [']'],
  ',': [],
  '..': [],
} as const;

export type Keyword = keyof typeof SPELLINGS;

const KEYWORDS = new Map<string, Keyword>(
  (Object.keys(SPELLINGS) as Keyword[]).flatMap((keyword) =>
    [keyword, ...SPELLINGS[keyword]].map((spelling) => [spelling, keyword] as const),
  ),
);

/** The operator or punctuation that a token spells, if any. */
export function keywordOf({ kind, text }: Token): Keyword | undefined {
  return kind === 'word' || kind === 'symbol' ? KEYWORDS.get(text.toLowerCase()) : undefined;
}
