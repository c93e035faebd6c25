/** Address blocks as people write them: with a netmask, a wildcard or as a range, as well as in CIDR notation. */
import { formatNetwork, IPV4_MARK, IPV4_PREFIX, parseAddress, parseNetwork, type Network } from './addresses';

const IPV4 = String.raw`\d{1,3}(?:\.\d{1,3}){3}`;
const WITH_MASK = new RegExp(
  String.raw`(${IPV4})(?:[ \t]+(?:(?:net)?mask:?[ \t]+)?|[ \t]*/[ \t]*)((?:255|0)(?:\.\d{1,3}){3})`,
  'gi',
);
/** Two addresses of different networks with a dash between them are more likely a caller and its peer. */
const SPACED_RANGE = /\b((\d{1,3}\.\d{1,3}\.)\d{1,3}\.\d{1,3})[ \t]+(?:[-–—]|to)[ \t]+(?=\2\d)/g;

const ipv4Of = (text: string): number | undefined =>
  text.includes(':') ? undefined : parseAddress(text)?.[3];

/** The length of a netmask, or of its inverse as access lists write it. */
function lengthOfMask(text: string): number | undefined {
  const mask = ipv4Of(text);
  if (!mask) return undefined;
  const hostBits = mask >= 2 ** 31 ? ~mask : mask;
  return (hostBits & (hostBits + 1)) === 0 ? Math.clz32(hostBits) : undefined;
}

/** The fewest blocks that hold just these addresses. */
function blocksBetween(first: number, last: number): Network[] {
  const blocks: Network[] = [];
  for (let start = first; start <= last;) {
    let bits = 0;
    while (start % 2 ** (bits + 1) === 0 && start + 2 ** (bits + 1) - 1 <= last) bits++;
    blocks.push({ words: [0, 0, IPV4_MARK, start], prefix: IPV4_PREFIX + 32 - bits });
    start += 2 ** bits;
  }
  return blocks;
}

/** Makes one word of each address with its netmask, and of each range. */
export function closeUpBlocks(text: string): string {
  return text
    .replace(WITH_MASK, (whole, address: string, mask: string) =>
      mask === '0.0.0.0' ? whole : `${address}/${mask}`,
    )
    .replace(SPACED_RANGE, '$1-');
}

/** One word: `10.1.1.0/24`, `10.1.1.0/255.255.255.0`, `10.1.1.*`, `10.1.1.5-10.1.1.9` or `10.1.1.5-9`. */
export function parseBlocks(word: string): Network[] | null {
  const [, address, mask] = /^([\d.]+)\/(\d+\.[\d.]+)$/.exec(word) ?? [];
  const [, fixed, wild] = /^(\d+(?:\.\d+){0,2})((?:\.[*x]){1,3})$/i.exec(word) ?? [];
  const [, from, to] = /^([\d.]+)[-–—]([\d.]+)$/.exec(word) ?? [];
  if (from) {
    const [first, last] = [ipv4Of(from), ipv4Of(to.includes('.') ? to : from.replace(/\d+$/, to))];
    return first !== undefined && last !== undefined && first <= last ? blocksBetween(first, last) : null;
  }
  let cidr = word;
  if (address) cidr = `${address}/${lengthOfMask(mask)}`;
  if (fixed) cidr = `${fixed}${wild.replace(/[*x]/gi, '0')}/${8 * fixed.split('.').length}`;
  const network = parseNetwork(cidr);
  return network && [network];
}

/** A list that holds nothing but blocks, in CIDR notation; and its words that are none. */
export function readBlockList(text: string): { blocks: string[]; unread: string[] } {
  const words = closeUpBlocks(text)
    .split(/[\s,;]+/)
    .filter(Boolean);
  return {
    blocks: words.flatMap((word) => parseBlocks(word)?.map(formatNetwork) ?? []),
    unread: words.filter((word) => !parseBlocks(word)),
  };
}
