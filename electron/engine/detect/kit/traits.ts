import { median } from '@shared/base/statistics';
import { STATE } from '@shared/network/protocols';
import { countRows, valuesOf, type Rows } from '../../base/columns/rows';
import { derived } from '../../base/derived';
import { isAddressText } from '../../network/domains';
import { FAILED } from '../../traffic/behaviours/attempts';
import { WAY } from '../../traffic/behaviours/parties';
import { FEWEST_CALLS } from '../../traffic/behaviours/rhythm';
import type { Scene } from '../../traffic/behaviours/scene';
import type { BehaviourId } from '../../traffic/ids';
import { textAt } from '../../traffic/text-dictionary';
import { firstFlow, lastFlow } from './channels';
import { MEASURES } from './measures';

const STREAM_PIECE_BYTES = 100_000;
const ALIKE_SHARE = 0.8;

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

/** A stream comes in large pieces, on a beat. */
export function isStreaming({ census }: Scene, behaviour: BehaviourId): boolean {
  return census.dstBytes[behaviour] >= STREAM_PIECE_BYTES * census.attempts[behaviour];
}

/** It keeps a timer or a standing connection. */
export function persists({ profiles: { beats, life } }: Scene, behaviour: BehaviourId): boolean {
  return beats[behaviour] > 0 || life[behaviour] >= MEASURES.life.least;
}
