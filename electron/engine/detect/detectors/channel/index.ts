import { formatBytes, formatDuration, plural } from '@shared/base/units';
import { TCP } from '@shared/network/protocols';
import { membersOf } from '../../../base/columns/groups';
import { selectRows, sum, topRow, type Rows } from '../../../base/columns/rows';
import { isIcmp, isKnown, portOf, protoOf } from '../../../network/ports';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { isInbound, isOddService, isOutbound, linkChannels, portKindOf } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, doublings, type Candidate } from '../../kit/define';
import { comparer, type Compare } from '../../kit/histogram';
import { isExplained, settingClues, stakeOf } from '../../kit/setting';
import { measuredClue } from '../../kit/usual';
import { behaviourIdentity, over, endsOf, verb, wayWords } from '../../kit/words';

/** Browsers keep idle connections for a few minutes. */
const LONG_SECONDS = 900;
/** Packets this small on average carry a few bytes at most. */
const HEARTBEAT_BYTES = 100;
/** Push services keep a connection alive with a packet a minute, or fewer. */
const USUAL_HEARTBEAT_SECONDS = 60;

const MOST_REPEAT_BITS = 5;

function candidateOf(scene: Scene, channel: Rows, compare: Record<'length' | 'port', Compare>): Candidate {
  const { src, service, attempts, failed, srcPackets, dstPackets, srcBytes, dstBytes } = scene.census;
  const lead = topRow(channel, scene.profiles.life);
  const seconds = scene.profiles.life[lead];
  const packetSize = (srcBytes[lead] + dstBytes[lead]) / (srcPackets[lead] + dstPackets[lead]);
  const open = Math.max(seconds, sum(membersOf(scene.behaviours, lead), scene.traffic.flows.duration));
  const pulse = open / srcPackets[lead];
  const long = seconds >= LONG_SECONDS;
  const redials = failed[lead] >= 3 && 3 * failed[lead] >= attempts[lead];
  const odd = isOddService(scene, lead);
  const flows = flowsOf(scene.behaviours, channel);
  return {
    host: src[lead],
    oneOfAll: true,
    flows,
    clues: [
      measuredClue(scene, lead, 'life', seconds),
      clue(
        long && packetSize <= HEARTBEAT_BYTES ? Math.min(3, doublings(USUAL_HEARTBEAT_SECONDS, pulse, 1)) : 0,
        () =>
          `It carries little but a heartbeat: a packet of about ${formatBytes(packetSize)} every ${formatDuration(pulse)}.`,
      ),
      redials
        ? measuredClue(scene, lead, 'failures', failed[lead])
        : clue(
            odd && !long ? Math.min(MOST_REPEAT_BITS, doublings(attempts[lead], 1, 1)) : 0,
            () => `It connects ${plural(attempts[lead], 'time')}.`,
          ),
      ...settingClues(scene, channel, lead),
    ],
    describe() {
      const { from, to, on, filter } = endsOf(scene, channel);
      const inbound = isInbound(scene, lead);
      const [sent, received] = [sum(channel, srcBytes), sum(channel, dstBytes)];
      const isTelling = portKindOf(scene, lead) === 'inside only' || redials;
      const stake = stakeOf(scene, lead);
      return {
        identity: behaviourIdentity(scene, channel[0]),
        kind: long ? 'long-channel' : 'rare-channel',
        title: long
          ? `${from.words} kept ${channel.length > 1 ? 'connections' : 'a connection'} to ${to.words} open for ${channel.length > 1 ? 'up to ' : ''}${formatDuration(seconds)}`
          : `${from.words} ${verb(from, 'talk')} to ${to.words} on ${on.words}, which is rarely used`,
        why: `${plural(sum(channel, attempts), 'connection')} on ${on.words}${over(scene, flows)}${wayWords(scene, flows)}, with ${sent + received > 0 ? `${formatBytes(sent)} sent and ${formatBytes(received)} received` : 'no data'}.`,
        couldAlsoBe: long
          ? 'Push notifications, a chat client, a VPN, or a device that stays in touch with its maker.'
          : 'A game, a media stream, or a web service on a port of its own.',
        checkNext: [
          `Find the program on ${inbound ? to.first : from.first} that holds this connection.`,
          `Find out who runs ${inbound ? from.examples : to.examples}.`,
        ],
        severity: stake === 'high' && !isTelling ? 'medium' : stake,
        comparison: long ? compare.length(seconds) : compare.port(scene.census.users[service[lead]]),
        subject: inbound ? to.first : from.first,
        filter,
        stage: isOutbound(scene, lead) ? 'control' : undefined,
      };
    },
  };
}

function find(scene: Scene): Candidate[] {
  const { served, service, dstPackets, oneSided } = scene.census;
  const { life } = scene.profiles;
  const chosen = selectRows(served.length, (behaviour) => {
    if (served[behaviour] === 0 || (dstPackets[behaviour] === 0 && !oneSided)) return false;
    if (isExplained(scene, behaviour, 'life', life[behaviour])) return false;
    const proto = protoOf(service[behaviour]);
    if (isOutbound(scene, behaviour))
      return !isIcmp(proto) && (life[behaviour] >= LONG_SECONDS || isOddService(scene, behaviour));
    // Servers hold long sessions all day, so towards the inside it also takes a port that nothing is known to use.
    return (
      life[behaviour] >= LONG_SECONDS &&
      proto === TCP &&
      portOf(service[behaviour]) > 0 &&
      !isKnown(service[behaviour])
    );
  });
  const compare = {
    length: comparer('Longest connection', 'behaviours', 'seconds', () => life.filter(Boolean)),
    port: comparer('Hosts that use the port', 'ports', 'count', () => scene.census.users.filter(Boolean)),
  };
  // Off the web, one port on one host is one program.
  const program = (behaviour: BehaviourId): number =>
    portKindOf(scene, behaviour) === 'usual' ? 0 : service[behaviour];
  return linkChannels(scene, chosen, program).map((channel) => candidateOf(scene, channel, compare));
}

export const channelDetector = behaviourDetector({
  id: 'channel',
  title: 'Rare and long channels',
  description: 'Connections that stay open for hours, or that use a port which little else does.',
  family: CONTACTS,
  needs: ['addresses'],
  find,
});
