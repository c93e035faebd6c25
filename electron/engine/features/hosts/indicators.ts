import { domainToASCII } from 'node:url';
import type { Indicator } from '@shared/api/hosts';
import { bareDomain } from '@shared/filter/values';
import { formatAddress, formatNetwork, parseNetwork } from '@shared/network/addresses';

export type Wanted = Pick<Indicator, 'text' | 'kind'>;

const DOMAIN = /^(?:[\w-]{1,63}\.)+[a-z][a-z\d-]{1,62}$/;
/** No name is longer, and a URL's host is within this. */
const LONGEST_WORD = 600;

/** Reports break up addresses and links so that nobody follows them by mistake. */
function refang(line: string): string {
  return line
    .replace(/ ?[[({] ?(?:\.|dot) ?[\])}] ?|\\\./gi, '.')
    .replace(/\[(:|:\/\/|\/|@)\]/g, '$1')
    .replace(/\p{Cf}/gu, '');
}

function wantedIn(word: string): Wanted | null {
  const bare = word.replace(/^[a-z]+:\/\/|^[a-z_]+=/i, '').replace(/[.!?]+$/, '');
  const host = bare.replace(/[/?#].*/, '').replace(/^.*@/, '');
  const withoutPort = host.replace(/:\d*$/, '').replace(/^\[|\]$/g, '');
  // After a scheme, "/8" is a path.
  const network =
    (word.includes('://') ? null : parseNetwork(bare)) ?? parseNetwork(host) ?? parseNetwork(withoutPort);
  if (network?.prefix === 128) return { text: formatAddress(network.words), kind: 'address' };
  if (network) return { text: formatNetwork(network), kind: 'network' };
  const domain = domainToASCII(bareDomain(withoutPort));
  return DOMAIN.test(domain) ? { text: domain, kind: 'domain' } : null;
}

/** The addresses, blocks and domains in a list, a CSV file or a paragraph of a report, each once. */
export function readIndicators(text: string): { wanted: Wanted[]; unread: string[] } {
  const wanted = new Map<string, Wanted>();
  const unread: string[] = [];
  for (const line of text.split(/[\r\n]+/).map((each) => each.trim())) {
    if (line === '' || line.startsWith('#')) continue;
    const words = refang(line).split(/[\s,;|"'`<>(){}“”‘’]+/);
    const found = words.flatMap((word) => wantedIn(word.slice(0, LONGEST_WORD)) ?? []);
    for (const each of found) wanted.set(each.text, each);
    if (found.length === 0) unread.push(line);
  }
  return { wanted: [...wanted.values()], unread };
}
