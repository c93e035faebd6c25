import { IPV4_MARK, parseAddress, type AddressWords } from '@shared/network/addresses';
import { ABSENT } from '@shared/network/protocols';

const POINT = 0x2e;
const ZERO = 0x30;
/** SonicWall adds the interface after the port, Cisco parts the port with a slash, and tcpdump with a point. */
const WITH_PORT = /^(?:\[(.+)\]|((?:\d+\.){3}\d+))(?:[:./](\d{1,5})|:(?=:)|(?<=\]))(?::[\w:.-]*)?$/;
/** A host's name beside its address, or the length of a prefix that is the whole address. */
const ADORNED = /^[\w.-]+ ?[([]([\da-f]*[.:][\da-f.:]+)[)\]]$|^([\da-f.:]+)(?: \([^()]*\)|\/(?:32|128))$/i;
const HARDWARE_ADDRESS = /^[\da-f]{1,2}([:-][\da-f]{1,2}){5}$/i;

/** The value of a dotted IPv4 address, or -1. Padding zeros, as SiLK can print them, are not octal. */
export function dottedAddress(bytes: Uint8Array, start: number, end: number): number {
  let value = 0;
  let at = start;
  for (let part = 0; part < 4; part++, at++) {
    const from = at;
    let octet = 0;
    for (; at < end && bytes[at] !== POINT; at++) {
      const digit = bytes[at] - ZERO;
      if (digit < 0 || digit > 9 || at - from > 2) return -1;
      octet = 10 * octet + digit;
    }
    if (at === from || octet > 255) return -1;
    value = (value << 8) | octet;
  }
  return at === end + 1 ? value >>> 0 : -1;
}

export interface Endpoint {
  words: AddressWords;
  port: number;
}

/** An address in any notation: IPv6, with its port, or IPv4 as one number. */
export function parseEndpoint(text: string): Endpoint | null {
  // Smaller numbers would lie in 0.0.0.0/8: they are row numbers or codes that stand in for addresses.
  if (/^\d+$/.test(text) && Number(text) >= 2 ** 24 && Number(text) < 2 ** 32)
    return { words: [0, 0, IPV4_MARK, Number(text)], port: ABSENT };
  // Reports write "10[.]0[.]0[.]1", so that nobody follows it as a link.
  const bare = text.replaceAll('[.]', '.').replace(ADORNED, '$1$2');
  const [, bracketed, dotted, port = ABSENT] = WITH_PORT.exec(bare) ?? [];
  const address = bracketed ?? dotted ?? bare;
  const value = dottedAddress(Buffer.from(address), 0, address.length);
  // The library throws inside for what it refuses, which is slow, so it sees only likely addresses.
  const likely = /^[\da-f]*:[\da-f:.]+(%\w+)?$/i.test(address) && !isHardwareAddress(address);
  const words = value >= 0 ? ([0, 0, IPV4_MARK, value] as const) : likely ? parseAddress(address) : null;
  return words && Number(port) <= 0xffff ? { words, port: Number(port) } : null;
}

export function isHardwareAddress(text: string): boolean {
  return HARDWARE_ADDRESS.test(text);
}
