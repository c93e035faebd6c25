import { behaviourDetector } from '../../kit/define';
import { readNeighbourhood } from './claims';
import { conflicts } from './conflicts';
import { addressFact, claimFact } from './ownership';
import { sweeps } from './sweeps';

export const arpDetector = behaviourDetector({
  id: 'arp',
  title: 'Address claims and sweeps',
  description:
    'Claims in ARP or neighbour discovery that contradict each other or their frames, and sweeps of a segment.',
  family: 'arp',
  needs: [],
  withoutFlows: true,
  find(scene, habits) {
    const neighbourhood = readNeighbourhood(scene);
    if (neighbourhood.claims.every(({ count }) => count === 0)) return 'there is no ARP traffic';
    return [...conflicts(scene, neighbourhood, habits), ...sweeps(scene, neighbourhood)];
  },
  facts: (scene) =>
    readNeighbourhood(scene).claims.flatMap((claim) => [addressFact(claim), claimFact(claim)]),
});
