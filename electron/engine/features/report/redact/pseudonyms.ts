import { basename } from 'node:path';
import { rollups } from 'd3';
import type { Doubt, Replacement } from '@shared/api/reports';
import { originOf, replaceUris } from '../../../network/masking';
import type { Analysis } from '../../kit/analysis';
import { AddressPseudonyms } from './address-pseudonyms';
import { isCommonWord } from './common-words';
import { insideNamesOf } from './inside-names';
import { Ledger } from './ledger';
import { NamePseudonyms } from './name-pseudonyms';

export const WITHHELD = '[withheld]';

/** Keys are hashes of addresses and Community IDs of endpoints, and both can be found by trying. */
const HASHES = /\b[0-9a-f]{16}\b(?!\.\w)|\b1:[A-Za-z0-9+/]{27}=/g;
const MAIL_ADDRESS = /(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}/g;
const CLAUSE =
  /(?<![\w.])([\w.]{1,40})( *(?:[=!]?=|contains|matches|under|in) *)("(?:[^"\\]|\\.){0,2000}"|\{[^{}]{0,4000}\})/g;
/** Of events, only the fields that hold a name or a protocol's own word keep their values in a filter. */
const CONTENT_FIELD =
  /^(?:url|payload|user_agent|\w+\.(?!(?:query|host|server_name|account|domain|workstation|protocol|method|type|action|result|operation|interface_name|ja[34]|sha256)$)[\w.]+)$/;
/** A capital in the middle of a sentence. */
const PROPER_NOUN = /(?<=[\p{Ll},] )\p{Lu}\p{Ll}{2,}(?: \p{Lu}\p{Ll}+){0,2}(?![\p{L}\p{N}])/gu;
const MOST_DOUBTS = 200;

type Source = Pick<Analysis, 'scene' | 'work' | 'baselinePaths'>;

/** The analyst's names for hosts and the names of files, which may hold anything. */
function givenNames({ scene, work, baselinePaths }: Source): Map<string, string> {
  const given = new Map<string, string>();
  for (const { kind, name } of work.annotations)
    if (kind === 'host' && name) given.set(name.toLowerCase(), 'name');
  for (const name of [
    ...scene.traffic.files.map((file) => file.name),
    ...baselinePaths.map((path) => basename(path)),
  ]) {
    given.set(name.toLowerCase(), 'file');
    const stem = name.toLowerCase().replace(/(\.[a-z]\w*)+$/, '');
    if (/[^a-z]/.test(stem)) given.set(stem, 'file');
  }
  return given;
}

/** Replaces what would identify the inside of a network, wherever it stands in a text, the same way each time. */
export class Pseudonyms {
  private readonly ledger = new Ledger();
  private readonly addresses: AddressPseudonyms;
  private readonly names: NamePseudonyms;
  /** Why a word may tell of the inside although it stays. */
  private readonly suspects = new Map<string, string>();
  private readonly prose = new Set<string>();

  constructor(
    source: Source,
    private readonly choices: Record<string, boolean> = {},
  ) {
    const inside = insideNamesOf(source.scene);
    this.addresses = new AddressPseudonyms(source.scene.homeNetworks, this.ledger);
    this.names = new NamePseudonyms(inside, givenNames(source), choices, this.ledger);
    for (const domain of inside.domains)
      if (domain.includes('.') && !isCommonWord(domain.split('.')[0]))
        this.suspects.set(domain.split('.')[0], 'Part of an inside domain');
    for (const word of this.names.ambiguous) this.suspects.set(word, 'Also the name of a host or account');
  }

  get replacements(): Replacement[] {
    return this.ledger.replacements;
  }

  /** What stayed in the analyst's own words, and that only they can judge. */
  get doubts(): Doubt[] {
    const found = [...this.prose].flatMap((text) => {
      const urls: string[] = [];
      const rest = replaceUris(text, (uri) => (uri.includes(WITHHELD) || urls.push(uri), ''));
      return [
        ...urls.map((word) => ({ word, why: 'A URL or path' })),
        ...(rest.toLowerCase().match(/[\p{L}\p{N}-]+/gu) ?? []).flatMap((word) => {
          const why = this.suspects.get(word);
          return why ? { word, why } : [];
        }),
        ...(rest.match(PROPER_NOUN) ?? [])
          .filter((word) => !isCommonWord(word.toLowerCase()) && !this.suspects.has(word.toLowerCase()))
          .map((word) => ({ word, why: 'Perhaps a person or an organisation' })),
      ];
    });
    return rollups(
      found,
      (all) => ({ ...all[0], count: all.length }),
      ({ word }) => word.toLowerCase(),
    )
      .flatMap(([word, doubt]) => (this.choices[word] === false ? [] : doubt))
      .slice(0, MOST_DOUBTS);
  }

  /** For what Oddflow wrote, in which a URL is captured content. */
  apply(text: string): string {
    return this.replace(replaceUris(text, (uri) => (/^\/\d+$/.test(uri) ? uri : withoutPath(uri))));
  }

  /** For what the analyst wrote, which stays whole but for what is inside. */
  applyToProse(text: string): string {
    const replaced = this.replace(
      replaceUris(text, (uri) => {
        if (this.choices[uri.toLowerCase()]) return withoutPath(uri);
        const origin = originOf(uri);
        return origin && this.replace(origin) !== origin ? withoutPath(uri) : uri;
      }),
    );
    this.prose.add(replaced);
    return replaced;
  }

  private replace(text: string): string {
    const withheld = text
      .replace(HASHES, WITHHELD)
      .replace(CLAUSE, (clause, field: string, operator: string, value: string) => {
        if (CONTENT_FIELD.test(field) || operator.includes('matches')) return field + operator + WITHHELD;
        const pseudonym = operator.includes('contains') && this.names.ofPart(value.slice(1, -1));
        return pseudonym ? `${field}${operator}"${pseudonym}"` : clause;
      });
    const unphrased = this.names
      .applyPhrases(withheld)
      .replace(MAIL_ADDRESS, (address) =>
        this.choices[address.toLowerCase()] === false
          ? address
          : this.ledger.pseudonym('mail', address.toLowerCase()),
      );
    return this.names.apply(this.addresses.apply(unphrased));
  }
}

function withoutPath(uri: string): string {
  const origin = originOf(uri);
  return origin === '' ? WITHHELD : uri.length > origin.length + 1 ? `${origin}/${WITHHELD}` : uri;
}
