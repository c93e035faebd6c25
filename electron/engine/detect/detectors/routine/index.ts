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
import { flowsOf } from '../../../traffic/behaviours/conversations';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { isInbound, settingClues } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, tailBits, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { conversationIdentity, over, partiesOf } from '../../kit/words';

const SLICES = 24;
const STEADY_SLICES = SLICES / 2;
/** Machines, unlike people, spend nearly all their traffic on the same few conversations. */
const ROUTINE_SHARE = 0.8;
/** A network that never talks to the outside is likely one of machines, so there it takes less. */
const CLOSED_ROUTINE_SHARE = 0.25;
const LEAST = { seconds: 600, flows: 100 };
const USUAL_PACKETS = 20;
const MOST_BITS = 6;

/** Rows that are judged together: the whole network, or all that one host begins. */
interface Routine {
  /** The share of the traffic that belongs to steady conversations. */
  share: number;
  steady: Rows;
  brief: Rows;
  slicesOf: (row: number) => number;
}

function routineOf(scene: Scene, rows: Rows, leastShare = ROUTINE_SHARE): Routine | undefined {
  const { start, duration } = scene.traffic.flows;
  const { offsets, members } = scene.conversations;
  const flowsIn = (row: number): number => offsets[row + 1] - offsets[row];
  const total = sum(rows, flowsIn);
  // A time client may draw new servers from a pool all day, and still do nothing new.
  const isChore = (row: number): boolean =>
    scene.census.role[row] === ROLE.housekeeping && scene.census.served[row] > 0;
  // A quick refusal: steady conversations have many flows each.
  const couldBeSteady = rows.filter((row) => flowsIn(row) >= STEADY_SLICES || isChore(row));
  const atBest = Math.max(SLICES * couldBeSteady.length, sum(couldBeSteady, flowsIn));
  if (total < LEAST.flows || atBest < leastShare * (atBest + rows.length - couldBeSteady.length))
    return undefined;
  const lastStart = (row: number): number => start[members[offsets[row + 1] - 1]];
  const from = start[members[offsets[rows[0]]]];
  const seconds = lastStart(topRow(rows, lastStart)) - from;
  if (seconds < LEAST.seconds) return undefined;

  const sliceOf = (time: number): number =>
    Math.min(SLICES - 1, Math.floor(((time - from) / seconds) * SLICES));
  const slicesOf = (row: number): number => {
    let [slices, covered] = [0, 0];
    for (let at = offsets[row]; at < offsets[row + 1]; at++) {
      const flow = members[at];
      const end = Math.max(covered, sliceOf(start[flow] + duration[flow]) + 1);
      slices += end - Math.max(covered, sliceOf(start[flow]));
      covered = end;
    }
    return slices;
  };
  const steady = rows.filter((row) => isChore(row) || slicesOf(row) >= STEADY_SLICES);
  if (!steady.some((row) => slicesOf(row) >= STEADY_SLICES)) return undefined;
  // By flows or by time: one short visit can make up most of the flows.
  const share = Math.max(sum(steady, flowsIn) / total, sum(steady, slicesOf) / sum(rows, slicesOf));
  const brief = rows.filter((row) => scene.census.role[row] === ROLE.plain && slicesOf(row) < STEADY_SLICES);
  return share >= leastShare ? { share, steady, brief, slicesOf } : undefined;
}

function breaksOf(scene: Scene, { share, steady, brief, slicesOf }: Routine): Candidate[] {
  const { src, dst, srcPackets, dstPackets, srcBytes, dstBytes } = scene.census;
  const partners = new KeyIndex();
  const pairOf = (row: number): [number, number] => [
    Math.min(src[row], dst[row]),
    Math.max(src[row], dst[row]),
  ];
  for (const row of steady) partners.add(...pairOf(row));
  const compare = comparer(`Slices of the time with traffic, of ${SLICES}`, 'conversations', 'count', () =>
    valuesOf(joinRows([steady, brief]), slicesOf),
  );
  const worthwhile = brief.filter((row) => srcPackets[row] + dstPackets[row] > USUAL_PACKETS);

  // Visitors of one inside host are one event.
  return splitRows(worthwhile, 1, dst, (row) => (scene.inside[dst[row]] ? 0 : src[row])).map((rows) => {
    const [row] = rows;
    const flows = flowsOf(scene.conversations, rows);
    const visitors = distinct(rows, src);
    const packets = sum(rows, srcPackets) + sum(rows, dstPackets);
    return {
      host: src[row],
      flows,
      clues: [
        clue(
          Math.min(MOST_BITS, -Math.log2(1 - share)),
          () =>
            `${formatShare(share)} of the traffic around it is steady or mere housekeeping, and this is neither.`,
        ),
        clue(tailBits(visitors, 1, 1), () => `${formatCount(visitors)} hosts do so.`),
        clue(partners.find(...pairOf(row)) < 0 ? 2 : 0, () => 'The two hosts have no steady conversation.'),
        clue(
          Math.min(MOST_BITS, tailBits(packets / visitors, USUAL_PACKETS, 1)),
          () => `It is more than a passing contact: ${formatCount(packets)} packets.`,
        ),
        ...(scene.inside[dst[row]] ? [] : settingClues(scene, rows.subarray(0, 1))),
      ],
      describe() {
        const { from, to, on, filter } = partiesOf(scene, rows);
        return {
          identity: conversationIdentity(scene, row),
          kind: 'break-in-routine',
          title: `${from.words} talked to ${to.words}, outside the usual routine`,
          why: `${plural(flows.length, 'flow')} with ${formatBytes(sum(rows, srcBytes) + sum(rows, dstBytes))} on ${on.examples}${over(scene, flows)}, amid traffic that stays the same from start to end.`,
          couldAlsoBe: 'Maintenance, an update, or a person who logged in.',
          checkNext: [
            `Ask who was working on ${from.first} or ${to.first} at the time.`,
            'See whether the steady conversations changed afterwards.',
          ],
          severity: 'medium',
          comparison: compare(slicesOf(row)),
          subject: isInbound(scene, row) ? to.first : from.first,
          filter,
        };
      },
    };
  });
}

function find(scene: Scene): Candidate[] | string {
  const { src, dst, role } = scene.census;
  const all = selectRows(src.length, () => true);
  const closed = !all.some(
    (row) => role[row] === ROLE.plain && !(scene.inside[src[row]] && scene.inside[dst[row]]),
  );
  const network = routineOf(scene, all, closed ? CLOSED_ROUTINE_SHARE : ROUTINE_SHARE);
  const routines = network
    ? [network]
    : splitRows(
        all.filter((row) => scene.inside[src[row]]),
        2,
        src,
      ).flatMap((rows) => routineOf(scene, rows) ?? []);
  if (routines.length === 0) return 'neither the network nor any host follows a fixed routine';
  return routines.flatMap((routine) => breaksOf(scene, routine));
}

export const routineDetector = behaviourDetector({
  id: 'routine',
  title: 'Breaks in a routine',
  description: 'Brief conversations among machines whose traffic otherwise never changes.',
  family: CONTACTS,
  needs: ['addresses', 'times'],
  find,
});
