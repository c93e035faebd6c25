import { matchSignatures } from '@engine/features/rules/match-signatures';
import { inlineRunner } from './inline-runner';

/** For each rule, the flows that it matches, or why it cannot apply. */
export async function flowsMatching(traffic, signatures: string[], { homeNetworks = [], lanes = 1 } = {}) {
  const matches = await matchSignatures(
    inlineRunner,
    { traffic, homeNetworks, signatures, helpers: [] },
    lanes,
  );
  return matches.map(({ flows, problem }) => problem ?? [...flows]);
}
