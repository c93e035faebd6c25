import { sharedColumn } from '@shared/base/memory';
import type { FindingSet } from '@shared/findings/finding';
import { combineBits, FAINT_BITS, NOTABLE_BITS } from '@shared/findings/ranking';
import { KeyIndex } from '../../base/columns/key-index';
import { isRoutine, ROLE } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Run } from './draft';
import { RANKING_FAMILY } from './flow-evidence';

/** A flow's own oddness counts for less than the behaviour that it is part of, and less again for routine traffic. */
const OWN_SHARE = 0.5;
const ROUTINE_SHARE = 0.25;
/** Whatever else passes between the same two hosts inherits this much of a finding. */
const PAIR_SHARE = 0.5;
/** Where a host with an alarm goes alone comes before ordinary traffic, and after whatever has evidence of its own. */
const HOST_BITS = 2;

/** Per behaviour, what it inherits from the best finding between the same two hosts, or else from the same source. */
function inheritedBits({ census, behaviours, inside }: Scene, bits: Float32Array): Float32Array {
  const { src, dst, role, clients } = census;
  const best = new Float32Array(behaviours.count);
  for (let flow = 0; flow < bits.length; flow++) {
    if (bits[flow] > best[behaviours.of[flow]]) best[behaviours.of[flow]] = bits[flow];
  }
  const pairs = new KeyIndex();
  const ofPair = new Float32Array(best.length);
  const ofHost = new Float32Array(inside.length);
  for (let behaviour = 0; behaviour < best.length; behaviour++) {
    if (best[behaviour] < FAINT_BITS || isRoutine(role[behaviour])) continue;
    const pair = pairs.add(src[behaviour], dst[behaviour]);
    ofPair[pair] = Math.max(ofPair[pair], best[behaviour]);
    ofHost[src[behaviour]] = Math.max(ofHost[src[behaviour]], best[behaviour]);
  }
  return best.map((own, behaviour) => {
    const host = src[behaviour];
    // The rest of a behaviour of which only a part was singled out inherits nothing.
    if (own > 0 || ofHost[host] === 0) return 0;
    const isPrivate =
      role[behaviour] === ROLE.plain && clients[behaviour] <= 1 && ofHost[host] >= NOTABLE_BITS;
    return Math.max(PAIR_SHARE * (ofPair[pairs.find(host, dst[behaviour])] ?? 0), isPrivate ? HOST_BITS : 0);
  });
}

/** Each flow's combined score: the evidence against its behaviour, and its own. */
export function scoreFlows(
  scene: Scene,
  runs: Run[],
  oddness: Float32Array,
  { findings }: FindingSet,
  findingOfFlow: Int32Array,
): Float32Array {
  const scores = sharedColumn(Float32Array, oddness.length);
  const bitsOf = Float32Array.from(findings, ({ evidence }) => combineBits(evidence));
  for (let flow = 0; flow < scores.length; flow++)
    if (findingOfFlow[flow] >= 0) scores[flow] = bitsOf[findingOfFlow[flow]];
  // Behaviours too weak or too many to become findings still order their flows.
  for (const { detector, assessment } of runs) {
    const bits = assessment.flowBits ?? (detector.unit === 'bits' ? assessment.flowScores : undefined);
    if (!bits || detector.family === RANKING_FAMILY || assessment.claims?.length === 0) continue;
    for (let flow = 0; flow < scores.length; flow++) if (bits[flow] > scores[flow]) scores[flow] = bits[flow];
  }
  const inherited = inheritedBits(scene, scores);
  const { of } = scene.behaviours;
  for (let flow = 0; flow < scores.length; flow++) {
    const share = isRoutine(scene.census.role[of[flow]]) ? ROUTINE_SHARE : OWN_SHARE;
    scores[flow] += inherited[of[flow]] + share * oddness[flow];
  }
  return scores;
}
