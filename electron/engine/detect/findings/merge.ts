import { FAINT_BITS, gravityOf } from '@shared/findings/ranking';
import { joinRows, sum, tallyValues, type Rows } from '../../base/columns/rows';
import { derived } from '../../base/derived';
import type { Scene } from '../../traffic/behaviours/scene';
import type { FlowId } from '../../traffic/ids';
import type { Claim, Detector } from '../kit/detector';
import type { Draft, Run } from './draft';

const MOST_CLAIMS = 3000;
const NOBODY = -1;

/** The general methods find, and the specific ones name: so those choose first, where they are not faint. */
function orderClaims(runs: Run[]): { detector: Detector; claim: Claim }[] {
  const names = ({ detector, claim }: { detector: Detector; claim: Claim }): number =>
    Number(!detector.general && claim.bits >= FAINT_BITS);
  return runs
    .flatMap(({ detector, assessment }) => (assessment.claims ?? []).map((claim) => ({ detector, claim })))
    .sort((a, b) => names(b) - names(a) || b.claim.bits - a.claim.bits)
    .slice(0, MOST_CLAIMS);
}

/**
 * Strongest first, each claim takes the flows that are still free. One that finds most of its flows taken is about
 * the same behaviour: it joins the draft that holds them, as further evidence.
 */
export function mergeClaims(scene: Scene, runs: Run[]): Draft[] {
  const owner = new Int32Array(scene.traffic.flows.count).fill(NOBODY);
  const { srcBytes, dstBytes } = scene.traffic.flows;
  const bytesOf = (flow: FlowId): number => srcBytes[flow] + dstBytes[flow];
  // Many small claims may fall into one large draft.
  const bytesIn = derived((flows: Rows) => sum(flows, bytesOf));
  const drafts: Draft[] = [];
  const byIdentity = new Map<string, number>();

  for (const { detector, claim } of orderClaims(runs)) {
    const { score, bits, reasons, ...account } = claim;
    const { identity, flows } = claim;
    const evidence = { detector: detector.id, family: detector.family, score, bits, reasons };
    const free = flows.filter((flow) => owner[flow] === NOBODY);
    let place = byIdentity.get(identity);
    if (place === undefined && 2 * free.length <= flows.length && flows.length > 0) {
      const taken = flows.filter((flow) => owner[flow] !== NOBODY);
      [place] = tallyValues(taken, owner, 1).commonest;
    }
    if (place === undefined) {
      place = drafts.push({ ...account, evidence: [evidence], flows: free }) - 1;
      byIdentity.set(identity, place);
    } else {
      const draft = drafts[place];
      // What holds for a small corner of a finding is no evidence about the whole.
      const shared = flows.filter((flow) => owner[flow] === place);
      const isTelling =
        10 * shared.length >= draft.flows.length || 2 * sum(shared, bytesOf) > bytesIn(draft.flows);
      if (!isTelling) continue;
      if (!draft.evidence.some((known) => known.detector === detector.id)) draft.evidence.push(evidence);
      const isOwnWord =
        bits >= FAINT_BITS && detector.family !== draft.evidence[0].family && !detector.general;
      if (isOwnWord && gravityOf(claim.severity) > gravityOf(draft.severity)) draft.severity = claim.severity;
      // The rest of a looser group would make the draft's own words untrue.
      if (draft.identity !== identity) continue;
      draft.flows = joinRows([draft.flows, free]);
    }
    for (const flow of free) owner[flow] = place;
  }
  return drafts;
}
