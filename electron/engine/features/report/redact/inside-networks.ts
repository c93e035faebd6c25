import { rollup } from 'd3';
import {
  networkCovers,
  networkOf,
  networks,
  parseNetwork,
  PRIVATE_IPV4,
  type Network,
} from '@shared/network/addresses';

/** Inside, whatever the home networks say. The last holds solicited-node groups, which repeat the end of an address. */
const ALWAYS_INSIDE = [...PRIVATE_IPV4, '169.254.0.0/16', 'fc00::/7', 'fe80::/10', 'ff02::1:ff00:0/104'];

/**
 * Gives a function that reads an address or a block, if that overlaps the inside: a pattern may name the whole
 * subnet around a smaller home network.
 */
export function insideNetworkReader(homeNetworks: string[]): (text: string) => Network | undefined {
  const home = networks(...homeNetworks, ...ALWAYS_INSIDE);
  // There may be thousands, but they have few lengths.
  const byPrefix = [
    ...rollup(
      home,
      (blocks) => new Set(blocks.map(({ words }) => words.join())),
      ({ prefix }) => prefix,
    ),
  ];
  const overlaps = (network: Network): boolean =>
    byPrefix.some(([prefix, bases]) => bases.has(networkOf(network.words, prefix).words.join())) ||
    (network.prefix < 128 && home.some((block) => networkCovers(network, block)));
  const read = new Map<string, Network | undefined>();
  return (text) => {
    if (!read.has(text)) {
      const network = parseNetwork(text);
      read.set(text, network && overlaps(network) ? network : undefined);
    }
    return read.get(text);
  };
}
