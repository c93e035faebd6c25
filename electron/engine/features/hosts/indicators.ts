import { domainToASCII } from 'node:url';
import { parse } from 'tldts';
import type { Indicator } from '@shared/api/hosts';
import { bareDomain } from '@shared/filter/values';
import { formatBlock, parseNetwork, type Network } from '@shared/network/addresses';
import { closeUpBlocks, parseBlocks } from '@shared/network/blocks';

export type Wanted = Pick<Indicator, 'text' | 'kind'> & { blocks?: Network[] };

const DOMAIN = /^(?:[\w-]{1,63}\.)+[a-z][a-z\d-]{1,62}$/;
/** Endings that the root zone does not have, but names do. */
const OTHER_ENDING =
  /\.(example|test|invalid|localhost|local|localdomain|lan|internal|intranet|corp|home|onion|i2p|bit)$/;
const FILE_NAME =
  /^[^/\\]+\.(exe|dll|sys|scr|msi|lnk|iso|img|bin|dat|elf|apk|jar|bat|cmd|ps1|vbs|vbe|jse?|wsf|hta|php|jsp|aspx?|rar|7z|gz|cab|pdf|rtf|(doc|xls|ppt)[xm]?)$/;
const DIGESTS: [Indicator['kind'], RegExp][] = [
  ['sha256', /^[\da-f]{64}$/],
  ['ja3', /^[\da-f]{32}$/],
  ['ja4', /^[tqd][\da-z]{9}_[\da-f]{12}_[\da-f]{12}$/],
];
/** A word like this was meant to be looked for, so it must not be passed over in silence. */
const LOOKS_WANTED = /\d\.\d+\.\d|[\da-f]{30}|[\da-f]{2}:[\da-f]*:[\da-f]*:|\w{2}\.[a-z]{2}/i;
/** No name is longer, and a URL's host is within this. */
const LONGEST_WORD = 600;

/** Reports break up addresses and links so that nobody follows them by mistake. */
function refang(line: string): string {
  return line
    .replace(/ ?[[({] ?(?:\.|dot) ?[\])}] ?|\\\./gi, '.')
    .replace(/\[(:|:\/\/|\/|@)\]/g, '$1')
    .replace(/\p{Cf}/gu, '');
}

function ofBlocks(blocks: Network[], written: string): Wanted {
  if (blocks.length > 1) return { text: written, kind: 'network', blocks };
  return { text: formatBlock(blocks[0]), kind: blocks[0].prefix === 128 ? 'address' : 'network', blocks };
}

/** The address or domain that a link, a mail address or a bare host names. */
function hostIn(word: string): Wanted | null {
  const isLink = word.includes('://');
  // Without a scheme, what follows the slash was meant as a length or a mask.
  if (!isLink && /^[\d.]+\/[\d.]+$/.test(word)) return null;
  const host = word
    .replace(/^.*?:\/\//, '')
    .replace(/[/?#].*/, '')
    .replace(/^.*@/, '');
  const withoutPort = host.replace(/:\d*$/, '').replace(/^\[|\]$/g, '');
  const network = parseNetwork(host) ?? parseNetwork(withoutPort);
  if (network) return ofBlocks([network], word);
  const domain = domainToASCII(bareDomain(withoutPort));
  const isDomain = DOMAIN.test(domain) && (isLink || parse(domain).isIcann || OTHER_ENDING.test(domain));
  return isDomain ? { text: domain, kind: 'domain' } : null;
}

function wantedIn(word: string): Wanted | null {
  const blocks = parseBlocks(word);
  if (blocks) return ofBlocks(blocks, word);
  const text = word.toLowerCase();
  const digest = DIGESTS.find(([, shape]) => shape.test(text));
  if (digest) return { text, kind: digest[0] };
  const host = hostIn(word);
  if (host) return host;
  const [, labelled] = /^[a-z][\w-]*[:=](?!\\)(.+)/i.exec(word) ?? [];
  if (labelled) return wantedIn(labelled);
  const name = text.replace(/.*[/\\]/, '');
  return FILE_NAME.test(name) ? { text: name, kind: 'file' } : null;
}

/** Without the marks of emphasis and the punctuation around it. The star of `10.1.1.*` stays. */
const trimmed = (word: string): string =>
  word
    .slice(0, LONGEST_WORD)
    .replace(/^[*_~•-]+|(?:[.!?_~]|(?<!\d\.|\*\.)\*)+$/g, '')
    .replace(/^\[([^\]]*)\]$/, '$1');

/** What can be looked for in a list, a CSV file or a paragraph of a report, each once; and the words or lines that could not be read. */
export function readIndicators(text: string): { wanted: Wanted[]; unread: string[] } {
  const wanted = new Map<string, Wanted>();
  const unread: string[] = [];
  for (const line of text.split(/[\r\n]+/).map((each) => each.trim())) {
    if (line === '' || line.startsWith('#')) continue;
    const words = closeUpBlocks(refang(line))
      .split(/[\s,;|"'`<>(){}“”‘’]+/)
      .map(trimmed);
    const found = words.map(wantedIn);
    for (const each of found) if (each) wanted.set(each.text, each);
    if (found.some(Boolean))
      unread.push(...words.filter((word, at) => !found[at] && LOOKS_WANTED.test(word)));
    else unread.push(line);
  }
  return { wanted: [...wanted.values()], unread };
}
