import {
  blockAt,
  blockCovers,
  blockOfNetwork,
  type Block,
  type WeightedBlock,
} from '@shared/charts/ip-space';
import { isIpv4, networks } from '@shared/network/addresses';
import { firstPassing } from '../../base/columns/order';
import { addressWords } from '../../traffic/address-book';
import type { Scene } from '../../traffic/behaviours/scene';

const MAX_SQUARES = 9;
/** More could not be read, so scattered networks then share the blocks around them. */
const MAX_NETWORK_SQUARES = 64;
/** A square with less than this share of the most hosts, and of the most flows, is minor. */
const MINOR_SHARE = 0.1;
const SITE_PREFIX = 16;
/** A few hosts are shown within their /24, or within their home network if that is narrower. */
const SUBNET_PREFIX = 24;
const NARROWEST_PREFIX = 28;

function withoutNested(blocks: Block[]): Block[] {
  const kept: Block[] = [];
  for (const block of blocks.toSorted((a, b) => a.base - b.base || a.prefix - b.prefix))
    if (kept.length === 0 || !blockCovers(kept[kept.length - 1], block)) kept.push(block);
  return kept;
}

function weighted({ traffic: { addresses, flows }, inside }: Scene, squares: Block[]): WeightedBlock[] {
  const flowsOf = new Uint32Array(addresses.count);
  for (const ends of [flows.src, flows.dst])
    for (let flow = 0; flow < flows.count; flow++) flowsOf[ends[flow]]++;
  const [hosts, busy] = [squares.map(() => 0), squares.map(() => 0)];
  for (let code = 1; code < addresses.count; code++) {
    if (!inside[code] || !isIpv4(addressWords(addresses, code))) continue;
    const at =
      firstPassing(0, squares.length, (next) => squares[next].base > addresses.words[4 * code + 3]) - 1;
    hosts[at]++;
    busy[at] += flowsOf[code];
  }
  const isFew = (counts: number[], at: number): boolean => counts[at] < MINOR_SHARE * Math.max(...counts);
  return squares.map((square, at) => ({ ...square, isMinor: isFew(hosts, at) && isFew(busy, at) }));
}

/** The squares that show the IPv4 hosts at home: one per /16 in use if those are few, else one per network. */
export function homeBlocks(scene: Scene): WeightedBlock[] {
  const [{ inside, homeNetworks }, { addresses }] = [scene, scene.traffic];
  const found: number[] = [];
  for (let code = 1; code < addresses.count; code++)
    if (inside[code] && isIpv4(addressWords(addresses, code))) found.push(addresses.words[4 * code + 3]);
  const hosts = Uint32Array.from(found).sort();
  const homes = withoutNested(
    networks(...homeNetworks)
      .filter(({ words }) => isIpv4(words))
      .map(blockOfNetwork),
  );

  function squaresBy(partPrefix: number): Block[] {
    const squares: Block[] = [];
    for (let low = 0, high; low < hosts.length; low = high) {
      // A wide block of IPv6 can take in IPv4 too.
      const before = homes.at(firstPassing(0, homes.length, (at) => homes[at].base > hosts[low]) - 1);
      const home = before && blockCovers(before, blockAt(hosts[low], 32)) ? before : blockAt(hosts[low], 8);
      const part = blockAt(hosts[low], Math.max(home.prefix, partPrefix));
      high = firstPassing(low, hosts.length, (at) => !blockCovers(part, blockAt(hosts[at], 32)));
      const longest = Math.min(NARROWEST_PREFIX, Math.max(SUBNET_PREFIX, home.prefix));
      const shared = Math.min(longest, Math.clz32(hosts[low] ^ hosts[high - 1]));
      squares.push(blockAt(hosts[low], shared - (shared % 2)));
    }
    return withoutNested(squares);
  }

  const bySite = squaresBy(SITE_PREFIX);
  let squares = bySite.length <= MAX_SQUARES ? bySite : squaresBy(0);
  for (let prefix = SUBNET_PREFIX; squares.length > MAX_NETWORK_SQUARES; prefix -= 2)
    squares = withoutNested(squares.map((square) => blockAt(square.base, Math.min(square.prefix, prefix))));
  return weighted(scene, squares);
}
