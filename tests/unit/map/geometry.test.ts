import fc from 'fast-check';
import { expect, test } from 'vitest';
import { registrationOf } from '@shared/network/address-registry';
import { networks } from '@shared/network/addresses';
import { hilbertIndex, hilbertPoint } from '@shared/charts/hilbert';
import {
  addressesIn,
  ALL_IPV4,
  blockAt,
  blocksIn,
  frameOf,
  layOut,
  mergeBlocks,
  networkOfBlock,
  overlap,
} from '@shared/charts/ip-space';

const SEEDED = { seed: 5, numRuns: 200 };
const WHOLE = { ...ALL_IPV4, x: 0, y: 0, size: 65536 };
const address = fc.integer({ min: 0, max: 2 ** 32 - 1 });

test('the curve starts as the well-known map of the Internet does', () => {
  const topRow = [0, 1, 2, 3, 4, 5, 15].map((x) => hilbertIndex(x, 0, 4));
  expect(topRow).toEqual([0, 1, 14, 15, 16, 19, 255]);
});

test('every address has its own point, beside that of the next, and within each of its blocks', () => {
  fc.assert(
    fc.property(address, fc.integer({ min: 0, max: 32 }), (host, prefix) => {
      const [x, y] = hilbertPoint(host, 16);
      expect(hilbertIndex(x, y, 16)).toBe(host);
      const [nextX, nextY] = hilbertPoint(host ^ 1, 16);
      expect(Math.abs(x - nextX) + Math.abs(y - nextY)).toBe(1);
      const frame = frameOf(WHOLE, blockAt(host, prefix));
      expect(frame.width * frame.height).toBe(addressesIn(prefix));
      expect(overlap(frame, { x, y, width: 1, height: 1 })).toBe(true);
    }),
    SEEDED,
  );
});

test('a box gives the addresses that a scan of the square finds, in blocks that merge no further', () => {
  const square = { base: 0xc0a80100, prefix: 24, x: 10, y: 20, size: 160 };
  const hosts = Array.from({ length: 256 }, (_, at) => square.base + at);
  const length = fc.integer({ min: 0, max: 200 });
  fc.assert(
    fc.property(length, length, length, length, (x, y, width, height) => {
      const box = { x: x + 0.5, y: y + 0.5, width, height };
      const blocks = mergeBlocks(blocksIn(square, box, 32));
      const covered = blocks.flatMap(({ base, prefix }) =>
        Array.from({ length: addressesIn(prefix) }, (_, at) => base + at),
      );
      expect(covered).toEqual(hosts.filter((host) => overlap(frameOf(square, blockAt(host, 32)), box)));
      const parents = blocks.map(({ base, prefix }) => JSON.stringify(blockAt(base, prefix - 1)));
      expect(new Set(parents).size).toBe(blocks.length);
    }),
    SEEDED,
  );
});

test.each([1, 2, 5, 16])('%i home networks fit their pane without touching', (count) => {
  const blocks = Array.from({ length: count }, (_, at) => ({
    ...blockAt((at + 1) << 16, 16),
    isMinor: at % 2 === 1,
  }));
  const frames = layOut(blocks, { x: 0, y: 0, width: 540, height: 480 }).map((square) =>
    frameOf(square, square),
  );
  for (const frame of frames) {
    expect(frames.filter((other) => overlap(frame, other))).toEqual([frame]);
    expect(
      Math.min(frame.x, frame.y, 540 - frame.x - frame.width, 480 - frame.y - frame.height),
    ).toBeGreaterThan(0);
  }
});

test.each([
  ['8.8.8.8', 'ARIN'],
  ['193.0.0.0/21', 'RIPE'],
  ['172.0.0.0/8', 'ARIN'],
  ['172.31.255.255', 'Private'],
  ['239.255.255.250', 'Multicast'],
  ['255.255.255.255', 'Broadcast'],
  ['2001::1', 'Teredo'],
  ['2c0f::/16', 'AFRINIC'],
  ['0.0.0.0/0', undefined],
])('%s is registered as %s', (block, name) => expect(registrationOf(networks(block)[0])?.name).toBe(name));

test('every /8 has a holder', () => {
  for (let octet = 0; octet < 256; octet++)
    expect(registrationOf(networkOfBlock(blockAt(octet * 2 ** 24, 8))), `${octet}/8`).toBeDefined();
});
