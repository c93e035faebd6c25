import { totalOf } from '@shared/base/statistics';
import { formatNumber, plural } from '@shared/base/units';
import { selectRows, splitRows, topRow, valuesOf } from '../../../base/columns/rows';
import { derived } from '../../../base/derived';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { isInbound, isOutbound } from '../../kit/channels';
import { clue, type Clue } from '../../kit/define';
import { MEASURES } from '../../kit/measures';
import type { Profile } from './rows';

const FEWEST_PEERS = 3;
/** Among a few peers with heavy tails, the first often has several times as much as the second. */
const LEAST_RATIO = 8;

const RIVAL_SHARE = 0.1;
const LIGHTEST_TAIL = 2.5;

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

/** Hill's estimate from the upper half: high where the peers are much alike. */
function tailIndex(values: Float64Array): number {
  const upper = values.sort().subarray(Math.floor(values.length / 2));
  const index = (upper.length - 1) / totalOf(upper.map((value) => Math.log(value / upper[0])));
  // A few peers cannot show a light tail.
  return Math.max(1, Math.min(index || 1, LIGHTEST_TAIL, upper.length / 2));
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
      // On a Pareto tail, the largest of any number of values is r times the next once in r to the power of its index.
      const bits =
        tailIndex(
          valuesOf(
            peers.filter((peer) => peer !== first),
            column,
          ),
        ) * Math.log2(ratio);
      if (ratio < LEAST_RATIO || bits <= (excesses.get(first)?.bits ?? 0)) continue;
      const words = (name: string): string =>
        `${DEEDS[measure](formatNumber(Math.round(ratio)), name)} as any of its ${plural(peers.length - 1, 'peer')}`;
      excesses.set(first, { measure, bits, words });
    }
  }
  return excesses;
}

const descending = derived((values: Float32Array) => values.toSorted().reverse());

/** A host's spread against those of the other inside hosts, leaving aside the few that come next. */
export function hostExcess(
  scene: Scene,
  { members, measured: [{ measure, value, ofInsideHosts }] }: Profile,
): Clue {
  const { activeHosts, src, role } = scene.census;
  const highest = ofInsideHosts();
  const ranked = descending(highest);
  const place = Math.floor(activeHosts * RIVAL_SHARE);
  // The host itself is no rival, so those behind it move up.
  const rival = Math.max(1, ranked[highest[src[members[0]]] >= ranked[place] ? place + 1 : place] ?? 0);
  const isComparable =
    activeHosts > FEWEST_PEERS &&
    role[members[0]] === ROLE.plain &&
    measure !== 'rush' &&
    value >= LEAST_RATIO * rival;
  return clue(
    isComparable ? Math.log2(value / rival) : 0,
    () => `That is ${formatNumber(Math.round(value / rival))} times as many as nearly any other host here.`,
  );
}
