import { sharedColumn } from '@shared/base/memory';
import { prefixMask, type Network } from '@shared/network/addresses';
import { firstPassing } from '../base/columns/order';
import { allRows } from '../base/columns/rows';
import type { AddressBook } from '../traffic/address-book';
import type { Connection } from './duckdb/connection';

/** The addresses in numeric order. The database knows an address by its place, so a block is a range of numbers. */
export class AddressOrder {
  /** Per address code. "No address" has place 0. */
  readonly places: Uint32Array;

  private constructor(
    private readonly book: AddressBook,
    /** Per place, the address code. */
    readonly codes: Uint32Array,
  ) {
    this.places = sharedColumn(Uint32Array, book.count);
    for (let place = 0; place < codes.length; place++) this.places[codes[place]] = place;
  }

  static async of(book: AddressBook, connection: Connection): Promise<AddressOrder> {
    const { count, words } = book;
    const [a, b, c, d] = [0, 1, 2, 3].map((word) => ({ words, word }));
    const table = { name: 'words', inputs: [book], source: () => ({ code: { rows: count }, a, b, c, d }) };
    const sql = 'SELECT code FROM store.words ORDER BY code > 0, a, b, c, d';
    return new AddressOrder(book, await connection.using([table], (calls) => calls.numbers(sql, [])));
  }

  /** For the pool, where there is no database to sort. */
  static withoutDatabase(book: AddressBook): AddressOrder {
    const { count, words } = book;
    const differ = (a: number, b: number, word: number): number => words[4 * a + word] - words[4 * b + word];
    const codes = allRows(count);
    codes
      .subarray(1)
      .sort((a, b) => differ(a, b, 0) || differ(a, b, 1) || differ(a, b, 2) || differ(a, b, 3));
    return new AddressOrder(book, codes);
  }

  /** The places of a block's addresses, both included. `high` is below `low` if it has none. */
  placesIn(network: Network): { low: number; high: number } {
    return { low: this.firstPlace(network, 0), high: this.firstPlace(network, 1) - 1 };
  }

  /** With `side` 0, the first place that is not before the block; with 1, the first that is after it. */
  private firstPlace({ words, prefix }: Network, side: 0 | 1): number {
    return firstPassing(1, this.codes.length, (place) => {
      let difference = 0;
      for (let word = 0; word < 4 && difference === 0; word++) {
        const masked = this.book.words[4 * this.codes[place] + word] & prefixMask(prefix, word);
        difference = (masked >>> 0) - words[word];
      }
      return difference >= side;
    });
  }
}
