import { median } from '@shared/base/statistics';
import { FIRST_USER_PORT, STATE, UDP } from '@shared/network/protocols';
import { membersOf } from '../../base/columns/groups';
import { countRows, sum, valuesOf, type Rows } from '../../base/columns/rows';
import { derived } from '../../base/derived';
import { isAddressText } from '../../network/domains';
import { ANY_WEB, portOf, protoOf } from '../../network/ports';
import { FAILED } from '../../traffic/behaviours/attempts';
import { WAY } from '../../traffic/behaviours/parties';
import { FEWEST_CALLS } from '../../traffic/behaviours/rhythm';
import { ROLE } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import type { BehaviourId } from '../../traffic/ids';
import { textAt } from '../../traffic/text-dictionary';
import { firstFlow, isInternal, lastFlow } from './channels';
import { isDesktop } from './desktops';
import { MEASURES } from './measures';
import { lifetime } from './words';

const STREAM_PIECE_BYTES = 100_000;
/** 32 kbit/s, the least that a radio station sends. */
const SOUND_BYTES_PER_SECOND = 4000;
const ALIKE_SHARE = 0.8;
const BULK_SHARE = 0.95;
const PUNCH = { ports: 500, bytes: 250 };

/** It names an address as its host. Or no DNS answer gave its address, in traffic where most addresses have one. */
export function isNameless(scene: Scene, behaviour: BehaviourId): boolean {
  const { parties, census, traffic } = scene;
  const flow = lastFlow(scene, behaviour);
  if (parties.wasLookedUp[flow]) return false;
  if (isAddressText(textAt(traffic.texts, traffic.flows.name[flow]))) return true;
  if (parties.way[flow] === WAY.proxy || census.lookedUpShare <= 0.5) return false;
  // A name may have been looked up before the capture began, but not for the whole of a long run of calls.
  const isNew =
    census.party[behaviour] === 0 && traffic.flows.state[firstFlow(scene, behaviour)] !== STATE.OTH;
  return isNew || census.attempts[behaviour] >= 4 * FEWEST_CALLS;
}

/** Anyone can send a vendor's name, so the name counts only if it led to the address. */
export function isVendorLink(scene: Scene, behaviour: BehaviourId): boolean {
  return scene.parties.isWellKnown[scene.census.party[behaviour]] === 1 && !isNameless(scene, behaviour);
}

const selfSigned = derived(({ traffic, behaviours }: Scene): Set<BehaviourId> => {
  const { tls } = traffic.events;
  const marked = new Set<BehaviourId>();
  for (let event = 0; event < tls.count; event++)
    if (tls.self_signed[event]) marked.add(behaviours.of[tls.flow[event]]);
  return marked;
});

export const isSelfSigned = (scene: Scene, behaviour: BehaviourId): boolean =>
  selfSigned(scene).has(behaviour);

/** The size that most calls have to within a tenth, and their share; nothing unless they are answered and alike. */
export function commonSize(
  { census }: Scene,
  calls: Rows,
  bytes: Float64Array,
): { size: number; share: number } | undefined {
  const size = median(valuesOf(calls, bytes));
  const alike = countRows(
    calls,
    (flow) => census.result[flow] !== FAILED && Math.abs(bytes[flow] - size) <= size / 10,
  );
  return size > 0 && alike >= ALIKE_SHARE * calls.length ? { size, share: alike / calls.length } : undefined;
}

/** A stream comes on a beat, in large pieces or in many. */
export function isStreaming(scene: Scene, behaviour: BehaviourId): boolean {
  const { srcBytes, dstBytes, attempts } = scene.census;
  const { start } = scene.traffic.flows;
  const [received, calls] = [dstBytes[behaviour], attempts[behaviour]];
  if (received >= STREAM_PIECE_BYTES * calls) return true;
  const seconds = start[lastFlow(scene, behaviour)] - start[firstFlow(scene, behaviour)];
  return (
    received >= 10 * srcBytes[behaviour] && received >= SOUND_BYTES_PER_SECOND * Math.max(seconds, calls)
  );
}

/** It keeps a timer or a standing connection. */
export function persists({ profiles: { beats, life } }: Scene, behaviour: BehaviourId): boolean {
  return beats[behaviour] > 0 || life[behaviour] >= MEASURES.life.least;
}

/** It does little but keep house, and nothing that it says shows a PC. */
export const isAppliance = (scene: Scene, host: number): boolean =>
  scene.census.isAppliance[host] === 1 && !isDesktop(scene, host);

/** Between two hosts at which people work, where nobody else has any business with the one that is called. */
export function joinsPcs(scene: Scene, behaviour: BehaviourId): boolean {
  const { role, browses, src, dst, clients } = scene.census;
  return (
    isInternal(scene, behaviour) &&
    role[behaviour] === ROLE.plain &&
    browses[src[behaviour]] + browses[dst[behaviour]] === 2 &&
    clients[behaviour] <= 1
  );
}

/** A person works at it, by how widely it browses or by what it says of itself. */
export const hasUser = (scene: Scene, host: number): boolean =>
  scene.census.browses[host] === 1 || isDesktop(scene, host);

/** A PC uses the web of an inside host that no other host calls, as it would an intruder's machine. */
export function callsLoneSite(scene: Scene, behaviour: BehaviourId): boolean {
  const { src, service, clients } = scene.census;
  return (
    isInternal(scene, behaviour) &&
    clients[behaviour] <= 1 &&
    ANY_WEB.has(service[behaviour]) &&
    hasUser(scene, src[behaviour])
  );
}

/** The flows that carry a volume, without the host's small talk with the same party. */
export function bulkOf(flows: Rows, bytes: Float64Array): Rows {
  // The size of the flow that a byte typically travels in.
  const typical = sum(flows, (flow) => bytes[flow] ** 2) / sum(flows, bytes);
  const bulk = flows.filter((flow) => bytes[flow] >= typical / 20);
  return sum(bulk, bytes) >= BULK_SHARE * sum(flows, bytes) && bulk.length > 0 ? bulk : flows;
}

/** It goes on for more than half of the capture. */
export function lastsLong(scene: Scene, behaviour: BehaviourId): boolean {
  const { span } = scene.traffic;
  return span !== null && 2 * lifetime(scene, membersOf(scene.behaviours, behaviour)) > span.end - span.start;
}

/** Calls and games punch through address translation with small datagrams to so many high ports. */
export function mayPunch({ census }: Scene, behaviour: BehaviourId, ports: number): boolean {
  const { service, srcBytes, srcPackets } = census;
  return (
    ports <= PUNCH.ports &&
    protoOf(service[behaviour]) === UDP &&
    portOf(service[behaviour]) >= FIRST_USER_PORT &&
    srcBytes[behaviour] <= PUNCH.bytes * srcPackets[behaviour]
  );
}
