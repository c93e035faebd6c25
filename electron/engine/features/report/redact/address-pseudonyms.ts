import { formatBlock, type Network } from '@shared/network/addresses';
import { insideNetworkReader } from './inside-networks';
import type { Ledger } from './ledger';

export const PERCENT_ESCAPE = '%[0-9a-f]{2}';
const REVERSE_NAME = /(?:\d{1,3}\.){1,4}in-addr\.arpa/gi;
/** Also with the dashes of host names, the underscores of file names, and defanged dots. */
const IPV4 = new RegExp(
  String.raw`(?:(?<!\d)|(?<=${PERCENT_ESCAPE}))(?=(\d{1,3}(?:(?:[._-]|\[\.\]|%2e)\d{1,3}){3})(\/\d{1,2}(?![\d.]))?)`,
  'gi',
);
const CUT_IPV4 = /(?<![\d.])\d{1,3}\.\d{1,3}(?:\.\d{0,3}){0,2}(?:…|\.[x*]\b|\.\*)/gi;
const IPV6 = /(?:[0-9a-f]{0,4}:){2,7}[0-9a-f]{0,4}(?:\/\d{1,3}|…)?/gi;
const MAC = /\b[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5}\b(?!:)/gi;

/** Replaces hardware addresses, and inside addresses however they are spelled. */
export class AddressPseudonyms {
  private readonly insideNetwork: (text: string) => Network | undefined;

  constructor(
    homeNetworks: string[],
    private readonly ledger: Ledger,
  ) {
    this.insideNetwork = insideNetworkReader(homeNetworks);
  }

  apply(text: string): string {
    return this.replaceIpv4(
      text
        .replace(REVERSE_NAME, (name) => this.ofReverseName(name))
        .replace(MAC, (mac) => this.ledger.pseudonym('mac', mac.toLowerCase().replaceAll('-', ':')))
        .replace(IPV6, (candidate) => this.ofIpv6(candidate)),
    ).replace(CUT_IPV4, (start) => (this.startsInside(start.match(/\d+/g) ?? []) ? '[inside]' : start));
  }

  private ofNetwork(text: string): string | undefined {
    const network = this.insideNetwork(text);
    return (
      network && this.ledger.pseudonym(network.prefix === 128 ? 'host' : 'network', formatBlock(network))
    );
  }

  private startsInside(octets: string[]): boolean {
    const base = [...octets, '0', '0', '0'].slice(0, 4).join('.');
    return !!this.insideNetwork(`${base}/${8 * Math.min(3, octets.length)}`);
  }

  private ofReverseName(name: string): string {
    const octets = (name.match(/\d+/g) ?? []).reverse();
    return this.startsInside(octets)
      ? `${this.ofNetwork(octets.join('.')) ?? '[inside]'}.in-addr.arpa`
      : name;
  }

  private ofIpv6(candidate: string): string {
    if (candidate.endsWith('…')) return '[address]';
    // Times of day look alike, and the parser is slow to refuse them.
    if (!candidate.includes('::') && candidate.split(':').length < 8) return candidate;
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
