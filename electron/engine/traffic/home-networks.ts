import { totalOf } from '@shared/base/statistics';
import {
  commonPrefix,
  formatNetwork,
  IPV4_PREFIX,
  isIpv4,
  networkOf,
  networks,
  PRIVATE_IPV4,
  type Network,
} from '@shared/network/addresses';
import { KeyIndex } from '../base/columns/key-index';
import { addressWords, markNetworks, nextInNetwork, NO_ADDRESS, type AddressBook } from './address-book';
import { hasFailed } from './flow-table';
import type { Traffic } from './traffic';

/** Blocks that the Internet does not route (RFC 6890), so whoever uses them is near. */
export const LOCAL = [
  ...PRIVATE_IPV4,
  '100.64.0.0/10',
  '198.18.0.0/15',
  '169.254.0.0/16',
  '127.0.0.0/8',
  'fc00::/7',
  'fe80::/10',
  '::1/128',
];
/** Multicast, broadcast and "this host". */
const NOBODY = ['224.0.0.0/3', '0.0.0.0/8', 'ff00::/8', '::/128'];

/** The widest block that is taken for one site, and the narrowest for more than one host. */
const PREFIXES = { 4: { site: IPV4_PREFIX + 16, subnet: IPV4_PREFIX + 24 }, 6: { site: 48, subnet: 64 } };
const MAX_SAMPLED_FLOWS = 100_000;
const MAX_SITES = 16;
/** Even 10.0.0.0/8 is under half a percent of random addresses. */
const FORGED = { hosts: 5, share: 0.01 };
/** A site explains this share of the pairs that are still unexplained, and this share of all pairs. */
const MIN_SHARE = { unexplained: 0.1, all: 0.03 };

type Talk = Pick<Traffic, 'flows' | 'addresses'>;

/** Two hosts that talked, neither of them local. A host that is nobody has the site -1. */
interface Pair {
  hosts: [src: number, dst: number];
  sites: [src: number, dst: number];
  served: boolean;
}

/**
 * Local blocks that occur in the traffic, and public ones that look like the place of capture. Nearly every flow
 * has an end at home, so those are the few blocks that take part in most pairs of public hosts.
 */
export function inferHomeNetworks(traffic: Talk): string[] {
  const { addresses } = traffic;
  const present = LOCAL.filter((block) => isInUse(traffic, networks(block)[0]));
  const local = markNetworks(addresses, networks(...present));
  const nobody = markNetworks(addresses, networks(...NOBODY));
  const families = ([4, 6] as const).map((version) => ({
    version,
    ...publicPairs(traffic, version, local, nobody),
  }));
  const sites = families.flatMap(({ version, pairs, routed }) => {
    // A version in which nobody was served is stray probes, unless it is much of the traffic.
    const whole = pairs.some(({ served }) => served) ? routed : families[0].routed + families[1].routed;
    return coveringSites(pairs, whole).map((hosts) => blockAround(addresses, hosts, version));
  });
  return sites.length + present.length > 0 ? [...sites, ...present] : PRIVATE_IPV4;
}

/** A flood from random sources forges local addresses too: many, each seen about once, none ever called. */
function isInUse({ flows, addresses }: Talk, block: Network): boolean {
  if (nextInNetwork(addresses, block) === addresses.count) return false;
  if (!isIpv4(block.words)) return true;
  const within = markNetworks(addresses, [block]);
  let begun = 0;
  for (let flow = 0; flow < flows.count; flow++) {
    if (within[flows.dst[flow]] || (within[flows.src[flow]] && flows.srcPackets[flow] > 1)) return true;
    begun += within[flows.src[flow]];
  }
  const hosts = totalOf(within);
  return hosts < FORGED.hosts || begun > 2 * hosts || begun > FORGED.share * flows.count;
}

/** `routed` also counts the pairs of a public and a local host, which are explained already. */
function publicPairs(
  { flows, addresses }: Talk,
  version: 4 | 6,
  local: Uint8Array,
  nobody: Uint8Array,
): { pairs: Pair[]; routed: number } {
  const [seen, sites] = [new KeyIndex(), new KeyIndex()];
  const siteOf = (host: number): number =>
    nobody[host] ? -1 : sites.add(...networkOf(addressWords(addresses, host), PREFIXES[version].site).words);
  const pairs: Pair[] = [];
  for (let flow = 0; flow < flows.count; flow += Math.ceil(flows.count / MAX_SAMPLED_FLOWS)) {
    const [src, dst] = [flows.src[flow], flows.dst[flow]];
    if (
      src === NO_ADDRESS ||
      dst === NO_ADDRESS ||
      ((local[src] | nobody[src]) & (local[dst] | nobody[dst])) === 1
    )
      continue;
    if (isIpv4(addressWords(addresses, src)) !== (version === 4) || seen.size > seen.add(src, dst)) continue;
    // CICFlowMeter writes ARP frames as protocol 0, with other bytes in place of the addresses.
    if (local[src] || local[dst] || flows.proto[flow] === 0) continue;
    pairs.push({
      hosts: [src, dst],
      sites: [siteOf(src), siteOf(dst)],
      served: flows.dstPackets[flow] > 0 && !hasFailed(flows, flow),
    });
  }
  // Neighbours of an exposed host talk to it without being at home, so pairs within a site count only if there are no others.
  const crossing = pairs.filter(({ sites: [from, to] }) => from !== to);
  return { pairs: crossing.length > 0 ? crossing : pairs, routed: seen.size };
}

/** Picks the site in the most pairs, again and again, and gives the hosts of each. */
function coveringSites(pairs: Pair[], routed: number): number[][] {
  const found: number[][] = [];
  while (pairs.length > 0 && found.length < MAX_SITES) {
    const weights = new Map<number, number>();
    // Between two sites that only talk to each other, home is the client that was served or the target that refused.
    const TIE = 0.5 / pairs.length;
    for (const { sites, served } of pairs) {
      sites.forEach((site, end) => {
        if (site >= 0) weights.set(site, (weights.get(site) ?? 0) + 1 + (served === (end === 0) ? TIE : 0));
      });
    }
    const [best, weight] = [...weights].reduce((most, entry) => (entry[1] > most[1] ? entry : most));
    if (weight < MIN_SHARE.unexplained * pairs.length || weight < MIN_SHARE.all * routed) break;
    found.push(pairs.flatMap(({ hosts, sites }) => hosts.filter((_, end) => sites[end] === best)));
    pairs = pairs.filter(({ sites }) => !sites.includes(best));
  }
  return found;
}

/** One IPv4 host stands alone. An IPv6 host changes its address within its subnet. */
function blockAround(addresses: AddressBook, hosts: number[], version: 4 | 6): string {
  const first = addressWords(addresses, hosts[0]);
  const shared = hosts.reduce(
    (least, host) => Math.min(least, commonPrefix(first, addressWords(addresses, host))),
    128,
  );
  const prefix = shared === 128 && version === 4 ? shared : Math.min(shared, PREFIXES[version].subnet);
  return formatNetwork(networkOf(first, prefix));
}
