import { formatNumber, plural } from '@shared/base/units';
import { selectRows, splitRows, topRow } from '../../../base/columns/rows';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { isInbound, isOutbound } from '../../kit/channels';
import { MEASURES } from '../../kit/measures';

const FEWEST_PEERS = 3;
/** Among a few peers with heavy tails, the first often has several times as much as the second. */
const LEAST_RATIO = 8;

const DEEDS = {
  received: (ratio: string, party: string) => `read ${ratio} times as much from ${party}`,
  sent: (ratio: string, party: string) => `sent ${ratio} times as much to ${party}`,
  calls: (ratio: string, party: string) => `called ${party} ${ratio} times as often`,
};

/** A behaviour that outdoes all others with the same party and service. */
export interface Excess {
  measure: keyof typeof DEEDS;
  bits: number;
  /** "read 40 times as much from 10.0.0.25 as any of its 11 peers" */
  words: (party: string) => string;
}

export function findExcesses(scene: Scene): Map<BehaviourId, Excess> {
  const { dst, party, service, clients, role, served, srcBytes, dstBytes, attempts } = scene.census;
  const columns = { received: dstBytes, sent: srcBytes, calls: attempts };
  const shared = selectRows(
    dst.length,
    (behaviour) =>
      clients[behaviour] > FEWEST_PEERS &&
      role[behaviour] === ROLE.plain &&
      served[behaviour] > 0 &&
      !isInbound(scene, behaviour),
  );
  const excesses = new Map<BehaviourId, Excess>();
  for (const peers of splitRows(
    shared,
    FEWEST_PEERS + 1,
    (behaviour) => -party[behaviour] || dst[behaviour],
    service,
  )) {
    for (const measure of ['received', 'sent', 'calls'] as const) {
      const column = columns[measure];
      const first = topRow(peers, column);
      if (
        scene.profiles[measure][first] < MEASURES[measure].least ||
        (measure === 'received' && isOutbound(scene, first))
      )
        continue;
      const second = topRow(peers, (peer) => (peer === first ? -1 : column[peer]));
      const ratio = column[first] / Math.max(1, column[second]);
      // On a Pareto tail of index 1, the largest of any number of values is r times the next once in r.
      const bits = Math.log2(ratio);
      if (ratio < LEAST_RATIO || bits <= (excesses.get(first)?.bits ?? 0)) continue;
      const words = (name: string): string =>
        `${DEEDS[measure](formatNumber(Math.round(ratio)), name)} as any of its ${plural(peers.length - 1, 'peer')}`;
      excesses.set(first, { measure, bits, words });
    }
  }
  return excesses;
}
