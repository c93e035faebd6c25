import { mergeReferences, sampleReference, sharedColumns, type Reference } from '../../../mining/reference';
import type { Outline } from '../../../traffic/behaviours/scene';
import type { Abstention } from '../detector';

const LEAST_FLOWS = 50;

export function learnReference({ features }: Outline, _parameters: unknown, earlier?: Reference): Reference {
  const reference = sampleReference(features);
  return earlier ? mergeReferences(earlier, reference) : reference;
}

/** What the scene's flows are compared with: the baseline if there is one, else a sample of themselves. */
export function referenceFor({ features }: Outline, baseline?: Reference): Reference | Abstention {
  const reference = baseline ? sharedColumns(baseline, features) : sampleReference(features);
  const source = baseline ? 'the baseline' : 'the input';
  if (reference.rows < LEAST_FLOWS) return { abstains: `${source} has fewer than ${LEAST_FLOWS} flows` };
  if (reference.numeric.length + reference.categorical.length === 0)
    return { abstains: `${source} has no columns to compare` };
  return reference;
}
