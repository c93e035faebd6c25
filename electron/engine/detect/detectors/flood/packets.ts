import { formatBytes, formatCount, formatDuration, plural } from '@shared/base/units';
import { TCP, UDP } from '@shared/network/protocols';
import { membersOf } from '../../../base/columns/groups';
import { selectRows, splitRows, sum } from '../../../base/columns/rows';
import { isIcmp, protoOf } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { isInbound } from '../../kit/channels';
import { clue, doublings } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { lifetime } from '../../kit/words';

import { ONE_WAY_BITS, type Flood } from './flood';

const USUAL = { packets: 5000, packetRate: 250 };
const FEWEST_PACKETS = 10;
/** Picture and sound, each with its control flow. */
const FEW_STREAMS = 4;

export function packetFloods(scene: Scene): Flood[] {
  const { src, dst, party, served, service, role, srcPackets, dstPackets, srcBytes } = scene.census;
  const isTorrent = (behaviour: BehaviourId): boolean => {
    if (srcPackets[behaviour] < FEWEST_PACKETS || role[behaviour] === ROLE.chatter) return false;
    const proto = protoOf(service[behaviour]);
    // A flood from outside may be shared out between many senders.
    if (
      srcPackets[behaviour] < USUAL.packets &&
      !(isInbound(scene, behaviour) && dstPackets[behaviour] === 0)
    )
      return false;
    // A TCP transfer of which the sensor saw one direction is no flood.
    if (proto === TCP && scene.census.served[behaviour] > 0) return false;
    return isIcmp(proto) || dstPackets[behaviour] <= srcPackets[behaviour] / 100;
  };
  const seconds = (behaviour: BehaviourId): number =>
    Math.max(
      1,
      Math.min(
        lifetime(scene, membersOf(scene.behaviours, behaviour)),
        sum(membersOf(scene.behaviours, behaviour), scene.traffic.flows.duration),
      ),
    );
  const isAgreed = (stream: BehaviourId): boolean =>
    protoOf(service[stream]) === UDP &&
    (party[stream] !== 0 ||
      dst.some(
        (_, other) =>
          other !== stream &&
          served[other] > 0 &&
          protoOf(service[other]) === TCP &&
          Math.min(src[other], dst[other]) === Math.min(src[stream], dst[stream]) &&
          Math.max(src[other], dst[other]) === Math.max(src[stream], dst[stream]),
      ));
  const compare = comparer('Packets sent per behaviour', 'behaviours', 'count', () => srcPackets);

  return splitRows(selectRows(dst.length, isTorrent), 1, dst).flatMap((chosen): Flood[] => {
    const packets = sum(chosen, srcPackets);
    const flows = flowsOf(scene.behaviours, chosen);
    const busy = Math.max(1, Math.min(lifetime(scene, flows), sum(chosen, seconds)));
    const rate = packets / busy;
    if (packets < USUAL.packets || rate <= USUAL.packetRate) return [];
    return [
      {
        chosen,
        flows,
        load: `${plural(packets, 'packet')} (${formatBytes(sum(chosen, srcBytes))})`,
        pace: `${formatCount(rate)} packets a second`,
        clues: [
          clue(
            doublings(rate, USUAL.packetRate, 2.5),
            () => `The load is ${formatCount(rate)} packets a second for ${formatDuration(busy)}.`,
          ),
          clue(
            doublings(packets, USUAL.packets, 1),
            () => `There are ${formatCount(packets)} packets in all.`,
          ),
          clue(
            sum(chosen, dstPackets) <= packets / 100 && !scene.census.oneSided ? ONE_WAY_BITS : 0,
            () => 'Next to nothing comes back.',
          ),
          clue(
            chosen.length <= FEW_STREAMS && chosen.every(isAgreed) ? -2 * ONE_WAY_BITS : 0,
            () => 'The two hosts also talk both ways, as when they agree on a stream.',
          ),
        ],
        comparison: () => compare(packets),
      },
    ];
  });
}
