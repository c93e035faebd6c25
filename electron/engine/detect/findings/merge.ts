import type { Evidence } from '@shared/findings/finding';
import { joinRows, tallyValues, countRows } from '../../base/columns/rows';
import type { Scene } from '../../traffic/behaviours/scene';
import type { Claim } from '../kit/detector';
import type { Draft, Witness } from './draft';

const MOST_BEHAVIOURS = 1500;
const NOBODY = -1;

function draftOf(behaviour: Claim, evidence: Evidence): Draft {
  const {
    identity,
    kind,
    flows,
    title,
    why,
    couldAlsoBe,
    checkNext,
    severity,
    comparison,
    subject,
    filter,
    stage,
  } = behaviour;
  const account = { title, why, couldAlsoBe, checkNext, severity, comparison, subject, filter, stage };
  return { identity, kind, account, evidence: [evidence], flows, span: behaviour.span };
}

/**
 * Strongest first, each behaviour takes the flows that are still free. One that finds most of its flows taken is the
 * same behaviour seen another way: it joins the draft that holds them, as further evidence.
 */
export function mergeClaims(scene: Scene, witnesses: Witness[]): Draft[] {
  const claims = witnesses
    .flatMap(({ detector, assessment }) =>
      (assessment.claims ?? []).map((behaviour) => ({ detector, behaviour })),
    )
    .sort((a, b) => b.behaviour.bits - a.behaviour.bits)
    .slice(0, MOST_BEHAVIOURS);
  const owner = new Int32Array(scene.traffic.flows.count).fill(NOBODY);
  const drafts: Draft[] = [];
  const byIdentity = new Map<string, number>();

  for (const { detector, behaviour } of claims) {
    const { identity, flows, score, bits, reasons } = behaviour;
    const evidence = { detector: detector.id, family: detector.family, score, bits, reasons };
    const free = flows.filter((flow) => owner[flow] === NOBODY);
    let place = byIdentity.get(identity);
    if (place === undefined && 2 * free.length <= flows.length && flows.length > 0) {
      const taken = flows.filter((flow) => owner[flow] !== NOBODY);
      [place] = tallyValues(taken, owner, 1).commonest;
    }
    if (place === undefined) {
      place = drafts.push({ ...draftOf(behaviour, evidence), flows: free }) - 1;
      byIdentity.set(identity, place);
    } else {
      const draft = drafts[place];
      // What holds for a small corner of a finding is no evidence about the whole.
      const shared = countRows(flows, (flow) => owner[flow] === place);
      const telling = 10 * shared >= draft.flows.length;
      if (telling && !draft.evidence.some((known) => known.detector === detector.id))
        draft.evidence.push(evidence);
      // The rest of a looser group would make the draft's own words untrue.
      if (draft.identity !== identity || !telling) continue;
      draft.flows = joinRows([draft.flows, free]);
    }
    for (const flow of free) owner[flow] = place;
  }
  return drafts;
}
