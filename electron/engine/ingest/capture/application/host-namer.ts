import { IPV4_MARK } from '@shared/network/addresses';
import { KeyIndex } from '../../../base/columns/key-index';

/** A naming is the four words of an address, and the text code of its name. */
export const NAMING_WORDS = 5;

/** Names given to addresses, which may never appear in a flow. */
export class HostNamer {
  private readonly named = new KeyIndex();
  private readonly pairs = new KeyIndex();

  name(a: number, b: number, c: number, d: number, name: number): void {
    // Block lists answer with the unspecified address, which DHCP clients send from.
    if (name !== 0 && (d !== 0 || a !== 0)) this.pairs.add(this.named.add(a, b, c, d), name);
  }

  /** For an address of 4 or 16 bytes. */
  nameBytes(bytes: Buffer, at: number, length: number, name: number): void {
    const last = bytes.readInt32BE(at + length - 4);
    if (length === 4) this.name(0, 0, IPV4_MARK, last, name);
    else this.name(bytes.readInt32BE(at), bytes.readInt32BE(at + 4), bytes.readInt32BE(at + 8), last, name);
  }

  get count(): number {
    return this.pairs.size;
  }

  /** The namings, end to end. */
  finish(): Int32Array {
    const namings = new Int32Array(NAMING_WORDS * this.count);
    for (let pair = 0; pair < this.count; pair++) {
      const address = 4 * this.pairs.words[4 * pair];
      namings.set(this.named.words.subarray(address, address + 4), NAMING_WORDS * pair);
      namings[NAMING_WORDS * pair + 4] = this.pairs.words[4 * pair + 1];
    }
    return namings;
  }
}
