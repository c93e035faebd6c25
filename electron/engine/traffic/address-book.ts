import { sharedColumn } from '@shared/base/memory';
import {
  formatAddress,
  IPV4_MARK,
  parseAddress,
  prefixMask,
  type AddressWords,
  type Network,
} from '@shared/network/addresses';
import { KeyIndex } from '../base/columns/key-index';

/** The distinct addresses of a case, four words each. Code 0 stands for "no address". */
export interface AddressBook {
  count: number;
  words: Uint32Array;
}

export const NO_ADDRESS = 0;

export class AddressBookBuilder {
  private readonly index = new KeyIndex();

  constructor() {
    // An arbitrary address in the discard block 100::/64 (RFC 6666) holds the place of NO_ADDRESS.
    this.index.add(0x01000000, 0, 0x6e6f2061, 0x64647273);
  }

  get count(): number {
    return this.index.size;
  }

  add(a: number, b: number, c: number, d: number): number {
    return this.index.add(a, b, c, d);
  }

  /** The code of an address that was added, or a negative number. */
  find(a: number, b: number, c: number, d: number): number {
    return this.index.find(a, b, c, d);
  }

  addIpv4(value: number): number {
    return this.index.add(0, 0, IPV4_MARK, value);
  }

  wordsOf(code: number): AddressWords {
    const { words } = this.index;
    return [
      words[4 * code] >>> 0,
      words[4 * code + 1] >>> 0,
      words[4 * code + 2] >>> 0,
      words[4 * code + 3] >>> 0,
    ];
  }

  finish(): AddressBook {
    const count = this.index.size;
    const words = sharedColumn(Uint32Array, 4 * count);
    words.set(this.index.words.subarray(0, 4 * count));
    return { count, words };
  }
}

export function addressWords({ words }: AddressBook, code: number): AddressWords {
  return [words[4 * code], words[4 * code + 1], words[4 * code + 2], words[4 * code + 3]];
}

export function addressText(book: AddressBook, code: number): string {
  return code === NO_ADDRESS ? '' : formatAddress(addressWords(book, code));
}

/** The code of an address, or NO_ADDRESS. It scans the book, so it is for single look-ups. */
export function findAddress({ count, words }: AddressBook, text: string): number {
  const wanted = parseAddress(text);
  for (let code = 1; wanted && code < count; code++) {
    if (words[4 * code + 3] === wanted[3] && wanted.every((word, at) => words[4 * code + at] === word))
      return code;
  }
  return NO_ADDRESS;
}

/** The first code from `from` on whose address lies in the network, or `book.count`. */
export function nextInNetwork(
  { count, words }: AddressBook,
  { words: base, prefix }: Network,
  from = 1,
): number {
  let code = from;
  for (; code < count; code++) {
    let word = 3;
    while (word >= 0 && ((words[4 * code + word] ^ base[word]) & prefixMask(prefix, word)) === 0) word--;
    if (word < 0) break;
  }
  return code;
}

/** Per address code, 1 if it lies in any of the networks. */
export function markNetworks(book: AddressBook, networks: readonly Network[]): Uint8Array {
  const marks = sharedColumn(Uint8Array, book.count);
  for (const network of networks) {
    for (let code = 0; (code = nextInNetwork(book, network, code + 1)) < book.count;) marks[code] = 1;
  }
  return marks;
}
