import { formatBytes, formatCount, formatShare, plural } from '@shared/base/units';
import { KeyIndex } from '../../../base/columns/key-index';
import {
  distinct,
  joinRows,
  selectRows,
  splitRows,
  sum,
  topRow,
  valuesOf,
  type Rows,
} from '../../../base/columns/rows';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { isInbound, isInternal, isOddService, isOutbound } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, doublings, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { conductClues, DISCOUNT_BITS } from '../../kit/setting';
import { isAppliance, isVendorLink } from '../../kit/traits';
import { behaviourIdentity, over, endsOf } from '../../kit/words';

const SLICES = 24;
const STEADY_SLICES = SLICES / 2;
/** Machines, unlike people, spend nearly all their traffic on the same few behaviours. */
const ROUTINE_SHARE = 0.8;
/** A network that never talks to the outside is likely one of machines, so there it takes less. */
const CLOSED_ROUTINE_SHARE = 0.25;
const LEAST = { seconds: 600, flows: 100 };
const USUAL_PACKETS = 20;
const MOST_BITS = 6;

/** Rows that are judged together: the whole network, or all that one host begins. */
interface Routine {
  /** The share of the traffic that belongs to steady behaviours. */
  share: number;
  steady: Rows;
  brief: Rows;
  slicesOf: (behaviour: BehaviourId) => number;
}

function routineOf(scene: Scene, chosen: Rows, leastShare = ROUTINE_SHARE): Routine | undefined {
  const { start, duration } = scene.traffic.flows;
  const { offsets, members } = scene.behaviours;
  const flowsIn = (behaviour: BehaviourId): number => offsets[behaviour + 1] - offsets[behaviour];
  const total = sum(chosen, flowsIn);
  // A time client may draw new servers from a pool all day, and still do nothing new.
  const isChore = (behaviour: BehaviourId): boolean =>
    scene.census.role[behaviour] === ROLE.housekeeping && scene.census.served[behaviour] > 0;
  // A quick refusal: steady behaviours have many flows each.
  const couldBeSteady = chosen.filter(
    (behaviour) => flowsIn(behaviour) >= STEADY_SLICES || isChore(behaviour),
  );
  const atBest = Math.max(SLICES * couldBeSteady.length, sum(couldBeSteady, flowsIn));
  if (total < LEAST.flows || atBest < leastShare * (atBest + chosen.length - couldBeSteady.length))
    return undefined;
  const lastStart = (behaviour: BehaviourId): number => start[members[offsets[behaviour + 1] - 1]];
  const from = start[members[offsets[chosen[0]]]];
  const seconds = lastStart(topRow(chosen, lastStart)) - from;
  if (seconds < LEAST.seconds) return undefined;

  const sliceOf = (time: number): number =>
    Math.min(SLICES - 1, Math.floor(((time - from) / seconds) * SLICES));
  const slicesOf = (behaviour: BehaviourId): number => {
    let [slices, covered] = [0, 0];
    for (let at = offsets[behaviour]; at < offsets[behaviour + 1]; at++) {
      const flow = members[at];
      const end = Math.max(covered, sliceOf(start[flow] + duration[flow]) + 1);
      slices += end - Math.max(covered, sliceOf(start[flow]));
      covered = end;
    }
    return slices;
  };
  const steady = chosen.filter((behaviour) => isChore(behaviour) || slicesOf(behaviour) >= STEADY_SLICES);
  if (!steady.some((behaviour) => slicesOf(behaviour) >= STEADY_SLICES)) return undefined;
  // By flows or by time: one short visit can make up most of the flows.
  const share = Math.max(sum(steady, flowsIn) / total, sum(steady, slicesOf) / sum(chosen, slicesOf));
  const brief = chosen.filter(
    (behaviour) => scene.census.role[behaviour] === ROLE.plain && slicesOf(behaviour) < STEADY_SLICES,
  );
  return share >= leastShare ? { share, steady, brief, slicesOf } : undefined;
}

function breaksOf(scene: Scene, { share, steady, brief, slicesOf }: Routine, isClosed: boolean): Candidate[] {
  const { src, dst, srcPackets, dstPackets, srcBytes, dstBytes } = scene.census;
  const partners = new KeyIndex();
  const pairOf = (behaviour: BehaviourId): [number, number] => [
    Math.min(src[behaviour], dst[behaviour]),
    Math.max(src[behaviour], dst[behaviour]),
  ];
  for (const behaviour of steady) partners.add(...pairOf(behaviour));
  const compare = comparer(`Slices of the time with traffic, of ${SLICES}`, 'behaviours', 'count', () =>
    valuesOf(joinRows([steady, brief]), slicesOf),
  );
  // A PC has a user, however much of its traffic a timer makes up.
  const isBrowsing = (behaviour: BehaviourId): boolean =>
    isOutbound(scene, behaviour) && !isAppliance(scene, src[behaviour]) && !isOddService(scene, behaviour);
  const worthwhile = brief.filter(
    (behaviour) => srcPackets[behaviour] + dstPackets[behaviour] > USUAL_PACKETS && !isBrowsing(behaviour),
  );

  // Visitors of one inside host are one event.
  return splitRows(worthwhile, 1, dst, (behaviour) =>
    scene.inside[dst[behaviour]] ? 0 : src[behaviour],
  ).map((chosen) => {
    const [behaviour] = chosen;
    const flows = flowsOf(scene.behaviours, chosen);
    const visitors = distinct(chosen, src);
    const packets = sum(chosen, srcPackets) + sum(chosen, dstPackets);
    return {
      host: src[behaviour],
      flows,
      clues: [
        clue(
          Math.min(MOST_BITS, -Math.log2(1 - share)),
          () =>
            `${formatShare(share)} of the traffic around it is steady or mere housekeeping, and this is neither.`,
        ),
        clue(doublings(visitors, 1, 1), () => `${formatCount(visitors)} hosts do so.`),
        clue(partners.find(...pairOf(behaviour)) < 0 ? 2 : 0, () => 'The two hosts do not talk as a rule.'),
        clue(
          Math.min(MOST_BITS, doublings(packets / visitors, USUAL_PACKETS, 1)),
          () => `It is more than a passing contact: ${formatCount(packets)} packets.`,
        ),
        ...(isOutbound(scene, behaviour) ? conductClues(scene, chosen) : []),
        clue(
          isVendorLink(scene, behaviour) ? -DISCOUNT_BITS : 0,
          () => 'The party is a large vendor or web service.',
        ),
      ],
      describe() {
        const { from, to, on, filter } = endsOf(scene, chosen);
        return {
          identity: behaviourIdentity(scene, behaviour),
          kind: 'break-in-routine',
          title: `${from.words} talked to ${to.words}, outside the usual routine`,
          why: `${plural(flows.length, 'flow')} with ${formatBytes(sum(chosen, srcBytes) + sum(chosen, dstBytes))} on ${on.examples}${over(scene, flows)}, amid traffic that stays the same from start to end.`,
          couldAlsoBe: 'Maintenance, an update, or a person who logged in.',
          checkNext: [
            `Ask who was working on ${from.first} or ${to.first} at the time.`,
            'See whether the steady traffic changed afterwards.',
          ],
          severity: isClosed ? 'medium' : 'low',
          comparison: compare(slicesOf(behaviour)),
          subject: isInbound(scene, behaviour) ? to.first : from.first,
          filter,
        };
      },
    };
  });
}

function find(scene: Scene): Candidate[] | string {
  const { src, role } = scene.census;
  const all = selectRows(src.length, () => true);
  const closed = !all.some((behaviour) => role[behaviour] === ROLE.plain && !isInternal(scene, behaviour));
  const network = routineOf(scene, all, closed ? CLOSED_ROUTINE_SHARE : ROUTINE_SHARE);
  const routines = network
    ? [network]
    : splitRows(
        all.filter((behaviour) => scene.inside[src[behaviour]]),
        2,
        src,
      ).flatMap((chosen) => routineOf(scene, chosen) ?? []);
  if (routines.length === 0) return 'neither the network nor any host follows a fixed routine';
  return routines.flatMap((routine) => breaksOf(scene, routine, closed));
}

export const routineDetector = behaviourDetector({
  id: 'routine',
  title: 'Breaks in a routine',
  description: 'Brief contacts among machines whose traffic otherwise never changes.',
  family: CONTACTS,
  needs: ['addresses', 'times'],
  find,
});
