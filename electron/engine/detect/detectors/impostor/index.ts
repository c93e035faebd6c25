import { behaviourDetector } from '../../kit/define';
import { rogueServers, serverFacts, starvation } from './leases';
import { nameImpostors } from './names';

export const impostorDetector = behaviourDetector({
  id: 'impostor',
  title: 'Impostors on a segment',
  description:
    'A rogue DHCP server, a drained pool of leases, and LLMNR or NBNS answers for the names of others.',
  family: 'impostor',
  needs: ['addresses'],
  quotesContent: true,
  find(scene, habits) {
    const { dns, link } = scene.traffic.events;
    if (dns.count + link.count === 0) return 'no DHCP and no name look-ups were seen';
    return [...rogueServers(scene, habits), ...starvation(scene), ...nameImpostors(scene)];
  },
  facts: serverFacts,
});
