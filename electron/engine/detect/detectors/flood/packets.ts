import { formatBytes, formatCount, formatDuration, plural } from '@shared/base/units';
import { TCP, UDP } from '@shared/network/protocols';
import { membersOf } from '../../../base/columns/groups';
import { selectRows, splitRows, sum, topRow } from '../../../base/columns/rows';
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

const STREAMS = { packets: 5000, packetRate: 250 };
/** Nothing streams over ICMP. */
const PINGS = { packets: 1000, packetRate: 20 };
/** More than a probe or a punch through address translation takes. */
const FILLED_BYTES = 300;
const FEWEST_PACKETS = 10;
/** Picture and sound, each with its control flow. */
const FEW_STREAMS = 4;

export function packetFloods(scene: Scene): Flood[] {
  const { src, dst, party, served, service, role, srcPackets, dstPackets, srcBytes } = scene.census;
  const { span } = scene.traffic;
  // Captures of floods are often a fraction of a second long.
  const moment = Math.max(0.05, Math.min(1, span ? span.end - span.start : 1));
  const usualOf = (behaviour: BehaviourId): typeof STREAMS => {
    const { packets, packetRate } = isIcmp(protoOf(service[behaviour])) ? PINGS : STREAMS;
    return { packets: packets * Math.max(moment, 0.2), packetRate };
  };
  // A flood may be shared out between many senders from outside, or between many ports.
  const isShare = (behaviour: BehaviourId): boolean =>
    dstPackets[behaviour] === 0 &&
    ((srcPackets[behaviour] >= FEWEST_PACKETS && isInbound(scene, behaviour)) ||
      (role[behaviour] === ROLE.plain && srcBytes[behaviour] > FILLED_BYTES * srcPackets[behaviour]));
  const isTorrent = (behaviour: BehaviourId): boolean => {
    if (role[behaviour] === ROLE.chatter) return false;
    if (
      !isShare(behaviour) &&
      (srcPackets[behaviour] < FEWEST_PACKETS || srcPackets[behaviour] < usualOf(behaviour).packets)
    )
      return false;
    const proto = protoOf(service[behaviour]);
    // A TCP transfer of which the sensor saw one direction is no flood.
    if (proto === TCP && scene.census.served[behaviour] > 0) return false;
    return isIcmp(proto) || dstPackets[behaviour] <= srcPackets[behaviour] / 100;
  };
  const seconds = (behaviour: BehaviourId): number =>
    Math.max(
      moment,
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
    const usual = usualOf(topRow(chosen, srcPackets));
    if (packets < usual.packets) return [];
    const flows = flowsOf(scene.behaviours, chosen);
    const busy = Math.max(moment, Math.min(lifetime(scene, flows), sum(chosen, seconds)));
    const rate = packets / busy;
    if (rate <= usual.packetRate) return [];
    return [
      {
        chosen,
        flows,
        load: `${plural(packets, 'packet')} (${formatBytes(sum(chosen, srcBytes))})`,
        pace: `${formatCount(rate)} packets a second`,
        clues: [
          clue(
            doublings(rate, usual.packetRate, 2.5),
            () => `The load is ${formatCount(rate)} packets a second for ${formatDuration(busy)}.`,
          ),
          clue(
            doublings(packets, usual.packets, 1),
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
