import ipaddr from 'ipaddr.js';

/** 128 bits, most significant word first. IPv4 is held as ::ffff:a.b.c.d, so one code path serves both. */
export type AddressWords = readonly [number, number, number, number];

/** An address block. `prefix` counts from the top of all 128 bits, so an IPv4 /24 has 120. */
export interface Network {
  words: AddressWords;
  prefix: number;
}

export const IPV4_MARK = 0xffff;
export const IPV4_PREFIX = 96;

export function isIpv4([a, b, c]: AddressWords): boolean {
  return a === 0 && b === 0 && c === IPV4_MARK;
}

export function formatIpv4(value: number): string {
  return `${value >>> 24}.${(value >>> 16) & 255}.${(value >>> 8) & 255}.${value & 255}`;
}

/** Dotted IPv4, or IPv6 as in RFC 5952. */
export function formatAddress(words: AddressWords): string {
  if (isIpv4(words)) return formatIpv4(words[3]);
  return new ipaddr.IPv6(words.flatMap((word) => [word >>> 16, word & 0xffff])).toRFC5952String();
}

const DOTTED = /^(0|[1-9]\d{0,2})\.(0|[1-9]\d{0,2})\.(0|[1-9]\d{0,2})\.(0|[1-9]\d{0,2})$/;

export function parseAddress(text: string): AddressWords | null {
  // Block lists hold these by the hundred thousand, and the library takes ten times as long.
  const parts = DOTTED.exec(text)?.slice(1).map(Number);
  if (parts?.every((part) => part < 256))
    return [0, 0, IPV4_MARK, parts.reduce((sum, part) => 256 * sum + part)];
  const valid = text.includes(':') ? ipaddr.IPv6.isValid(text) : ipaddr.IPv4.isValidFourPartDecimal(text);
  if (!valid) return null;
  const bytes = new DataView(Uint8Array.from(ipaddr.parse(text).toByteArray()).buffer);
  if (bytes.byteLength === 4) return [0, 0, IPV4_MARK, bytes.getUint32(0)];
  return [bytes.getUint32(0), bytes.getUint32(4), bytes.getUint32(8), bytes.getUint32(12)];
}

/** The bits of word `index` (0 to 3) that lie inside a prefix. */
export function prefixMask(prefix: number, index: number): number {
  const bits = prefix - 32 * index;
  return bits <= 0 ? 0 : bits >= 32 ? 0xffffffff : (0xffffffff << (32 - bits)) >>> 0;
}

export function networkOf(words: AddressWords, prefix: number): Network {
  const masked = (index: number): number => (words[index] & prefixMask(prefix, index)) >>> 0;
  return { words: [masked(0), masked(1), masked(2), masked(3)], prefix };
}

/** CIDR notation, or a single address. */
export function parseNetwork(text: string): Network | null {
  const [, address, length] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text.trim()) ?? [];
  const words = address === undefined ? null : parseAddress(address);
  if (!words) return null;
  const prefix = length === undefined ? 128 : Number(length) + (address.includes(':') ? 0 : IPV4_PREFIX);
  return prefix > 128 ? null : networkOf(words, prefix);
}

export function formatNetwork({ words, prefix }: Network): string {
  return `${formatAddress(words)}/${isIpv4(words) ? prefix - IPV4_PREFIX : prefix}`;
}

export function networkContains({ words: base, prefix }: Network, words: AddressWords): boolean {
  for (let index = 3; index >= 0; index--) {
    if ((words[index] ^ base[index]) & prefixMask(prefix, index)) return false;
  }
  return true;
}

export function networkCovers(outer: Network, inner: Network): boolean {
  return outer.prefix <= inner.prefix && networkContains(outer, inner.words);
}

/** How many leading bits two addresses share. */
export function commonPrefix(one: AddressWords, other: AddressWords): number {
  const word = one.findIndex((value, at) => value !== other[at]);
  return word < 0 ? 128 : 32 * word + Math.clz32(one[word] ^ other[word]);
}

/** A block in CIDR notation, but a single address without its length. */
export function formatBlock(network: Network): string {
  return network.prefix === 128 ? formatAddress(network.words) : formatNetwork(network);
}

/** RFC 1918. */
export const PRIVATE_IPV4 = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'];

/** For constants: a mistyped block is a programming error. */
export function networks(...blocks: string[]): Network[] {
  return blocks.map((block) => {
    const network = parseNetwork(block);
    if (!network) throw new Error(`${block} is not a network`);
    return network;
  });
}
