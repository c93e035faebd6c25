import { sharedColumn } from '@shared/base/memory';
import type { FindingSet } from '@shared/findings/finding';
import { combineBits } from '@shared/findings/ranking';
import { KeyIndex } from '../../base/columns/key-index';
import { isRoutine } from '../../traffic/behaviours/roles';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Run } from './draft';
import { RANKING_FAMILY } from './flow-evidence';

/** A flow's own oddness counts for less than the behaviour that it is part of, and less again for routine traffic. */
const OWN_SHARE = 0.5;
const ROUTINE_SHARE = 0.25;
/** Whatever else passes between the same two hosts inherits this much of a finding. */
const PAIR_SHARE = 0.5;
const LEAST_INHERITED_BITS = 8;

/** Per behaviour, the bits of the best finding between the same source and destination. */
function pairBits({ census, behaviours }: Scene, bits: Float32Array): Float32Array {
  const { src, dst, role } = census;
  const best = new Float32Array(behaviours.count);
  for (let flow = 0; flow < bits.length; flow++) {
    if (bits[flow] > best[behaviours.of[flow]]) best[behaviours.of[flow]] = bits[flow];
  }
  const pairs = new KeyIndex();
  const ofPair = new Float32Array(best.length);
  const involved = new Uint8Array(census.clients.length);
  for (let behaviour = 0; behaviour < best.length; behaviour++) {
    if (best[behaviour] < LEAST_INHERITED_BITS || isRoutine(role[behaviour])) continue;
    const pair = pairs.add(src[behaviour], dst[behaviour]);
    ofPair[pair] = Math.max(ofPair[pair], best[behaviour]);
    involved[src[behaviour]] = 1;
  }
  // The rest of a behaviour of which only a part was singled out inherits nothing.
  return best.map((own, behaviour) =>
    own === 0 && involved[src[behaviour]] ? (ofPair[pairs.find(src[behaviour], dst[behaviour])] ?? 0) : 0,
  );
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
  const inherited = pairBits(scene, scores);
  const { of } = scene.behaviours;
  for (let flow = 0; flow < scores.length; flow++) {
    const share = isRoutine(scene.census.role[of[flow]]) ? ROUTINE_SHARE : OWN_SHARE;
    scores[flow] += PAIR_SHARE * inherited[of[flow]] + share * oddness[flow];
  }
  return scores;
}
