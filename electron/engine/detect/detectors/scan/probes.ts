import { median } from '@shared/base/statistics';
import { TCP } from '@shared/network/protocols';
import { joinRows, type Rows } from '../../../base/columns/rows';
import { protoOf, WEB } from '../../../network/ports';
import { HEADER_BYTES } from '../../../traffic/behaviours/attempts';
import { flowsOf } from '../../../traffic/behaviours/behaviours';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId, FlowId } from '../../../traffic/ids';
import { firstFlow, isOutbound } from '../../kit/channels';

const PROBE_PACKETS = 10;
const BANNER_BYTES = 400;
const NEAR_SECONDS = 5;

/** Behaviours that a scan can consist of. */
export function couldProbe({ census: { role, party } }: Scene, behaviour: BehaviourId): boolean {
  // Whoever asks for a party by name is not searching.
  return party[behaviour] === 0 && role[behaviour] !== ROLE.chatter && role[behaviour] !== ROLE.reply;
}

/** A behaviour that found nothing there. A bare FIN, ACK or Xmas packet counts too. */
export function isProbe(scene: Scene, behaviour: BehaviourId): boolean {
  const { served, failed, attempts, service, srcPackets, srcBytes } = scene.census;
  if (served[behaviour] > 0 || srcPackets[behaviour] > PROBE_PACKETS * attempts[behaviour]) return false;
  if (failed[behaviour] > 0) return true;
  const lateWebPacket = WEB.has(service[behaviour]) && isOutbound(scene, behaviour);
  return (
    protoOf(service[behaviour]) === TCP &&
    srcBytes[behaviour] <= HEADER_BYTES * srcPackets[behaviour] &&
    !lateWebPacket
  );
}

/** Per address code, its behaviours that found nothing. */
export function countProbes(scene: Scene): Uint32Array {
  const { src } = scene.census;
  const probes = new Uint32Array(scene.inside.length);
  for (let behaviour = 0; behaviour < src.length; behaviour++)
    if (couldProbe(scene, behaviour) && isProbe(scene, behaviour)) probes[src[behaviour]]++;
  return probes;
}

/** The client connected, said nothing and left. */
export function isKnock({ traffic: { flows } }: Pick<Scene, 'traffic'>, flow: FlowId): boolean {
  const sent = flows.srcPackets[flow];
  return (
    flows.proto[flow] === TCP &&
    sent <= 4 &&
    flows.srcBytes[flow] <= 60 * sent &&
    flows.dstBytes[flow] <= BANNER_BYTES
  );
}

/** The median time between the starts of flows. */
export function paceOf({ traffic }: Scene, flows: Rows): number {
  const { start } = traffic.flows;
  const gaps = new Float64Array(Math.max(1, flows.length - 1));
  for (let at = 1; at < flows.length; at++) gaps[at - 1] = start[flows[at]] - start[flows[at - 1]];
  return median(gaps);
}

/**
 * The flows of a sweep: its failures, the behaviours that began in their midst, and the brief flows there of older
 * behaviours, whose other flows may well be the host's ordinary work.
 */
export function flowsOfSweep(scene: Scene, chosen: Rows, isBrief: (flow: FlowId) => boolean): Rows {
  const { behaviours } = scene;
  const { start } = scene.traffic.flows;
  const failures = flowsOf(
    behaviours,
    chosen.filter((behaviour) => isProbe(scene, behaviour)),
  );
  const near = Math.max(NEAR_SECONDS, 4 * paceOf(scene, failures));
  const found = new Set<number>();
  let next = 0;
  const answered = flowsOf(
    behaviours,
    chosen.filter((behaviour) => !isProbe(scene, behaviour)),
  ).filter((flow) => {
    while (next < failures.length && start[failures[next]] < start[flow] - near) next++;
    const behaviour = behaviours.of[flow];
    const amid = next < failures.length && start[failures[next]] <= start[flow] + near;
    if (amid && flow === firstFlow(scene, behaviour)) found.add(behaviour);
    return found.has(behaviour) || (amid && isBrief(flow));
  });
  return joinRows([failures, answered]);
}
