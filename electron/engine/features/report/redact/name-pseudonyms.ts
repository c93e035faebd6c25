import { PERCENT_ESCAPE } from './address-pseudonyms';
import { isCommonWord } from './common-words';
import type { InsideNames } from './inside-names';
import type { Ledger } from './ledger';

const NAME = new RegExp(String.raw`${PERCENT_ESCAPE}|[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*…?`, 'giu');
const ONE_NAME = /^[\p{L}\p{N}_.-]+$/u;
const SEPARATOR = /([._-])/;
/** In labels, or in the pieces between dots, dashes and underscores. */
const LONGEST_RUN = 12;
const SHORTEST_PART = 4;

interface Meaning {
  kind: string;
  /** The spelling that all of its spellings share a pseudonym under. */
  original: string;
}

const escapeRegExp = (text: string): string =>
  text.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${(sign.codePointAt(0) ?? 0).toString(16)}}`);

/** Replaces inside names and accounts, also where they are only a part of a longer name. */
export class NamePseudonyms {
  private readonly meanings = new Map<string, Meaning>();
  /** The first piece of each spelling, which spares most words a search. */
  private readonly starts = new Set<string>();
  private readonly phrases: RegExp;
  private readonly spellings: string;

  /** `given` are the analyst's names and those of files, by kind. `choices` overrule all else, word by word. */
  constructor(
    private readonly inside: InsideNames,
    given: Map<string, string>,
    private readonly choices: Record<string, boolean>,
    private readonly ledger: Ledger,
  ) {
    const learn = (spelling: string, kind: string, original = spelling): void => {
      if (!this.meanings.has(spelling)) this.meanings.set(spelling, { kind, original });
      this.starts.add(spelling.split(SEPARATOR, 1)[0]);
    };
    for (const name of [...inside.names].sort((a, b) => b.length - a.length)) {
      const labels = name.split('.');
      const original = this.meanings.get(name)?.original ?? name;
      for (let count = labels.length; count > 0; count--)
        if (!/^(?:_|www\.[^.]+$)/.test(labels.slice(0, count).join('.')))
          learn(labels.slice(0, count).join('.'), 'name', original);
    }
    for (const account of inside.accounts) learn(account, 'user');
    for (const [phrase, kind] of given) learn(phrase, kind);
    for (const [word, replaces] of Object.entries(choices)) if (replaces) learn(word, 'word');

    const spellings = [...this.meanings.keys()];
    const phrases = spellings
      .filter((spelling) => given.get(spelling) === 'file' || !ONE_NAME.test(spelling))
      .sort((a, b) => b.length - a.length);
    this.phrases = new RegExp(
      `(?<![\\p{L}\\p{N}])(?:${[...phrases.map(escapeRegExp), '(?!)'].join('|')})(?![\\p{L}\\p{N}])`,
      'giu',
    );
    this.spellings = [...spellings, ...inside.domains].map((spelling) => `\n${spelling}`).join('');
  }

  /** Names that are everyday words too, and so stay unless they stand alone. */
  get ambiguous(): string[] {
    return [...this.meanings.keys()].filter((word) => isCommonWord(word) && /\p{L}{3}/u.test(word));
  }

  /** Comes first, since the name of a file may hold an address. */
  applyPhrases(text: string): string {
    return text.replace(this.phrases, (phrase) => this.of(phrase.toLowerCase()) ?? phrase);
  }

  apply(text: string): string {
    return text.replace(NAME, (name: string, at: number) => {
      const [before, after] = [
        text.slice(Math.max(0, at - 14), at),
        text.slice(at + name.length, at + name.length + 9),
      ];
      const standsAlone =
        name === text ||
        /(?:["“\\]|host-\d+ \(|used by |ogin as )$/.test(before) ||
        /^ \(host-\d/.test(after);
      if (name.endsWith('…')) return this.ofStart(name.slice(0, -1)) ?? name;
      return (standsAlone ? this.of(name.toLowerCase(), true) : undefined) ?? this.ofName(name);
    });
  }

  /** For what a filter looks for within names. */
  ofPart(part: string): string | undefined {
    const word = part.toLowerCase();
    const tells = word.length >= SHORTEST_PART && !/^\.?(?:[a-z]{2,3}|arpa)$/.test(word);
    return tells && this.spellings.includes(word) && this.choices[word] !== false
      ? (this.of(word, true) ?? this.ledger.pseudonym('name', word))
      : undefined;
  }

  private of(spelling: string, evenIfCommon = false): string | undefined {
    const meaning = this.meanings.get(spelling);
    if (!meaning) return undefined;
    const choice = [spelling, meaning.original]
      .map((word) => this.choiceOn(word))
      .find((own) => own !== undefined);
    const isWord = isCommonWord(spelling) && !(evenIfCommon && /\p{L}/u.test(spelling));
    return (choice ?? !isWord) ? this.ledger.pseudonym(meaning.kind, meaning.original) : undefined;
  }

  private choiceOn(word: string): boolean | undefined {
    return Object.hasOwn(this.choices, word) ? this.choices[word] : undefined;
  }

  /** A name that a view cut short. */
  private ofStart(start: string): string | undefined {
    const replaced = this.ofName(start);
    if (replaced !== start) return replaced;
    const word = start.toLowerCase();
    const isInside = word.length >= SHORTEST_PART && this.spellings.includes(`\n${word}`);
    return isInside ? this.ledger.pseudonym('name', `${word}…`) : undefined;
  }

  private ofName(name: string): string {
    const labels = name.split('.');
    const end = this.endOfInsideDomain(labels.map((label) => label.toLowerCase()));
    if (end === 0) return this.ofPieces(name);
    const front = labels.slice(0, end).join('.');
    const word = front.toLowerCase();
    const replaced =
      this.of(word) ?? (this.choiceOn(word) === false ? front : this.ledger.pseudonym('name', word));
    return [replaced, ...labels.slice(end)].join('.');
  }

  /** How many labels lie before the end of the last inside domain. An ending such as "local" counts only at the end. */
  private endOfInsideDomain(labels: string[]): number {
    for (let end = Math.min(labels.length, LONGEST_RUN * LONGEST_RUN); end > 1; end--) {
      for (let length = end === labels.length ? 1 : 2; length <= Math.min(end, 4); length++)
        if (this.inside.domains.has(labels.slice(end - length, end).join('.'))) return end;
    }
    return 0;
  }

  /** Replaces the longest run of pieces that is known, from each piece on. */
  private ofPieces(name: string): string {
    const pieces = name.split(SEPARATOR);
    for (let at = 0; at < pieces.length; at += 2) {
      if (!this.starts.has(pieces[at].toLowerCase())) continue;
      for (let end = Math.min(pieces.length, at + 2 * LONGEST_RUN - 1); end > at; end -= 2) {
        const pseudonym = this.of(pieces.slice(at, end).join('').toLowerCase());
        if (pseudonym === undefined) continue;
        pieces.fill('', at, end)[at] = pseudonym;
        break;
      }
    }
    return pieces.join('');
  }
}
