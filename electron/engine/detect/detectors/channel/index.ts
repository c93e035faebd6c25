import { formatBytes, formatCount, formatDuration, plural } from '@shared/base/units';
import { TCP } from '@shared/network/protocols';
import { membersOf } from '../../../base/columns/groups';
import { selectRows, sum, topRow, type Rows } from '../../../base/columns/rows';
import { isIcmp, isKnown, portOf, priorBits, protoOf, UNLISTED_BITS } from '../../../network/ports';
import { SERVED } from '../../../traffic/behaviours/attempts';
import { flowsOf } from '../../../traffic/behaviours/conversations';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { isInbound, isOddService, isOutbound, linkChannels, settingClues } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, tailBits, type Candidate } from '../../kit/define';
import { comparer, type Compare } from '../../kit/histogram';
import { conversationIdentity, over, partiesOf, verb } from '../../kit/words';

/** Browsers keep idle connections for about this long. */
const USUAL_SECONDS = 300;
const LONG_SECONDS = 3 * USUAL_SECONDS;
/** Packets this small on average carry a few bytes at most. */
const HEARTBEAT_BYTES = 100;
/** Push services keep a connection alive with a packet a minute, or fewer. */
const USUAL_HEARTBEAT_SECONDS = 60;

/** Per conversation, the longest time for which one connection stayed open, over all its slices. */
function longestConnections({ traffic, conversations, census }: Scene): Float32Array {
  const { start, duration, sport, count } = traffic.flows;
  const longest = new Float32Array(conversations.count);
  const opened = new Float64Array(65537);
  const openedIn = new Int32Array(65537).fill(-1);
  for (let at = 0; at < count; at++) {
    const flow = conversations.members[at];
    if (census.result[flow] !== SERVED) continue;
    const [row, port] = [conversations.of[flow], sport[flow] + 1];
    if (!census.continues[flow] || openedIn[port] !== row)
      [opened[port], openedIn[port]] = [start[flow], row];
    longest[row] = Math.max(longest[row], start[flow] + duration[flow] - opened[port]);
  }
  return longest;
}

function candidateOf(
  scene: Scene,
  channel: Rows,
  longest: Float32Array,
  compare: Record<'length' | 'port', Compare>,
): Candidate {
  const { src, service, attempts, failed, srcPackets, dstPackets, srcBytes, dstBytes } = scene.census;
  const lead = topRow(channel, longest);
  const seconds = longest[lead];
  const packetSize = (srcBytes[lead] + dstBytes[lead]) / (srcPackets[lead] + dstPackets[lead]);
  const open = Math.max(seconds, sum(membersOf(scene.conversations, lead), scene.traffic.flows.duration));
  const pulse = open / srcPackets[lead];
  const long = seconds >= LONG_SECONDS;
  const redials = failed[lead] >= 3 && 3 * failed[lead] >= attempts[lead];
  const odd = isOddService(scene, lead);
  const flows = flowsOf(scene.conversations, channel);
  return {
    host: src[lead],
    flows,
    clues: [
      clue(
        tailBits(seconds, USUAL_SECONDS, 1.25),
        () => `One connection stays open for ${formatDuration(seconds)}.`,
      ),
      clue(
        long && packetSize <= HEARTBEAT_BYTES ? Math.min(6, tailBits(USUAL_HEARTBEAT_SECONDS, pulse, 2)) : 0,
        () =>
          `It carries little but a heartbeat: a packet of about ${formatBytes(packetSize)} every ${formatDuration(pulse)}.`,
      ),
      clue(redials ? 3 : 0, () => `The host redials after ${plural(failed[lead], 'failure')}.`),
      clue(
        odd ? Math.min(5, tailBits(attempts[lead], 1, 1)) : 0,
        () => `It connects ${formatCount(attempts[lead])} times.`,
      ),
      ...settingClues(scene, channel),
    ],
    describe() {
      const { from, to, on, filter } = partiesOf(scene, channel);
      const inbound = isInbound(scene, lead);
      const [sent, received] = [sum(channel, srcBytes), sum(channel, dstBytes)];
      const outOfPlace = priorBits(service[lead], true) > UNLISTED_BITS;
      return {
        identity: conversationIdentity(scene, channel[0]),
        kind: long ? 'long-channel' : 'rare-channel',
        title: long
          ? `${from.words} kept ${channel.length > 1 ? 'connections' : 'a connection'} to ${to.words} open for ${channel.length > 1 ? 'up to ' : ''}${formatDuration(seconds)}`
          : `${from.words} ${verb(from, 'talk')} to ${to.words} on ${on.words}, which is rarely used`,
        why: `${plural(sum(channel, attempts), 'connection')} on ${on.words}${over(scene, flows)}, with ${sent + received > 0 ? `${formatBytes(sent)} sent and ${formatBytes(received)} received` : 'no data'}.`,
        couldAlsoBe: long
          ? 'Push notifications, a chat client, a VPN, or a device that stays in touch with its maker.'
          : 'A game, a media stream, or a web service on a port of its own.',
        checkNext: [
          `Find the program on ${inbound ? to.first : from.first} that holds this connection.`,
          `Find out who runs ${inbound ? from.examples : to.examples}.`,
        ],
        severity: odd && (outOfPlace || redials) ? 'high' : 'medium',
        comparison: long ? compare.length(seconds) : compare.port(scene.census.users[service[lead]]),
        subject: inbound ? to.first : from.first,
        filter,
        stage: isOutbound(scene, lead) ? 'control' : undefined,
      };
    },
  };
}

function find(scene: Scene): Candidate[] {
  const { role, served, service, dstPackets, oneSided } = scene.census;
  const longest = longestConnections(scene);
  const rows = selectRows(role.length, (row) => {
    if (served[row] === 0 || role[row] !== ROLE.plain || (dstPackets[row] === 0 && !oneSided)) return false;
    const proto = protoOf(service[row]);
    if (isOutbound(scene, row))
      return !isIcmp(proto) && (longest[row] >= LONG_SECONDS || isOddService(scene, row));
    // Servers hold long sessions all day, so towards the inside it also takes a port that nothing is known to use.
    return (
      longest[row] >= LONG_SECONDS && proto === TCP && portOf(service[row]) > 0 && !isKnown(service[row])
    );
  });
  const compare = {
    length: comparer('Longest connection', 'conversations', 'seconds', () => longest.filter(Boolean)),
    port: comparer('Hosts that use the port', 'ports', 'count', () => scene.census.users.filter(Boolean)),
  };
  // Off the web, one port on one host is one program.
  const program = (row: number): number =>
    Number(priorBits(service[row], true) > 0 && isOutbound(scene, row));
  return linkChannels(scene, rows, program).map((channel) => candidateOf(scene, channel, longest, compare));
}

export const channelDetector = behaviourDetector({
  id: 'channel',
  title: 'Rare and long channels',
  description: 'Connections that stay open for hours, or that use a port which little else does.',
  family: CONTACTS,
  needs: ['addresses'],
  find,
});
