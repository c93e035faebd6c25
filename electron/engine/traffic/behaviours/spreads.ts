import { groupByCode, membersOf, type Groups } from '../../base/columns/groups';
import { KeyIndex } from '../../base/columns/key-index';
import type { BehaviourId } from '../ids';
import { flowsOf } from './behaviours';
import type { Counted } from './census';
import { burstOf } from './profiles';
import { FEWEST_CALLS } from './rhythm';
import { ROLE } from './roles';

/** Profiles of what no single behaviour shows. Each row is a group of behaviours. */
export interface Spread<Measure extends string> {
  groups: Groups;
  measures: Record<Measure, Float32Array>;
}

function groupBy(
  { behaviours, census }: Counted,
  first: Uint32Array,
  second: (behaviour: BehaviourId) => number,
): Groups {
  const index = new KeyIndex(behaviours.count / 4);
  const of = new Int32Array(behaviours.count);
  for (let behaviour = 0; behaviour < of.length; behaviour++)
    of[behaviour] = index.add(
      first[behaviour],
      second(behaviour),
      census.direction[behaviour],
      census.role[behaviour],
    );
  return groupByCode(of, index.size);
}

/** Per group, how many of its behaviours were served, and how many only failed where those are the most. */
function countOutcomes(
  { census }: Counted,
  { count, of }: Groups,
): [served: Float32Array, dead: Float32Array] {
  const [served, dead] = [new Float32Array(count), new Float32Array(count)];
  for (let behaviour = 0; behaviour < of.length; behaviour++) {
    if (census.served[behaviour] > 0) served[of[behaviour]]++;
    else if (census.failed[behaviour] > 0) dead[of[behaviour]]++;
  }
  // Whoever calls many meets some that are gone.
  return [served, dead.map((count, group) => (count >= served[group] ? count : 0))];
}

/** One client on one service: how many parties it reached, and how many it tried in vain. */
function spreadOverParties(scene: Counted): Spread<'parties' | 'deadParties'> {
  const groups = groupBy(scene, scene.census.src, (behaviour) => scene.census.service[behaviour]);
  const [parties, deadParties] = countOutcomes(scene, groups);
  return { groups, measures: { parties, deadParties } };
}

/** One client at one address: how many services it tried in vain. */
function spreadOverServices(scene: Counted): Spread<'deadServices'> {
  const groups = groupBy(scene, scene.census.src, (behaviour) => scene.census.dst[behaviour]);
  return { groups, measures: { deadServices: countOutcomes(scene, groups)[1] } };
}

/** All clients of one address that it did not serve: the most flows that they began in a burst. */
function spreadOverClients(scene: Counted): Spread<'rush'> {
  const { dst, served, role } = scene.census;
  const isServed = (behaviour: BehaviourId): number =>
    Number(served[behaviour] > 0 && role[behaviour] !== ROLE.reply);
  const groups = groupBy(scene, dst, isServed);
  const rush = new Float32Array(groups.count);
  for (let group = 0; scene.traffic.provides.times && group < groups.count; group++) {
    if (groups.offsets[group + 1] - groups.offsets[group] < FEWEST_CALLS) continue;
    const members = membersOf(groups, group);
    if (!isServed(members[0])) rush[group] = burstOf(scene.traffic.flows, flowsOf(scene.behaviours, members));
  }
  return { groups, measures: { rush } };
}

/** One client, whatever it calls: how many of its behaviours came to nothing. */
function spreadOverAll(scene: Counted): Spread<'deadEnds'> {
  const groups = groupBy(scene, scene.census.src, () => 0);
  return { groups, measures: { deadEnds: countOutcomes(scene, groups)[1] } };
}

export const SPREADS = [spreadOverParties, spreadOverServices, spreadOverClients, spreadOverAll];
