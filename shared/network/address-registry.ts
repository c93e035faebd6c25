import registry from '../../resources/address-registry.json';
import { networkCovers, networks, type Network } from './addresses';

/** A block that IANA has given to a registry or another holder, or set aside for a special purpose. */
interface Registration {
  name: string;
  network: Network;
  isSpecial: boolean;
}

const listed = (blocksByName: Record<string, string>, isSpecial: boolean): Registration[] =>
  Object.entries(blocksByName).flatMap(([name, blocks]) =>
    networks(...blocks.split(' ')).map((network) => ({ name, network, isSpecial })),
  );

/** The narrowest first. */
export const REGISTRATIONS = [...listed(registry.special, true), ...listed(registry.holders, false)].sort(
  (a, b) => b.network.prefix - a.network.prefix,
);

/** The narrowest one that holds all of the block. */
export function registrationOf(block: Network): Registration | undefined {
  return REGISTRATIONS.find(({ network }) => networkCovers(network, block));
}
