import { formatBytes, formatCount, formatDuration, formatNumber, plural } from '@shared/base/units';
import type { Comparison } from '@shared/findings/finding';
import { TCP, UDP } from '@shared/network/protocols';
import { membersOf } from '../../../base/columns/groups';
import { distinct, joinRows, selectRows, splitRows, sum, type Rows } from '../../../base/columns/rows';
import { isIcmp, protoOf } from '../../../network/ports';
import { HEADER_BYTES } from '../../../traffic/behaviours/attempts';
import { flowsOf } from '../../../traffic/behaviours/conversations';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { isInbound, isOutbound } from '../../kit/channels';
import {
  behaviourDetector,
  clue,
  CONTACTS,
  tailBits,
  totalBits,
  type Clue,
  type Candidate,
} from '../../kit/define';
import { comparer } from '../../kit/histogram';
import { lifetime, over, partiesOf } from '../../kit/words';

const WINDOW_SECONDS = 10;
const USUAL = { connections: 250, connectionRate: 10, packets: 5000, packetRate: 250, heldOpen: 30 };
/** A sender that gets nothing back and does not slow down has no use for an answer. */
const ONE_WAY_BITS = 6;
/** A source address that is drawn at random hardly ever comes twice. */
const FORGED_ATTEMPTS = 3;
/** Fewer unasked answers than this are late packets of a closed connection. */
const FEWEST_REFLECTED = 10;

interface Flood {
  rows: Rows;
  flows: Rows;
  /** "4,000 connection attempts" */
  load: string;
  /** "up to 400 a second" */
  pace: string;
  clues: Clue[];
  comparison: () => Comparison | null;
}

/** Flows a second, in the busiest window. */
function peakRate({ traffic }: Scene, flows: Rows): number {
  const { start } = traffic.flows;
  let most = 0;
  for (let first = 0, last = 0; last < flows.length; last++) {
    while (start[flows[last]] - start[flows[first]] >= WINDOW_SECONDS) first++;
    most = Math.max(most, last - first + 1);
  }
  return most / Math.min(WINDOW_SECONDS, Math.max(1, start[flows[flows.length - 1]] - start[flows[0]]));
}

function connectionFloods(scene: Scene): Flood[] {
  const { src, dst, service, role, attempts, served, srcPackets } = scene.census;
  const load = new Uint32Array(scene.inside.length);
  const sent = new Uint32Array(load.length);
  for (let row = 0; row < dst.length; row++) {
    load[dst[row]] += attempts[row];
    sent[src[row]] += attempts[row];
  }
  const isEmpty = (row: number): boolean =>
    2 * served[row] < attempts[row] || (protoOf(service[row]) === TCP && srcPackets[row] < 3 * attempts[row]);
  // Reflected answers, and packets from forged sources, may go to any port.
  const aim = (row: number): number => {
    if (role[row] === ROLE.reply) return -1;
    if (!isEmpty(row)) return 2 * service[row];
    return sent[src[row]] <= FORGED_ATTEMPTS ? -2 : 2 * service[row] + 1;
  };
  const takesPart = (row: number): boolean => {
    if (load[dst[row]] < USUAL.connections || role[row] === ROLE.chatter || role[row] === ROLE.peer)
      return false;
    if (role[row] === ROLE.reply) return protoOf(service[row]) === UDP;
    return isEmpty(row) || (role[row] === ROLE.plain && attempts[row] >= USUAL.connections);
  };
  const compare = comparer('Connections per server', 'servers', 'count', () => load.filter(Boolean));

  return splitRows(selectRows(dst.length, takesPart), 1, dst, aim).flatMap((rows): Flood[] => {
    const total = sum(rows, attempts);
    if (total < USUAL.connections) return [];
    const flows = flowsOf(scene.conversations, rows);
    const rate = peakRate(scene, flows);
    const empty = isEmpty(rows[0]);
    const open = sum(flows, scene.traffic.flows.duration) / Math.max(1, lifetime(scene, flows));
    const starved =
      !empty && sum(rows, scene.census.dstBytes) < 2 * HEADER_BYTES * sum(rows, scene.census.dstPackets);
    const held = starved ? tailBits(open, USUAL.heldOpen, 3) : 0;
    // A resolver that is down also gets many unanswered questions.
    const usualRate = USUAL.connectionRate * (role[rows[0]] === ROLE.housekeeping ? 10 : 1);
    const fast = tailBits(rate, usualRate, 2);
    if (fast === 0 && held === 0) return [];
    const pace = held > fast ? `${formatCount(open)} open at a time` : `up to ${formatNumber(rate)} a second`;
    return [
      {
        rows,
        flows,
        load: plural(total, empty ? 'connection attempt' : 'connection'),
        pace,
        clues: [
          clue(Math.max(fast, held), () => `The load reaches ${pace.replace('up to ', '')}.`),
          clue(tailBits(total, USUAL.connections, 1.5), () => `There are ${formatCount(total)} in all.`),
          clue(empty ? ONE_WAY_BITS : 0, () => 'Hardly any of them becomes a working connection.'),
        ],
        comparison: () => compare(load[dst[rows[0]]]),
      },
    ];
  });
}

function packetFloods(scene: Scene): Flood[] {
  const { dst, service, role, srcPackets, dstPackets, srcBytes } = scene.census;
  const isTorrent = (row: number): boolean => {
    if (srcPackets[row] < FEWEST_REFLECTED) return false;
    const proto = protoOf(service[row]);
    // A flood from outside may be shared out between many reflectors, whose ping replies count too.
    const reflected =
      isInbound(scene, row) && dstPackets[row] === 0 && (isIcmp(proto) || role[row] === ROLE.reply);
    if (!reflected && (srcPackets[row] < USUAL.packets || role[row] === ROLE.chatter)) return false;
    // A TCP transfer of which the sensor saw one direction is no flood.
    if (proto === TCP && scene.census.served[row] > 0) return false;
    return isIcmp(proto) || dstPackets[row] <= srcPackets[row] / 100;
  };
  const seconds = (row: number): number =>
    Math.max(
      1,
      Math.min(
        lifetime(scene, membersOf(scene.conversations, row)),
        sum(membersOf(scene.conversations, row), scene.traffic.flows.duration),
      ),
    );
  const compare = comparer('Packets sent per conversation', 'conversations', 'count', () => srcPackets);

  return splitRows(selectRows(dst.length, isTorrent), 1, dst).flatMap((rows): Flood[] => {
    const packets = sum(rows, srcPackets);
    const flows = flowsOf(scene.conversations, rows);
    const busy = Math.max(1, Math.min(lifetime(scene, flows), sum(rows, seconds)));
    const rate = packets / busy;
    if (packets < USUAL.packets || rate <= USUAL.packetRate) return [];
    return [
      {
        rows,
        flows,
        load: `${plural(packets, 'packet')} (${formatBytes(sum(rows, srcBytes))})`,
        pace: `${formatCount(rate)} packets a second`,
        clues: [
          clue(
            tailBits(rate, USUAL.packetRate, 2.5),
            () => `The load is ${formatCount(rate)} packets a second for ${formatDuration(busy)}.`,
          ),
          clue(
            tailBits(packets, USUAL.packets, 1),
            () => `There are ${formatCount(packets)} packets in all.`,
          ),
          clue(
            sum(rows, dstPackets) <= packets / 100 && !scene.census.oneSided ? ONE_WAY_BITS : 0,
            () => 'Next to nothing comes back.',
          ),
        ],
        comparison: () => compare(packets),
      },
    ];
  });
}

/** The floods that one source launched alone are one campaign. Each of the others stands by itself. */
function campaignsOf({ census: { src } }: Scene, floods: Flood[]): Flood[][] {
  const attacker = (at: number): number =>
    distinct(floods[at].rows, src) === 1 ? src[floods[at].rows[0]] : -1 - at;
  return splitRows(Uint32Array.from(floods.keys()), 1, attacker).map((set) =>
    [...set].map((at) => floods[at]),
  );
}

function candidateOf(scene: Scene, campaign: Flood[]): Candidate {
  const worst = campaign.reduce((a, b) => (totalBits(b.clues) > totalBits(a.clues) ? b : a));
  const { load, pace, clues, comparison } = worst;
  const rows = joinRows(campaign.map((flood) => flood.rows));
  const flows = joinRows(campaign.map((flood) => flood.flows));
  const [row] = worst.rows;
  const inbound = isInbound(scene, row);
  const internal = !inbound && !isOutbound(scene, row);
  return {
    host: scene.census.dst[row],
    flows,
    clues: [
      ...clues,
      clue(internal ? -3 : 0, () => 'Both ends are inside, where heavy traffic is more common.'),
    ],
    describe() {
      const { from, to, on, filter } = partiesOf(scene, rows);
      const aim = partiesOf(scene, worst.rows);
      const victim = aim.to.first;
      return {
        identity:
          from.count === 1
            ? `floods by ${from.first}`
            : `flood of ${victim} ${on.count === 1 ? on.first : ''}`,
        kind: 'flood',
        title: `${from.words} flooded ${victim} with ${load}${to.count > 1 ? `, and ${plural(to.count - 1, 'other host')} too` : ''}`,
        why: `Aimed at ${aim.on.words}${over(scene, worst.flows)}, with ${pace}.${from.count > 100 ? ' The source addresses may be forged.' : ''}`,
        couldAlsoBe: 'A load test, a one-way media or log stream, or a client stuck in a retry loop.',
        checkNext: [
          `Ask whether ${victim} was slow or unreachable at the time.`,
          inbound
            ? `Find out who runs ${from.examples}.`
            : `See what reached ${from.first} just before it began.`,
        ],
        severity: inbound ? 'medium' : 'high',
        comparison: comparison(),
        subject: inbound || from.count > 1 ? victim : from.first,
        filter,
        stage: inbound || from.count > 1 ? undefined : 'outbound-scan',
      };
    },
  };
}

export const floodDetector = behaviourDetector({
  id: 'flood',
  title: 'Floods',
  description: 'A torrent of packets or connections at one target, or many connections held open.',
  family: CONTACTS,
  needs: ['addresses', 'times'],
  find: (scene) =>
    campaignsOf(scene, [...connectionFloods(scene), ...packetFloods(scene)]).map((floods) =>
      candidateOf(scene, floods),
    ),
});
