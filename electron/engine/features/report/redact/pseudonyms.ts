import { getDomain } from 'tldts';
import {
  formatAddress,
  formatNetwork,
  networkContains,
  networks,
  parseAddress,
  parseNetwork,
  PRIVATE_IPV4,
  type Network,
} from '@shared/network/addresses';
import type { Assessed } from '../../kit/analysis';
import { insideHostNames } from './inside-names';

/** Inside, whatever the home networks say. The last holds solicited-node groups, which repeat the end of an address. */
const ALWAYS_INSIDE = networks(
  ...PRIVATE_IPV4,
  '169.254.0.0/16',
  'fc00::/7',
  'fe80::/10',
  'ff02::1:ff00:0/104',
);
const INSIDE_ENDINGS = [
  'local',
  'lan',
  'internal',
  'intranet',
  'corp',
  'home',
  'localdomain',
  'home.arpa',
  'ip6.arpa',
];

const PERCENT_ESCAPE = '%[0-9a-f]{2}';
const REVERSE_NAME = /(?:\d{1,3}\.){1,4}in-addr\.arpa/gi;
/** Also with the dashes of host names, the underscores of file names, and defanged dots. */
const IPV4 = new RegExp(
  String.raw`(?:(?<!\d)|(?<=${PERCENT_ESCAPE}))(?=(\d{1,3}(?:(?:[._-]|\[\.\]|%2e)\d{1,3}){3})(\/\d{1,2}(?![\d.]))?)`,
  'gi',
);
const CUT_IPV4 = /(?<![\d.])\d{1,3}\.\d{1,3}(?:\.\d{0,3}){0,2}(?:…|\.[x*]\b|\.\*)/gi;
const IPV6 = /(?:[0-9a-f]{0,4}:){2,7}[0-9a-f]{0,4}(?:\/\d{1,3}|…)?/gi;
const MAC = /\b[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5}\b(?!:)/gi;
const NAME = new RegExp(String.raw`${PERCENT_ESCAPE}|[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*…?`, 'giu');
/** Keys are hashes of addresses and Community IDs of endpoints, and both can be found by trying. */
const HASHES = /\b[0-9a-f]{16}\b|\b1:[A-Za-z0-9+/]{27}=/g;
const URL_CLAUSE = /\b(url|http\.request\.uri) *(=|==|!=|contains|matches) *"(?:[^"\\]|\\.)*"/g;

const escapeRegExp = (text: string): string =>
  text.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${(sign.codePointAt(0) ?? 0).toString(16)}}`);

/** Replaces what would identify the inside of a network, wherever it stands in a text, the same way each time. */
export class Pseudonyms {
  private readonly given = new Map<string, string>();
  private readonly counts = new Map<string, number>();
  private readonly home: Network[];
  private readonly names = new Set<string>();
  private readonly domains = new Set(INSIDE_ENDINGS);
  /** Names of files and the analyst's names for hosts, which may hold anything. */
  private readonly phrases = new Map<string, 'file' | 'name'>();
  private readonly phrasePattern: RegExp;

  constructor({ scene, baselinePaths, work }: Pick<Assessed, 'scene' | 'baselinePaths' | 'work'>) {
    const { files } = scene.traffic;
    this.home = [...networks(...scene.homeNetworks), ...ALWAYS_INSIDE];
    insideHostNames(scene).forEach((name) => this.learnName(name));
    for (const { kind, name } of work.annotations)
      if (kind === 'host' && name) this.phrases.set(name.toLowerCase(), 'name');
    for (const name of [
      ...files.map((file) => file.name),
      ...baselinePaths.map((path) => path.split(/[\\/]/).at(-1) ?? ''),
    ]) {
      this.phrases.set(name.toLowerCase(), 'file');
      const stem = name.toLowerCase().replace(/(\.[a-z]\w*)+$/, '');
      if (/[^a-z]/.test(stem)) this.phrases.set(stem, 'file');
    }
    const longestFirst = [...this.phrases.keys()].sort((a, b) => b.length - a.length);
    this.phrasePattern = new RegExp(
      `(?<![\\p{L}\\p{N}])(?:${longestFirst.map(escapeRegExp).join('|')})(?![\\p{L}\\p{N}])`,
      'giu',
    );
  }

  /** Each pseudonym that has been used, with what it stands for. */
  get key(): [string, string][] {
    return [...this.given].map(([original, pseudonym]) => [pseudonym, original]);
  }

  apply(text: string): string {
    const unhashed = text.replace(HASHES, '[withheld]').replace(URL_CLAUSE, '$1 $2 [withheld]');
    const unphrased = unhashed.replace(this.phrasePattern, (phrase) =>
      this.pseudonym(this.phrases.get(phrase.toLowerCase()) ?? 'name', phrase.toLowerCase()),
    );
    const unaddressed = this.replaceIpv4(
      unphrased
        .replace(REVERSE_NAME, (name) => this.ofReverseName(name))
        .replace(MAC, (mac) => this.pseudonym('mac', mac.toLowerCase().replaceAll('-', ':')))
        .replace(IPV6, (candidate) => this.ofIpv6(candidate)),
    ).replace(CUT_IPV4, (start) => (this.startsInside(start.match(/\d+/g) ?? []) ? '[inside]' : start));
    return unaddressed.replace(NAME, (name) =>
      this.isInsideName(name.toLowerCase()) ? this.pseudonym('name', name.toLowerCase()) : name,
    );
  }

  private learnName(name: string): void {
    if (name === '' || parseAddress(name)) return;
    this.names.add(name);
    const [first] = name.split('.');
    // "mail" and "www" tell nothing alone, and are words of the report itself.
    if (/[\d_-]/.test(first) && /[a-z]/.test(first)) this.names.add(first);
    const domain = getDomain(name, { allowPrivateDomains: true });
    if (domain) this.domains.add(domain);
  }

  private isInsideName(name: string): boolean {
    if (name.endsWith('…')) {
      const start = name.slice(0, -1);
      return (
        this.isInsideName(start) ||
        (start.length > 3 && [...this.names].some((known) => known.startsWith(start)))
      );
    }
    const labels = name.split('.');
    if (this.names.has(name) || (labels.length > 1 && this.names.has(labels[0]))) return true;
    return labels.length > 1 && labels.some((_, at) => this.domains.has(labels.slice(at).join('.')));
  }

  private pseudonym(kind: string, original: string): string {
    let pseudonym = this.given.get(original);
    if (pseudonym === undefined) {
      const number = (this.counts.get(kind) ?? 0) + 1;
      this.counts.set(kind, number);
      this.given.set(original, (pseudonym = `${kind}-${number}`));
    }
    return pseudonym;
  }

  private ofNetwork(text: string): string | undefined {
    const network = parseNetwork(text);
    if (!network) return undefined;
    // A pattern may name the whole subnet around a smaller home network.
    const overlaps = (home: Network): boolean =>
      networkContains(home, network.words) || networkContains(network, home.words);
    if (!this.home.some(overlaps)) return undefined;
    return network.prefix === 128
      ? this.pseudonym('host', formatAddress(network.words))
      : this.pseudonym('network', formatNetwork(network));
  }

  private startsInside(octets: string[]): boolean {
    const known = parseNetwork(
      `${[...octets, '0', '0', '0'].slice(0, 4).join('.')}/${8 * Math.min(3, octets.length)}`,
    );
    return (
      !!known &&
      this.home.some((home) => networkContains(home, known.words) || networkContains(known, home.words))
    );
  }

  private ofReverseName(name: string): string {
    const octets = (name.match(/\d+/g) ?? []).reverse();
    return this.startsInside(octets)
      ? `${this.ofNetwork(octets.join('.')) ?? '[inside]'}.in-addr.arpa`
      : name;
  }

  private ofIpv6(candidate: string): string {
    if (candidate.endsWith('…')) return '[address]';
    // A colon before or after the address may belong to the sentence.
    const [, before, address, after] = /^(:(?!:))?(.*?)((?<!:):)?$/.exec(candidate) ?? [];
    return `${before ?? ''}${this.ofNetwork(address) ?? address}${after ?? ''}`;
  }

  /** Every place is tried, because in "7-10.0.0.1" the first four numbers are not the address. */
  private replaceIpv4(text: string): string {
    let [result, from] = ['', 0];
    for (const { index, 1: spelled, 2: length = '' } of text.matchAll(IPV4)) {
      if (index < from) continue;
      const address = spelled
        .split(/[._-]|\[\.\]|%2e/i)
        .map(Number)
        .join('.');
      const pseudonym = this.ofNetwork(address + length);
      if (pseudonym === undefined) continue;
      result += text.slice(from, index) + pseudonym;
      from = index + spelled.length + length.length;
    }
    return result + text.slice(from);
  }
}
