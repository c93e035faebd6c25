import { plural } from '@shared/base/units';
import { distinct, joinRows, splitRows, sum } from '../../../base/columns/rows';
import { DNS } from '../../../network/ports';
import type { Scene } from '../../../traffic/behaviours/scene';
import { isInbound, isOutbound } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, totalBits, type Candidate } from '../../kit/define';
import { address, over, endsOf } from '../../kit/words';

import type { Flood } from './flood';
import { connectionFloods } from './connections';
import { packetFloods } from './packets';
import { reflections } from './reflections';
import { storms } from './storms';

/** The floods that one source launched alone are one campaign. Each of the others stands by itself. */
function campaignsOf({ census: { src } }: Scene, floods: Flood[]): Flood[][] {
  const attacker = (at: number): number =>
    distinct(floods[at].chosen, src) === 1 ? src[floods[at].chosen[0]] : -1 - at;
  return splitRows(Uint32Array.from(floods.keys()), 1, attacker).map((set) =>
    [...set].map((at) => floods[at]),
  );
}

function candidateOf(scene: Scene, campaign: Flood[]): Candidate {
  const worst = campaign.reduce((a, b) => (totalBits(b.clues) > totalBits(a.clues) ? b : a));
  const { load, pace, clues, comparison } = worst;
  const chosen = joinRows(campaign.map((flood) => flood.chosen));
  const flows = joinRows(campaign.map((flood) => flood.flows));
  const [behaviour] = worst.chosen;
  const inbound = isInbound(scene, behaviour);
  const internal = !inbound && !isOutbound(scene, behaviour);
  return {
    host: scene.census.dst[behaviour],
    flows,
    clues: [
      ...clues,
      clue(internal ? -3 : 0, () => 'Both ends are inside, where heavy traffic is more common.'),
    ],
    describe() {
      const { from, to, on, filter } = endsOf(scene, chosen);
      const aim = endsOf(scene, worst.chosen);
      // Questions name a domain, but it is their server that bears them.
      const victim = DNS.has(scene.census.service[behaviour])
        ? address(scene, scene.census.dst[behaviour])
        : aim.to.first;
      return {
        identity:
          from.count === 1
            ? `floods by ${from.first}`
            : `flood of ${victim} ${on.count === 1 ? on.first : ''}`,
        kind: 'flood',
        title: `${from.words} flooded ${victim} with ${load}${to.count > 1 ? `, and ${plural(to.count - 1, 'other host')} too` : ''}`,
        why: `Aimed at ${aim.on.words}${over(scene, worst.flows)}, with ${pace}.${from.count > 100 ? ' The source addresses may be forged.' : ''}`,
        couldAlsoBe: 'A load test, a one-way media or log stream, or a client stuck in a retry loop.',
        checkNext: [
          `Ask whether ${victim} was slow or unreachable at the time.`,
          inbound
            ? `Find out who runs ${from.examples}.`
            : `See what reached ${from.first} just before it began.`,
        ],
        severity: inbound || worst.isServed ? 'medium' : 'high',
        comparison: comparison(),
        subject: inbound || from.count > 1 ? victim : from.first,
        filter,
        stage: inbound || from.count > 1 ? undefined : 'outbound-scan',
      };
    },
  };
}

function find(scene: Scene): Candidate[] {
  const reflected = reflections(scene);
  const isReflected = new Uint8Array(scene.traffic.flows.count);
  for (const { flows } of reflected) for (const flow of flows) isReflected[flow] = 1;
  const direct = [...connectionFloods(scene), ...packetFloods(scene)].filter(
    ({ flows }) => 2 * sum(flows, isReflected) < flows.length,
  );
  return [
    ...reflected,
    ...storms(scene),
    ...campaignsOf(scene, direct).map((floods) => candidateOf(scene, floods)),
  ];
}

export const floodDetector = behaviourDetector({
  id: 'flood',
  title: 'Floods',
  description: 'A torrent of packets or connections at one target, or many connections held open.',
  family: CONTACTS,
  needs: ['addresses', 'times'],
  find,
});
