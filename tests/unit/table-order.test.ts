import { expect, test } from 'vitest';
import { sortedByCell } from '@shared/network/table-order';

const sorted = (cells, descending = false) => sortedByCell(cells, (cell) => cell, descending);

test('addresses sort as addresses, IPv4 first, and blocks by their start and then their size', () => {
  const ascending = [
    '9.0.0.1',
    '10.0.0.0/8',
    '10.0.0.0/24',
    '10.0.0.9',
    '10.0.0.10',
    '200.1.1.1',
    '::1',
    '2001:db8::a',
    '2001:db8::10',
    'fe80::1',
  ];
  expect(sorted(ascending.toSorted())).toEqual(ascending);
  expect(sorted(ascending, true)).toEqual(ascending.toReversed());
});

test('numbers in text count as numbers, and empty cells come last either way', () => {
  expect(sorted(['', 'tcp/443', 'TCP/80', null, 'icmp'])).toEqual(['icmp', 'TCP/80', 'tcp/443', '', null]);
  expect(sorted([NaN, 2, -1, 10], true)).toEqual([10, 2, -1, NaN]);
});
