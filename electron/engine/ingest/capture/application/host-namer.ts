import { IPV4_MARK } from '@shared/network/addresses';
import { KeyIndex } from '../../../base/columns/key-index';
import type { AddressBookBuilder } from '../../../traffic/address-book';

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

  /** Adds to `found` the address code and name of each host that the traffic holds. */
  addKnown(addresses: AddressBookBuilder, found: KeyIndex): void {
    const { words } = this.named;
    for (let pair = 0; pair < this.pairs.size; pair++) {
      const at = 4 * this.pairs.words[4 * pair];
      const code = addresses.find(words[at], words[at + 1], words[at + 2], words[at + 3]);
      if (code > 0) found.add(code, this.pairs.words[4 * pair + 1]);
    }
  }
}
