import { median } from '@shared/base/statistics';
import { TCP } from '@shared/network/protocols';
import { joinRows, type Rows } from '../../../base/columns/rows';
import { protoOf, WEB } from '../../../network/ports';
import { HEADER_BYTES } from '../../../traffic/behaviours/attempts';
import { flowsOf } from '../../../traffic/behaviours/conversations';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import { firstFlow, isOutbound } from '../../kit/channels';

const PROBE_PACKETS = 10;
const BANNER_BYTES = 400;
const NEAR_SECONDS = 5;

/** Conversations that a scan can consist of. */
export function couldProbe({ census: { role } }: Scene, row: number): boolean {
  return role[row] !== ROLE.chatter && role[row] !== ROLE.reply;
}

/** A conversation that found nothing there. A bare FIN, ACK or Xmas packet counts too. */
export function isProbe(scene: Scene, row: number): boolean {
  const { served, failed, attempts, service, srcPackets, srcBytes } = scene.census;
  if (served[row] > 0 || srcPackets[row] > PROBE_PACKETS * attempts[row]) return false;
  if (failed[row] > 0) return true;
  const lateWebPacket = WEB.has(service[row]) && isOutbound(scene, row);
  return protoOf(service[row]) === TCP && srcBytes[row] <= HEADER_BYTES * srcPackets[row] && !lateWebPacket;
}

/** Per address code, its conversations that found nothing. */
export function countProbes(scene: Scene): Uint32Array {
  const { src } = scene.census;
  const probes = new Uint32Array(scene.inside.length);
  for (let row = 0; row < src.length; row++)
    if (couldProbe(scene, row) && isProbe(scene, row)) probes[src[row]]++;
  return probes;
}

/** The client connected, said nothing and left. */
export function isKnock({ traffic: { flows } }: Pick<Scene, 'traffic'>, flow: number): boolean {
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
 * The flows of a sweep: its failures, the conversations that began in their midst, and the brief flows there of older
 * conversations, whose other flows may well be the host's ordinary work.
 */
export function flowsOfSweep(scene: Scene, rows: Rows, isBrief: (flow: number) => boolean): Rows {
  const { conversations } = scene;
  const { start } = scene.traffic.flows;
  const failures = flowsOf(
    conversations,
    rows.filter((row) => isProbe(scene, row)),
  );
  const near = Math.max(NEAR_SECONDS, 4 * paceOf(scene, failures));
  const found = new Set<number>();
  let next = 0;
  const answered = flowsOf(
    conversations,
    rows.filter((row) => !isProbe(scene, row)),
  ).filter((flow) => {
    while (next < failures.length && start[failures[next]] < start[flow] - near) next++;
    const row = conversations.of[flow];
    const amid = next < failures.length && start[failures[next]] <= start[flow] + near;
    if (amid && flow === firstFlow(scene, row)) found.add(row);
    return found.has(row) || (amid && isBrief(flow));
  });
  return joinRows([failures, answered]);
}
