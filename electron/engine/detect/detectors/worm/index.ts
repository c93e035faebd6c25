import { median, sumOf } from '@shared/base/statistics';
import { formatDuration, plural } from '@shared/base/units';
import { allOf } from '@shared/filter/write';
import { joinRows, selectRows, type Rows } from '../../../base/columns/rows';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { firstFlow } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, doublings, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { address, listed, endsOf } from '../../kit/words';
import { doubtfulContacts, hostSweeps, type Sweep } from '../scan/sweeps';
import { SCANNER_BITS } from '../scan/walk';

/** A host that is reached on a port, and then sweeps that very port, is a coincidence about once in a thousand. */
const SPREAD_BITS = 10;

interface Outbreak {
  sweeps: Map<number, Sweep>;
  /** The behaviour by which each later scanner was reached. */
  handovers: Map<number, number>;
}

function findOutbreaks(scene: Scene): Outbreak[] {
  const { src, dst, service, served } = scene.census;
  const byService = new Map<number, Outbreak>();
  for (const sweep of hostSweeps(scene, doubtfulContacts(scene))) {
    const [behaviour] = sweep.chosen;
    const outbreak = byService.get(service[behaviour]) ?? { sweeps: new Map(), handovers: new Map() };
    byService.set(service[behaviour], outbreak);
    outbreak.sweeps.set(src[behaviour], sweep);
  }
  if (![...byService.values()].some(({ sweeps }) => sweeps.size > 1)) return [];
  for (const behaviour of selectRows(
    src.length,
    (behaviour) => served[behaviour] > 0 && scene.inside[dst[behaviour]],
  )) {
    const outbreak = byService.get(service[behaviour]);
    const next = outbreak?.sweeps.get(dst[behaviour]);
    if (next && outbreak?.sweeps.has(src[behaviour]) && behaviour < next.chosen[0])
      outbreak.handovers.set(dst[behaviour], behaviour);
  }
  return [...byService.values()].filter(({ handovers }) => handovers.size > 0);
}

function candidateOf(scene: Scene, { sweeps, handovers }: Outbreak): Candidate {
  const { src, dst } = scene.census;
  const began = (behaviour: BehaviourId): number => scene.traffic.flows.start[firstFlow(scene, behaviour)];
  const sweepOf = (host: number): Sweep => sweeps.get(host) as Sweep;
  const contacts: Rows = Uint32Array.from(handovers.values()).sort();
  const hosts = [...new Set([...contacts].flatMap((behaviour) => [src[behaviour], dst[behaviour]]))];
  const chosen = joinRows([contacts, ...hosts.map((host) => sweepOf(host).chosen)]);
  const failures = sumOf(hosts, (host) => sweepOf(host).failures);
  const delay = median(
    Float64Array.from(contacts, (behaviour) => began(sweepOf(dst[behaviour]).chosen[0]) - began(behaviour)),
  );
  return {
    host: hosts[0],
    flows: flowsOf(scene.behaviours, chosen),
    clues: [
      clue(
        SCANNER_BITS + doublings(failures, 2, 3),
        () => `Together they tried ${plural(failures, 'host')} in vain.`,
      ),
      clue(
        SPREAD_BITS + doublings(contacts.length, 1, 3),
        () => `${plural(contacts.length, 'host')} began the same scan after a scanner had reached it.`,
      ),
    ],
    describe() {
      const { from, on } = endsOf(scene, chosen);
      const [origin, first] = hosts.map((host) => address(scene, host));
      const steps = [...contacts.subarray(0, 3)].map(
        (behaviour) => `${address(scene, src[behaviour])} reached ${address(scene, dst[behaviour])}`,
      );
      const compare = comparer('Failed contacts on this port per host', 'scanning hosts', 'count', () =>
        [...sweeps.values()].map((sweep) => sweep.failures),
      );
      return {
        identity: `spread on ${on.first} from ${origin}`,
        kind: 'worm',
        title: `A scan of ${on.words} spread from ${origin} to ${contacts.length === 1 ? first : plural(contacts.length, 'host')}`,
        why: `${listed(steps)}. Typically ${formatDuration(delay)} after being reached, a host began the same scan.`,
        couldAlsoBe:
          'Software that installs itself on its neighbours by design, or peers that discover each other.',
        checkNext: [
          `Isolate ${from.examples} until this is explained.`,
          `Look at what ${origin} sent to ${first} just before that host began to scan.`,
          `List the other hosts that accept connections on ${on.words}.`,
        ],
        severity: 'high',
        comparison: compare(sweepOf(hosts[1]).failures),
        subject: scene.inside[hosts[0]] ? origin : first,
        filter: allOf(from.filter, on.filter),
        stage: 'outbound-scan',
      };
    },
  };
}

export const wormDetector = behaviourDetector({
  id: 'worm',
  title: 'Worm spread',
  description: 'A host that is reached by a scanner and then begins the same scan.',
  family: CONTACTS,
  needs: ['addresses', 'ports', 'times'],
  find: (scene) => findOutbreaks(scene).map((outbreak) => candidateOf(scene, outbreak)),
});
