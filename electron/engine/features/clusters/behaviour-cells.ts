/** Behaviours are clustered on a grid, which takes one pass and leaves no noise: a lone one has a cell to itself. */
import { FAINT_BITS } from '@shared/findings/ranking';
import { KeyIndex } from '../../base/columns/key-index';
import { MEASURES } from '../../detect/kit/measures';
import { DISCOUNT_BITS } from '../../detect/kit/setting';
import { settingOf, tailBits } from '../../detect/kit/usual';
import { partyOf } from '../../detect/kit/words';
import { isKnown, SERVICE_COUNT } from '../../network/ports';
import type { Profiles } from '../../traffic/behaviours/profiles';
import { ROLE } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import { DIRECTION } from '../../traffic/behaviours/totals';
import type { BehaviourId } from '../../traffic/ids';
import { textAt } from '../../traffic/text-dictionary';

/** How it is put when a measure is what stands out most in a profile. */
const CONDUCTS: Record<keyof Profiles, string> = {
  calls: 'calling often',
  beats: 'on a beat',
  failures: 'failing often',
  life: 'staying connected',
  sent: 'sending much',
  received: 'fetching much',
  unanswered: 'sending into silence',
  burst: 'in bursts',
  open: 'many at a time',
  names: 'asking for many names',
  refusals: 'often turned down',
  refusedLogins: 'with logins refused',
};
const NAMES = Object.keys(CONDUCTS) as (keyof Profiles)[];

export const conductWords = (conduct: number): string => (conduct > 0 ? CONDUCTS[NAMES[conduct - 1]] : '');

/** One ordinary behaviour in 16 reaches this. */
export const MARKED_BITS = 4;
const FEW_HOSTS = 3;

export interface Cells {
  count: number;
  /** Per behaviour, its cell, and from 1 the measure that stands out most in it. */
  of: Int32Array;
  conduct: Uint8Array;
  /** The same in any run. */
  identityOf: (cell: number) => string;
}

/** One code for all names of a domain, or for an address without a name. */
export function targetOf({ census: { party, dst }, parties, sides }: Scene, behaviour: BehaviourId): number {
  return party[behaviour] === 0 ? dst[behaviour] : sides.length + parties.domain[party[behaviour]];
}

export function targetText(scene: Scene, behaviour: BehaviourId): string {
  const { names, domain } = scene.parties;
  const party = scene.census.party[behaviour];
  return party === 0 ? partyOf(scene, behaviour) : textAt(names, domain[party]);
}

function measureConduct(scene: Scene): { conduct: Uint8Array; bits: Float32Array } {
  const { count } = scene.behaviours;
  const [conduct, bits] = [new Uint8Array(count), new Float32Array(count)];
  NAMES.forEach((name, place) => {
    const [column, { least }] = [scene.profiles[name], MEASURES[name]];
    for (let behaviour = 0; behaviour < count; behaviour++) {
      if (column[behaviour] < least) continue;
      const discount = scene.census.role[behaviour] === ROLE.plain ? 0 : DISCOUNT_BITS;
      const own = tailBits(settingOf(scene, behaviour), name, column[behaviour]) - discount;
      if (own < MARKED_BITS || own <= bits[behaviour]) continue;
      bits[behaviour] = own;
      conduct[behaviour] = place + 1;
    }
  });
  return { conduct, bits };
}

/**
 * Behaviours share a cell if they agree in direction, role, outcome, conduct and service. The party counts too where
 * it says something: an inside server, a party that most hosts use, or one with which a host does something rare.
 */
export function cellsOf(scene: Scene): Cells {
  const { direction, role, party, served, service, users, clients, activeHosts } = scene.census;
  const { conduct, bits } = measureConduct(scene);
  const common = Math.max(FEW_HOSTS, activeHosts / 2);
  const index = new KeyIndex();
  const [of, firsts] = [new Int32Array(conduct.length), [] as number[]];
  for (let behaviour = 0; behaviour < of.length; behaviour++) {
    const isServed = served[behaviour] > 0;
    const isStray = role[behaviour] === ROLE.peer || role[behaviour] === ROLE.reply;
    const isRare = users[service[behaviour]] < FEW_HOSTS && !isKnown(service[behaviour]);
    const isQuestion = role[behaviour] === ROLE.housekeeping && party[behaviour] !== 0;
    const partyTells =
      bits[behaviour] >= FAINT_BITS ||
      (isServed &&
        !isStray &&
        !isQuestion &&
        (isRare || direction[behaviour] !== DIRECTION.outbound || clients[behaviour] >= common));
    const manner =
      (conduct[behaviour] << 8) | (role[behaviour] << 4) | (direction[behaviour] << 1) | +isServed;
    of[behaviour] = index.add(
      manner,
      isStray || isRare ? SERVICE_COUNT : service[behaviour],
      partyTells ? targetOf(scene, behaviour) : 0,
    );
    if (of[behaviour] === firsts.length) firsts.push(behaviour);
  }
  const identityOf = (cell: number): string => {
    const [manner, port, target] = index.words.subarray(4 * cell, 4 * cell + 3);
    return `${manner} ${port} ${target === 0 ? '' : targetText(scene, firsts[cell])}`;
  };
  return { count: index.size, of, conduct, identityOf };
}
