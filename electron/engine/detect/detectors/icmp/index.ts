import { formatBytes, formatCount, formatShare, plural } from '@shared/base/units';
import { ABSENT, ICMP } from '@shared/network/protocols';
import { distinct, selectRows, splitRows, sum, valuesOf } from '../../../base/columns/rows';
import { openPackets, type PacketStore } from '../../../ingest/capture/packet-store';
import { isIcmp } from '../../../network/ports';
import { isEchoRequest } from '../../../traffic/behaviours/attempts';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { FlowId } from '../../../traffic/ids';
import { isInbound } from '../../kit/channels';
import { behaviourDetector, clue, CONTACTS, doublings, totalBits, type Candidate } from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { behaviourIdentity, behavioursOf, over, endsOf } from '../../kit/words';
import { countFillings } from './contents';

/** Windows sends 60 B, and Unix 84 B, or 104 B over IPv6. */
const USUAL_PING_BYTES = 104;
const FEWEST_PACKETS = 10;
const FEWEST_FILLINGS = 5;
/** In doublings. Options and fragments change the size of a copy a little. */
const COPY_TOLERANCE = 0.15;

function oddPings(scene: Scene, store: PacketStore | undefined): Candidate[] | string {
  const table = scene.traffic.flows;
  const { proto, icmpType, src, srcPackets, dstPackets, srcBytes, dstBytes } = table;
  const { of } = scene.behaviours;
  const isReply = (flow: FlowId): boolean => icmpType[flow] === (proto[flow] === ICMP ? 0 : 129);
  const echoes = selectRows(
    table.count,
    (flow) =>
      isIcmp(proto[flow]) &&
      src[flow] !== table.dst[flow] &&
      (isEchoRequest(table, flow) || isReply(flow) || icmpType[flow] === ABSENT),
  );
  if (echoes.length === 0) return 'there are no pings';
  const compare = comparer('Bytes per packet', 'ping flows', 'bytes', () =>
    valuesOf(echoes, (flow) => (srcBytes[flow] + dstBytes[flow]) / (srcPackets[flow] + dstPackets[flow])),
  );

  // Unasked replies to one inside host are one event, however many hosts send them.
  const isReflected = (flow: FlowId): boolean => isReply(flow) && isInbound(scene, of[flow]);
  // Either end of a tunnel may begin a flow.
  const lower = (flow: FlowId): number => (isReflected(flow) ? 0 : Math.min(src[flow], table.dst[flow]));
  const higher = (flow: FlowId): number =>
    isReflected(flow) ? table.dst[flow] : Math.max(src[flow], table.dst[flow]);

  return splitRows(echoes, 1, lower, higher).flatMap((flows): Candidate[] => {
    const [sent, received] = [sum(flows, srcPackets), sum(flows, dstPackets)];
    const packets = sent + received;
    if (packets < FEWEST_PACKETS) return [];
    const [up, down] = [sum(flows, srcBytes), sum(flows, dstBytes)];
    const size = (up + down) / packets;
    const unasked = sum(flows, (flow) =>
      Math.max(0, (isReply(flow) ? 1 : -1) * (srcPackets[flow] - dstPackets[flow])),
    );
    // An echo is a copy, so its size is that of the request.
    const mismatchOf = (flow: FlowId): number =>
      Math.abs(Math.log2(srcBytes[flow] / srcPackets[flow] / (dstBytes[flow] / dstPackets[flow]))) || 0;
    const unequal = flows.filter((flow) => mismatchOf(flow) > COPY_TOLERANCE && mismatchOf(flow) < Infinity);
    const [requests, replies] = [
      sum(unequal, srcBytes) / sum(unequal, srcPackets),
      sum(unequal, dstBytes) / sum(unequal, dstPackets),
    ];
    const { read = 0, different = 0 } = (store && lower(flows[0]) !== 0 && countFillings(store, flows)) || {};
    const typed = icmpType[flows[0]] !== ABSENT;
    const unsolicited = typed && unasked >= Math.max(FEWEST_PACKETS, packets / 4);
    const clues = [
      clue(
        // Reflectors only copy what a forger sent them.
        lower(flows[0]) === 0 && distinct(flows, src) > 1
          ? 0
          : Math.min(6, doublings(size, USUAL_PING_BYTES, 3)),
        () => `The packets average ${formatBytes(size)}, where a ping has 60 to 104 B.`,
      ),
      clue(
        typed && sum(unequal, srcPackets) + sum(unequal, dstPackets) >= Math.max(FEWEST_PACKETS, packets / 20)
          ? 10
          : 0,
        () =>
          `Requests average ${formatBytes(requests)} and replies ${formatBytes(replies)}, though an echo is a copy.`,
      ),
      clue(
        different >= Math.max(FEWEST_FILLINGS, read / 8) ? 8 : 0,
        () =>
          `The first ${formatCount(read)} pings have ${formatCount(different)} different contents, where a ping repeats one pattern.`,
      ),
      clue(
        unsolicited ? 7 : 0,
        () => `${formatShare(unasked / packets)} of the packets are replies that nobody asked for.`,
      ),
    ];
    if (totalBits(clues) === 0) return [];
    const behaviour = of[flows[0]];
    const more = clue(
      Math.min(8, doublings(packets, FEWEST_PACKETS, 1)),
      () => `There are ${formatCount(packets)} of them.`,
    );
    return [
      {
        host: src[flows[0]],
        flows,
        clues: [...clues, more],
        describe() {
          const { from, to } = endsOf(
            scene,
            behavioursOf(
              scene,
              flows.filter((flow) => isReflected(flow) || src[flow] === src[flows[0]]),
            ),
          );
          const { filter } = endsOf(scene, behavioursOf(scene, flows));
          const inbound = isInbound(scene, behaviour);
          const onlyReplies = unsolicited && isReply(flows[0]) && received === 0;
          return {
            identity: behaviourIdentity(scene, behaviour),
            kind: onlyReplies ? 'unsolicited-replies' : 'icmp-tunnel',
            title: onlyReplies
              ? `${from.words} sent ${to.words} ${formatCount(unasked)} ping replies that nobody asked for`
              : `${from.words} and ${to.words} exchanged ${formatBytes(up + down)} in unusual pings`,
            why: `${plural(packets, 'packet')}${over(scene, flows)}, of ${formatBytes(size)} on average.`,
            couldAlsoBe: onlyReplies
              ? 'A sensor that sees only one direction, or answers to pings with a forged source.'
              : 'A test of the path with large packets.',
            checkNext: [
              'Read the payloads: an ordinary ping repeats one fixed pattern.',
              `Find the program on ${inbound ? to.first : from.first} that handles them.`,
            ],
            severity: inbound && received === 0 ? 'low' : 'high',
            comparison: compare(size),
            subject: inbound ? to.first : from.first,
            filter,
            stage: inbound && received === 0 ? undefined : 'control',
          };
        },
      },
    ];
  });
}

function find(scene: Scene): Candidate[] | string {
  const store = scene.traffic.provides.payload ? openPackets(scene.traffic) : undefined;
  try {
    return oddPings(scene, store);
  } finally {
    store?.close();
  }
}

export const icmpDetector = behaviourDetector({
  id: 'icmp',
  title: 'ICMP misuse',
  description: 'Pings that carry data, and replies that nobody asked for.',
  family: CONTACTS,
  implies: ['payload'],
  needs: ['addresses'],
  find,
});
