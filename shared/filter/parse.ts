import { parseNetwork } from '../network/addresses';
import { joined, testing, type Filter, type Test } from './conditions';
import {
  fieldsOf,
  findField,
  operatorsOf,
  PLAIN_VOCABULARY,
  YES_OR_NO,
  type Field,
  type Operator,
  type Vocabulary,
} from './fields';
import { FilterError, keywordOf, tokenise, type Keyword, type Token } from './tokens';
import { bareDomain, nearest, readAmount, readNetwork, readPattern, shown, type Interval } from './values';
import { fieldName } from './write';

/** A value, or with `last` a range. */
interface Item {
  first: Token;
  last?: Token;
}

const MAX_DEPTH = 64;
const MAX_LENGTH = 2_000_000;

class Parser {
  private readonly tokens: Token[];
  private at = 0;

  constructor(
    text: string,
    private readonly vocabulary: Vocabulary,
  ) {
    this.tokens = tokenise(text);
  }

  parse(): Filter {
    const unclosed = this.tokens.find(({ kind }) => kind === 'unclosed');
    if (unclosed) throw new FilterError('This quotation is never closed.', unclosed);
    if (this.tokens.length === 1) return { kind: 'and', parts: [] };
    const filter = this.alternatives(0);
    if (this.next.kind !== 'end') throw this.stray();
    return filter;
  }

  private get next(): Token {
    return this.tokens[this.at];
  }

  private take(keyword: Keyword): boolean {
    const found = keywordOf(this.next) === keyword;
    if (found) this.at++;
    return found;
  }

  /** At the end of the text there is nothing to point at but what came last. */
  private missing(what: string): FilterError {
    const { next } = this;
    if (next.kind !== 'end') return new FilterError(`Expected ${what}, not ${shown(next.text)}.`, next);
    const last = this.tokens[this.at - 1];
    return new FilterError(`Expected ${what} after ${shown(last.text)}.`, last);
  }

  private stray(): FilterError {
    const { next } = this;
    if (keywordOf(next) === ')') return new FilterError('This bracket closes nothing.', next);
    const meant = next.text === '&' ? 'and' : next.text === '|' ? 'or' : undefined;
    return new FilterError(`Expected "and" or "or" before ${shown(next.text)}.`, next, meant);
  }

  private alternatives(depth: number): Filter {
    const alternatives: Filter[] = [];
    do {
      const terms: Filter[] = [];
      do terms.push(this.term(depth));
      while (this.take('and'));
      alternatives.push(joined('and', terms));
    } while (this.take('or'));
    return joined('or', alternatives);
  }

  private term(depth: number): Filter {
    const first = this.next;
    if (depth > MAX_DEPTH) throw new FilterError('This filter is nested too deeply.', first);
    if (this.take('not')) return { kind: 'not', part: this.term(depth + 1) };
    if (this.take('(')) {
      const inner = this.alternatives(depth + 1);
      if (this.take(')')) return inner;
      throw this.next.kind === 'end' ? new FilterError('This bracket is never closed.', first) : this.stray();
    }
    if (keywordOf(first) || (first.kind !== 'word' && first.kind !== 'column')) throw this.missing('a field');
    this.at++;
    const network = first.kind === 'word' && parseNetwork(first.text);
    if (!network) return this.comparison(this.field(first), first);
    return this.testing(findField('host', PLAIN_VOCABULARY) as Field, {
      kind: 'networks',
      networks: [network],
    });
  }

  private field(token: Token): Field {
    const field = findField(token.text, this.vocabulary);
    if (field) return field;
    const names = fieldsOf(this.vocabulary).map(({ name }) => name);
    const meant = nearest(token.text, names);
    const standsAlone = this.next.kind === 'end' || ['and', 'or', ')'].includes(keywordOf(this.next) ?? '');
    const search = standsAlone ? `name contains ${JSON.stringify(token.text.slice(0, 255))}` : undefined;
    throw new FilterError(
      `There is no field ${shown(token.text)}.`,
      token,
      meant ? fieldName(meant) : search,
    );
  }

  private comparison(field: Field, name: Token): Filter {
    if (field.type === 'flag') {
      return field.within ? parseFilter(field.within) : { kind: 'flag', field: field.name };
    }
    const inverted = this.take('not');
    const operator = keywordOf(this.next) as Operator;
    if (!operatorsOf(field).includes(operator)) {
      const isEnded = this.next.kind === 'end' || ['and', 'or', ')'].includes(operator);
      if (isEnded && !inverted) return this.presence(field, name);
      throw this.missing(`one of ${operatorsOf(field).join(' ')}`);
    }
    this.at++;
    const test = this.test(field, operator, this.items(field, operator));
    return this.testing(field, test, inverted !== (operator === '!='));
  }

  /** As in Wireshark, `http.host` alone asks for the flows that have one. */
  private presence(field: Field, name: Token): Filter {
    if (field.type === 'text' && !field.operators)
      return this.testing(field, { kind: 'text', match: 'any', texts: [] });
    const isOptional = field.name === 'tunnel' || field.choices === YES_OR_NO;
    if (isOptional) return this.testing(field, { kind: 'numbers', intervals: [{ low: 1, high: Infinity }] });
    throw new FilterError(`Compare ${field.name} with something: ${operatorsOf(field).join(' ')}`, name);
  }

  private testing(field: Field, test: Test, negated = false): Filter {
    return testing(field, test, field.within ? parseFilter(field.within) : undefined, negated);
  }

  private items(field: Field, operator: Operator): Item[] {
    const opener = this.next;
    const takesRanges = operatorsOf(field).includes('<') && ['=', '!=', 'in'].includes(operator);
    const item = (): Item => ({
      first: this.value(),
      last: takesRanges && this.take('..') ? this.value() : undefined,
    });
    const closer = /[<>]/.test(operator) ? null : this.take('{') ? '}' : this.take('(') ? ')' : null;
    if (!closer) return [item()];
    const items: Item[] = [];
    while (!this.take(closer)) {
      if (this.next.kind === 'end') throw new FilterError('This list is never closed.', opener);
      items.push(item());
      this.take(',');
    }
    return items;
  }

  private value(): Token {
    const token = this.next;
    const isJoiner = ['and', 'or'].includes(keywordOf(token) ?? '');
    if (isJoiner || (token.kind !== 'word' && token.kind !== 'string')) throw this.missing('a value');
    this.at++;
    return token;
  }

  private test(field: Field, operator: Operator, items: Item[]): Test {
    const tokens = items.map(({ first }) => first);
    if (field.type === 'address') return { kind: 'networks', networks: tokens.map(readNetwork) };
    if (field.type === 'key') return { kind: 'keys', keys: tokens.map((token) => this.key(field, token)) };
    if (field.type !== 'text')
      return { kind: 'numbers', intervals: items.map((item) => this.interval(field, operator, item)) };
    if (operator === 'matches') return { kind: 'text', match: operator, texts: tokens.map(readPattern) };
    const texts = tokens.map(({ text }) => (operator === 'under' ? bareDomain(text) : text));
    return { kind: 'text', match: operator === 'contains' || operator === 'under' ? operator : '=', texts };
  }

  private key({ name }: Field, token: Token): string {
    if (name !== 'detector') return token.text;
    const [id, { detectors }] = [token.text.toLowerCase(), this.vocabulary];
    if (!detectors || detectors.includes(id)) return id;
    throw new FilterError(`There is no detector ${shown(id)}.`, token, nearest(id, detectors));
  }

  private interval(field: Field, operator: Operator, { first, last }: Item): Interval {
    const { whole, point } = readAmount(first, field, this.vocabulary.timeZone);
    if (last) {
      const { high, withoutHigh } = readAmount(last, field, this.vocabulary.timeZone).point;
      if (high >= point.low) return { low: point.low, high, withoutHigh };
      throw new FilterError('This range ends before it begins.', { start: first.start, end: last.end });
    }
    if (operator === '<') return { low: -Infinity, high: point.low, withoutHigh: true };
    if (operator === '<=') return { ...point, low: -Infinity };
    if (operator === '>') return { low: point.high, high: Infinity, withoutLow: !point.withoutHigh };
    return operator === '>=' ? { low: point.low, high: Infinity } : whole;
  }
}

/** Throws a `FilterError` that points at the fault. */
export function parseFilter(text: string, vocabulary = PLAIN_VOCABULARY): Filter {
  if (text.length <= MAX_LENGTH) return new Parser(text, vocabulary).parse();
  throw new FilterError('This filter is too long.', { start: MAX_LENGTH, end: text.length });
}

/** What is wrong with a filter, if anything. */
export function filterError(text: string, vocabulary?: Vocabulary): FilterError | undefined {
  try {
    parseFilter(text, vocabulary);
    return undefined;
  } catch (error) {
    if (error instanceof FilterError) return error;
    throw error;
  }
}
