import { group } from 'd3';
import { formatDuration, plural } from '@shared/base/units';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { AddressClaim } from '../../../traffic/traffic';
import { behaviourDetector, clue, type Habits, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { address, listed } from '../../kit/words';

const hostIdentity = (scene: Scene, claim: AddressClaim): string => `claim ${address(scene, claim.address)}`;
const identityOf = (scene: Scene, claim: AddressClaim): string =>
  `${hostIdentity(scene, claim)} ${claim.mac}`;

function find(scene: Scene, habits: Habits): Candidate[] | string {
  // A host that probes for a free address sends 0.0.0.0 as its own.
  const claims = scene.traffic.claims
    .filter((claim) => address(scene, claim.address) !== '0.0.0.0')
    .sort((a, b) => a.start - b.start);
  if (claims.length === 0) return 'there is no ARP traffic';
  const byAddress = group(claims, (claim) => claim.address);
  const byMac = group(claims, (claim) => claim.mac);
  const firstOwner = (claim: AddressClaim): AddressClaim => byAddress.get(claim.address)?.[0] ?? claim;
  const differsFromBaseline = (claim: AddressClaim): boolean =>
    hostIdentity(scene, claim) in habits && !(identityOf(scene, claim) in habits);
  const compare = comparer('Hardware addresses per IP address', 'addresses', 'count', () =>
    [...byAddress.values()].map((owners) => owners.length),
  );

  const seconds = claims.filter((claim) => firstOwner(claim) !== claim || differsFromBaseline(claim));
  return [...group(seconds, (claim) => claim.mac)].map(([mac, taken]) => {
    const [claim] = taken;
    const owner = firstOwner(claim);
    const contested = taken.some((own) => firstOwner(own) !== own && firstOwner(own).end > own.start);
    const other = byMac.get(mac)?.find((own) => own.address !== claim.address);
    return {
      host: claim.address,
      flows: new Uint32Array(),
      span: { start: claim.start, end: claim.end },
      clues: [
        clue(6, () =>
          owner === claim
            ? 'In the baseline another hardware address holds it.'
            : `${owner.mac} had claimed it ${formatDuration(claim.start - owner.start)} earlier.`,
        ),
        clue(
          contested ? 8 : 0,
          () => 'The first owner still claims it afterwards, so the address was not simply handed on.',
        ),
        clue(other ? 7 : 0, () => `${mac} also holds ${address(scene, other?.address ?? 0)}.`),
      ],
      describe() {
        const addresses = taken.slice(0, 3).map((own) => address(scene, own.address));
        return {
          identity: identityOf(scene, claim),
          kind: 'address-conflict',
          title: `${taken.length > 3 ? plural(taken.length, 'address', 'addresses') : listed(addresses)} ${taken.length > 1 ? 'were' : 'was'} claimed by a second hardware address`,
          why: `${mac} claimed ${addresses[0]} in ${plural(claim.count, 'ARP message')}${owner === claim ? '' : `, after ${owner.mac} had`}. Whoever holds an address receives its traffic.`,
          couldAlsoBe: 'A failover pair, a replaced device, proxy ARP, or an address that DHCP handed on.',
          checkNext: [
            `Find the switch port of ${mac}.`,
            `Ask whether ${addresses[0]} is a gateway or a server that others trust.`,
          ],
          severity: 'high',
          comparison: compare(byAddress.get(claim.address)?.length ?? 1),
          subject: addresses[0],
          filter: `host in {${addresses.join(', ')}}`,
        };
      },
    };
  });
}

export const arpDetector = behaviourDetector({
  id: 'arp',
  title: 'Address conflicts',
  description: 'An IP address that a second hardware address claims in ARP.',
  family: 'arp',
  needs: ['addresses'],
  find,
  facts: (scene) =>
    scene.traffic.claims.flatMap((claim) => [hostIdentity(scene, claim), identityOf(scene, claim)]),
});
