import { group } from 'd3';
import { formatBytes, formatCount, plural } from '@shared/base/units';
import { allOf, oneOf } from '@shared/filter/write';
import { ABSENT, TCP, UDP } from '@shared/network/protocols';
import { distinct, joinRows, selectRows, splitRows, sum, type Rows } from '../../../base/columns/rows';
import { isIcmp, mostRequestBytes, portOf, protoOf, serviceOf, WEB } from '../../../network/ports';
import { HEADER_BYTES, isEchoRequest, STRAY } from '../../../traffic/behaviours/attempts';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { DIRECTION } from '../../../traffic/behaviours/totals';
import type { FlowTable } from '../../../traffic/flow-table';
import type { FlowId } from '../../../traffic/ids';
import { clue, doublings, type Candidate } from '../../kit/define';
import { address, lifetime, listed, over, serviceWords } from '../../kit/words';
import { ONE_WAY_BITS } from './flood';

const USUAL = { reflectors: 4, packetRate: 10 };
/** It takes more where the answers are no larger than those that a host may have asked for unseen. */
const FEWEST_REFLECTORS = { amplified: 8, plain: 100 };
/** An amplifier's answers are several times as large as any question. */
const AMPLIFICATION = 3;

/** A flow of answers only is written from the side that would have asked, or else from the side that sends. */
const isTurned = (flows: FlowTable, flow: FlowId): boolean => flows.srcPackets[flow] === 0;
const victimOf = (flows: FlowTable, flow: FlowId): number =>
  (isTurned(flows, flow) ? flows.src : flows.dst)[flow];
const reflectorOf = (flows: FlowTable, flow: FlowId): number =>
  (isTurned(flows, flow) ? flows.dst : flows.src)[flow];
const serviceOfReflector = (flows: FlowTable, flow: FlowId): number =>
  serviceOf(flows.proto[flow], (isTurned(flows, flow) ? flows.dport : flows.sport)[flow]);

function isUnasked({ traffic: { flows }, census, behaviours }: Scene, flow: FlowId): boolean {
  const role = census.role[behaviours.of[flow]];
  if (flows.unsized[flow] || role === ROLE.peer || census.direction[behaviours.of[flow]] === DIRECTION.group)
    return false;
  const [asked, answers] = isTurned(flows, flow)
    ? [0, flows.dstPackets[flow]]
    : [flows.dstPackets[flow], flows.srcPackets[flow]];
  if (answers === 0) return false;
  if (flows.proto[flow] !== TCP)
    return (
      asked === 0 && (flows.proto[flow] === UDP || (isIcmp(flows.proto[flow]) && !isEchoRequest(flows, flow)))
    );
  // A victim may reset each stray SYN-ACK.
  const isBare = flows.srcBytes[flow] + flows.dstBytes[flow] <= HEADER_BYTES * (asked + answers);
  return isBare && (isTurned(flows, flow) || role === ROLE.reply || census.result[flow] === STRAY);
}

const packetsIn = ({ srcPackets, dstPackets }: FlowTable, flows: Rows): number =>
  sum(flows, srcPackets) + sum(flows, dstPackets);
const bytesIn = ({ srcBytes, dstBytes }: FlowTable, flows: Rows): number =>
  sum(flows, srcBytes) + sum(flows, dstBytes);

function isReflected(scene: Scene, flows: Rows): boolean {
  const table = scene.traffic.flows;
  const service = serviceOfReflector(table, flows[0]);
  const packets = packetsIn(table, flows);
  const question = Math.min(mostRequestBytes(service), HEADER_BYTES * 2);
  const isAmplified = !WEB.has(service) && bytesIn(table, flows) > AMPLIFICATION * question * flows.length;
  // A resolver whose questions went uncounted gets small answers from everywhere.
  if (!isAmplified && mostRequestBytes(service) < Infinity) return false;
  const reflectors = distinct(flows, (flow) => reflectorOf(table, flow));
  const rate = (isAmplified ? packets : reflectors) / Math.max(1, lifetime(scene, flows));
  return reflectors >= FEWEST_REFLECTORS[isAmplified ? 'amplified' : 'plain'] && rate >= USUAL.packetRate;
}

function candidateOf(scene: Scene, kinds: Rows[]): Candidate {
  const table = scene.traffic.flows;
  const flows = joinRows(kinds);
  const victim = address(scene, victimOf(table, flows[0]));
  const reflectors = distinct(flows, (flow) => reflectorOf(table, flow));
  const packets = packetsIn(table, flows);
  const rate = packets / Math.max(1, lifetime(scene, flows));
  const services = kinds.map(([flow]) => serviceOfReflector(table, flow));
  const words = services
    .slice(0, 4)
    .map((service) =>
      protoOf(service) === UDP && portOf(service) === ABSENT ? 'UDP fragments' : serviceWords(service),
    );
  return {
    host: victimOf(table, flows[0]),
    flows,
    clues: [
      clue(
        doublings(reflectors, USUAL.reflectors, 2),
        () => `${plural(reflectors, 'host')} send the same kind of answer at once.`,
      ),
      clue(
        doublings(rate, USUAL.packetRate, 1.5),
        () => `The load is ${formatCount(rate)} packets a second.`,
      ),
      clue(ONE_WAY_BITS, () => 'No question for any of them was seen.'),
    ],
    describe: () => ({
      identity: `reflection at ${victim}`,
      kind: 'reflection',
      title: `${plural(reflectors, 'host')} flooded ${victim} with ${formatCount(packets)} answers that it had not asked for`,
      why: `${formatBytes(bytesIn(table, flows))} from ${listed(words)}${over(scene, flows)}. That is what arrives when somebody sends questions in this host’s name.`,
      couldAlsoBe: 'A scan by this host, of which the sensor saw only the answers.',
      checkNext: [
        `Ask whether ${victim} was slow or unreachable at the time.`,
        'Ask your provider to drop these source ports. The senders are only mirrors.',
      ],
      severity: 'medium',
      comparison: null,
      subject: victim,
      filter: allOf(
        `host = ${victim}`,
        services.every((service) => portOf(service) !== ABSENT) &&
          oneOf('port', [...new Set(services.map(portOf))]),
      ),
    }),
  };
}

/** Answers from many hosts on one service, to a host that was not seen to ask. */
export function reflections(scene: Scene): Candidate[] {
  const table = scene.traffic.flows;
  const unasked = selectRows(table.count, (flow) => isUnasked(scene, flow));
  const kinds = splitRows(
    unasked,
    FEWEST_REFLECTORS.amplified,
    (flow) => victimOf(table, flow),
    (flow) => serviceOfReflector(table, flow),
  );
  const byVictim = group(
    kinds.filter((flows) => isReflected(scene, flows)),
    ([flow]) => victimOf(table, flow),
  );
  return [...byVictim.values()].map((own) => candidateOf(scene, own));
}
