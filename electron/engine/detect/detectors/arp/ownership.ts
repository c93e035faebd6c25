import { group } from 'd3';
import type { Habits } from '../../kit/define';
import type { AddressClaim, Neighbourhood } from './claims';

const FEWEST_UNASKED = 3;
/** Of a hardware address with more claims, the first tell what it is. */
const MOST_CONSULTED = 24;

export const addressFact = ({ address }: AddressClaim): string => `claim ${address}`;
export const claimFact = (claim: AddressClaim): string => `${addressFact(claim)} ${claim.mac}`;

export const isPushed = ({ unasked, count }: AddressClaim): boolean =>
  unasked >= FEWEST_UNASKED && 2 * unasked > count;

interface Ownership {
  byAddress: Map<string, AddressClaim[]>;
  byMac: Map<string, AddressClaim[]>;
  /** The claims that something speaks against. */
  doubtful: AddressClaim[];
  ownerOf: (claim: AddressClaim) => AddressClaim;
  isSlipped: (claim: AddressClaim) => boolean;
  differsFromBaseline: (claim: AddressClaim) => boolean;
}

export function settleOwnership({ claims, leases, isGateway }: Neighbourhood, habits: Habits): Ownership {
  const byAddress = group(claims, ({ address }) => address);
  const byMac = group(claims, ({ mac }) => mac);
  /** Whoever has the lease, or sends the address's packets, or else came first without pushing. */
  const owners = new Map(
    [...byAddress].map(([address, all]) => [
      address,
      all.find(({ mac }) => leases.has(`${address} ${mac}`)) ??
        all.find((claim) => claim.isInFrames && !isPushed(claim)) ??
        all.find((claim) => !isPushed(claim)) ??
        all[0],
    ]),
  );
  const ownerOf = (claim: AddressClaim): AddressClaim => owners.get(claim.address) ?? claim;
  const differsFromBaseline = (claim: AddressClaim): boolean =>
    addressFact(claim) in habits && !(claimFact(claim) in habits);
  const unproven = claims.filter(
    (claim) =>
      claim.count > 0 && !leases.has(`${claim.address} ${claim.mac}`) && !(claimFact(claim) in habits),
  );
  /** A router has many addresses, and by proxy asks for some that it answers for. A host has no such excuse. */
  const isHost = (mac: string, claimed: AddressClaim): boolean => {
    const others = (byMac.get(mac) ?? [])
      .slice(0, MOST_CONSULTED)
      .filter((other) => other !== claimed && other.protocol === claimed.protocol);
    return others.length > 0 && !others.some(({ address }) => isGateway(address));
  };
  /** One message is enough to poison a neighbour, and the rightful owner need never be heard. */
  const isSlipped = (claim: AddressClaim): boolean =>
    !claim.isInFrames &&
    (claim.isDisowned ||
      (claim.unasked > 0 && 2 * claim.unasked >= claim.count && isGateway(claim.address))) &&
    isHost(claim.mac, claim);
  const isDoubtful = (claim: AddressClaim): boolean =>
    ownerOf(claim) !== claim ||
    differsFromBaseline(claim) ||
    isSlipped(claim) ||
    (isPushed(claim) && !claim.isInFrames && (byMac.get(claim.mac)?.length ?? 0) > 1);
  const doubted = new Set(unproven.filter(isDoubtful).map(({ mac }) => mac));
  // A spoofer that leaves puts things right in the owners' names, which is no fault of theirs.
  const isForged = ({ sentBy }: AddressClaim): boolean => sentBy !== undefined && !doubted.has(sentBy);

  const doubtful = unproven.filter((claim) => isDoubtful(claim) || isForged(claim));
  return { byAddress, byMac, doubtful, ownerOf, isSlipped, differsFromBaseline };
}
