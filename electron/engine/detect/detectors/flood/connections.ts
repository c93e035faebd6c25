import { formatCount, formatNumber, plural } from '@shared/base/units';
import { TCP, UDP } from '@shared/network/protocols';
import { selectRows, splitRows, sum, type Rows } from '../../../base/columns/rows';
import { protoOf } from '../../../network/ports';
import { HEADER_BYTES } from '../../../traffic/behaviours/attempts';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { firstFlow } from '../../kit/channels';
import { clue, doublings } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { measuredClue } from '../../kit/usual';
import { lifetime } from '../../kit/words';

import { ONE_WAY_BITS, type Flood } from './flood';
import { BURST_SECONDS, burstOf } from '../../../traffic/behaviours/profiles';

/** The smallest web servers have somewhat more than `heldOpen` workers. */
const USUAL = { connections: 250, connectionRate: 10, heldOpen: 100 };
/** A source address that is drawn at random hardly ever comes twice. */
const FORGED_ATTEMPTS = 3;
const MOST_TOTAL_BITS = 8;

/** Flows a second, at the busiest. */
function peakRate({ traffic: { flows: table } }: Scene, flows: Rows): number {
  const seconds = table.start[flows[flows.length - 1]] - table.start[flows[0]];
  return burstOf(table, flows) / Math.min(BURST_SECONDS, Math.max(1, seconds));
}

export function connectionFloods(scene: Scene): Flood[] {
  const { src, dst, service, role, served, failed, srcPackets } = scene.census;
  const { offsets } = scene.behaviours;
  // Where no outcome was recorded, nothing shows that two flows from one port are one connection.
  const attempts = scene.census.attempts.map((counted, behaviour) =>
    served[behaviour] + failed[behaviour] === 0 ? offsets[behaviour + 1] - offsets[behaviour] : counted,
  );
  const load = new Uint32Array(scene.inside.length);
  const sent = new Uint32Array(load.length);
  for (let behaviour = 0; behaviour < dst.length; behaviour++) {
    load[dst[behaviour]] += attempts[behaviour];
    sent[src[behaviour]] += attempts[behaviour];
  }
  const isSized = (behaviour: BehaviourId): boolean =>
    srcPackets[behaviour] > 0 && !scene.traffic.flows.unsized[firstFlow(scene, behaviour)];
  const isEmpty = (behaviour: BehaviourId): boolean =>
    2 * served[behaviour] < attempts[behaviour] ||
    (protoOf(service[behaviour]) === TCP &&
      isSized(behaviour) &&
      srcPackets[behaviour] < 3 * attempts[behaviour]);
  // Reflected answers, and packets from forged sources, may go to any port.
  const aim = (behaviour: BehaviourId): number => {
    if (role[behaviour] === ROLE.reply) return -1;
    if (!isEmpty(behaviour)) return 2 * service[behaviour];
    return sent[src[behaviour]] <= FORGED_ATTEMPTS ? -2 : 2 * service[behaviour] + 1;
  };
  const takesPart = (behaviour: BehaviourId): boolean => {
    if (
      load[dst[behaviour]] < USUAL.connections ||
      role[behaviour] === ROLE.chatter ||
      role[behaviour] === ROLE.peer
    )
      return false;
    if (role[behaviour] === ROLE.reply) return protoOf(service[behaviour]) === UDP;
    return isEmpty(behaviour) || (role[behaviour] === ROLE.plain && attempts[behaviour] >= USUAL.connections);
  };
  const compare = comparer('Connections per server', 'servers', 'count', () => load.filter(Boolean));

  return splitRows(selectRows(dst.length, takesPart), 1, dst, aim).flatMap((chosen): Flood[] => {
    const total = sum(chosen, attempts);
    if (total < USUAL.connections) return [];
    const flows = flowsOf(scene.behaviours, chosen);
    const rate = peakRate(scene, flows);
    const empty = isEmpty(chosen[0]);
    const open = sum(flows, scene.traffic.flows.duration) / Math.max(1, lifetime(scene, flows));
    const starved =
      !empty &&
      isSized(chosen[0]) &&
      sum(chosen, scene.census.dstBytes) < 2 * HEADER_BYTES * sum(chosen, scene.census.dstPackets);
    const held = starved && open > USUAL.heldOpen ? measuredClue(scene, chosen[0], 'open', open).bits : 0;
    // A resolver that is down also gets many unanswered questions.
    const usualRate = USUAL.connectionRate * (role[chosen[0]] === ROLE.housekeeping ? 10 : 1);
    const fast = doublings(rate, usualRate, 2);
    if (fast === 0 && held === 0) return [];
    const pace = held > fast ? `${formatCount(open)} open at a time` : `up to ${formatNumber(rate)} a second`;
    return [
      {
        chosen,
        flows,
        load:
          protoOf(service[chosen[0]]) === TCP || !isSized(chosen[0])
            ? plural(total, empty ? 'connection attempt' : 'connection')
            : plural(sum(chosen, srcPackets), 'packet'),
        pace,
        isServed: !empty && !starved,
        clues: [
          clue(Math.max(fast, held), () => `The load reaches ${pace.replace('up to ', '')}.`),
          // A client that is stuck in a loop reaches any total.
          clue(
            Math.min(MOST_TOTAL_BITS, doublings(total, USUAL.connections, 1.5)),
            () => `There are ${formatCount(total)} in all.`,
          ),
          clue(empty ? ONE_WAY_BITS : 0, () => 'Hardly any of them becomes a working connection.'),
          clue(held > fast ? ONE_WAY_BITS : 0, () => 'The server has hardly anything to say on them.'),
        ],
        comparison: () => compare(load[dst[chosen[0]]]),
      },
    ];
  });
}
