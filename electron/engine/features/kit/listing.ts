import type { RowsWanted, Top } from '@shared/api/hosts';
import { sortedByCell, type TableOrder } from '@shared/network/table-order';
import { heaviest, mapTop } from '../../base/columns/heaviest';

/** A table whose rows have codes below `size`. It is sorted whole, and only the rows that are asked for are made. */
export interface Listing<Row> {
  size: number;
  /** The usual order, heaviest first. A code that weighs 0 is no row. */
  weight: (code: number) => number;
  row: (code: number) => Row;
  /** By the field that they sort. No number is negative. */
  numbers: Record<string, (code: number) => number>;
  texts: Record<string, (code: number) => string>;
}

function inOrder(listing: Listing<unknown>, order: TableOrder | null, count: number): Top<number> {
  const { size, weight, numbers, texts } = listing;
  if (order && Object.hasOwn(numbers, order.by)) {
    const numberOf = numbers[order.by];
    const power = order.descending ? 1 : -1;
    return heaviest(size, (code) => (weight(code) > 0 ? (1 + (numberOf(code) || 0)) ** power : 0), count);
  }
  if (!order || !Object.hasOwn(texts, order.by)) return heaviest(size, weight, count);
  const codes: number[] = [];
  for (let code = 0; code < size; code++) if (weight(code) > 0) codes.push(code);
  return {
    total: codes.length,
    rows: sortedByCell(codes, texts[order.by], order.descending).slice(0, count),
  };
}

export function firstRows<Row>(listing: Listing<Row>, { order, count }: RowsWanted): Top<Row> {
  return mapTop(inOrder(listing, order, count), listing.row);
}

export function* allRows<Row>(listing: Listing<Row>, order: TableOrder | null): Generator<Row> {
  for (const code of inOrder(listing, order, listing.size).rows) yield listing.row(code);
}
