import { networks } from '@shared/network/addresses';
import { GROUP_NETWORKS, mayBeBroadcast } from '../network/groups';
import { addressWords, markNetworks } from './address-book';
import type { Traffic } from './traffic';

export const SIDE = { outside: 0, inside: 1, group: 2 } as const;

/** Per address code, its SIDE. A group is multicast, broadcast or unspecified: no host, and on neither side. */
export type Sides = Uint8Array;

export function sidesOf({ addresses, flows }: Traffic, homeNetworks: string[]): Sides {
  const sides = markNetworks(addresses, networks(...homeNetworks));
  const groups = markNetworks(addresses, GROUP_NETWORKS);
  const sends = new Uint8Array(addresses.count);
  for (let flow = 0; flow < flows.count; flow++) {
    sends[flows.src[flow]] = 1;
    if (flows.dstPackets[flow] > 0) sends[flows.dst[flow]] = 1;
  }
  for (let code = 1; code < addresses.count; code++) {
    const isSilent = sides[code] === SIDE.inside && !sends[code];
    if (groups[code] || (isSilent && mayBeBroadcast(addressWords(addresses, code)))) sides[code] = SIDE.group;
  }
  return sides;
}
