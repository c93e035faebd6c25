import { isIpv4, networkContains, networks, type AddressWords } from '@shared/network/addresses';

/** Multicast, the limited broadcast address, and "this host" before it has an address (RFC 6890). */
export const GROUP_NETWORKS = networks(
  '224.0.0.0/4',
  '255.255.255.255/32',
  '0.0.0.0/32',
  'ff00::/8',
  '::/128',
);

/** The broadcast address of a /24 or a wider subnet, unless it is seen to send. */
export function mayBeBroadcast(words: AddressWords): boolean {
  return isIpv4(words) && (words[3] & 0xff) === 0xff;
}

/** For what must be decided from the address alone. Once all traffic is known, its `Sides` tell. */
export function isGroupAddress(words: AddressWords): boolean {
  return mayBeBroadcast(words) || GROUP_NETWORKS.some((network) => networkContains(network, words));
}
