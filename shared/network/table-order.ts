import { isIpv4, parseNetwork } from './addresses';

export type Cell = string | number | null;

/** `by` names a column. */
export interface TableOrder {
  by: string;
  descending: boolean;
}

/** Made on first use, because Intl takes 20 ms to start. */
let collator: Intl.Collator | undefined;

/** Numbers come before IPv4, IPv4 before IPv6, and that before other text. */
type Key = { kind: 0 | 1 | 2; numbers: readonly number[] } | { kind: 3; text: string };

function keyOf(cell: string | number): Key {
  if (typeof cell === 'number') return { kind: 0, numbers: [cell] };
  const block = /^[\da-f]*[.:][\da-f.:/]+$/i.test(cell) && parseNetwork(cell);
  if (!block) return { kind: 3, text: cell };
  return { kind: isIpv4(block.words) ? 1 : 2, numbers: [...block.words, block.prefix] };
}

function compare(a: Key, b: Key): number {
  if (a.kind === 3 && b.kind === 3)
    return (collator ??= new Intl.Collator('en', { numeric: true })).compare(a.text, b.text);
  if (a.kind === 3 || b.kind === 3 || a.kind !== b.kind) return a.kind - b.kind;
  const at = a.numbers.findIndex((number, place) => number !== b.numbers[place]);
  return at < 0 ? 0 : a.numbers[at] - b.numbers[at];
}

const isEmpty = (cell: Cell): boolean => cell === null || cell === '' || Number.isNaN(cell);

/** Sorts as people expect: addresses as addresses, tcp/80 before tcp/443, and empty cells last either way. Ties keep their order. */
export function sortedByCell<Row>(
  rows: readonly Row[],
  cellOf: (row: Row) => Cell,
  descending: boolean,
): Row[] {
  const filled: { row: Row; key: Key }[] = [];
  const empty: Row[] = [];
  for (const row of rows) {
    const cell = cellOf(row);
    if (cell === null || isEmpty(cell)) empty.push(row);
    else filled.push({ row, key: keyOf(cell) });
  }
  filled.sort((a, b) => (descending ? compare(b.key, a.key) : compare(a.key, b.key)));
  return filled.map(({ row }) => row).concat(empty);
}
