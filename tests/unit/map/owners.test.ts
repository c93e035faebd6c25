import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bundledOwners } from '@engine/features/regions/bundled-owners';
import { parseAddress } from '@shared/network/addresses';

const owners = bundledOwners();
const keyOf = (address: string) => owners.find(parseAddress(address)!).region.key;

test('the packed owners agree with their source at both ends of its IPv4 ranges', () => {
  const rows = readFileSync('node_modules/@ip-location-db/asn/asn-ipv4.csv', 'utf8').trim().split('\n');
  for (const [first, last, number] of rows.filter((_, at) => at % 499 === 0).map((row) => row.split(',')))
    expect([keyOf(first), keyOf(last)]).toEqual([`AS${number}`, `AS${number}`]);
});

test('IPv6 has owners too, and private addresses have none', () => {
  expect(['2001:4860:4860::8888', '10.0.0.1', 'fd00::1', '::1'].map(keyOf)).toEqual(['AS15169', '', '', '']);
});
