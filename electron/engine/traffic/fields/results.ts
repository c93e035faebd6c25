import { sharedColumn } from '@shared/base/memory';
import { derived } from '../../base/derived';
import { FAILED, UNKNOWN } from '../behaviours/attempts';
import type { Scene } from '../behaviours/scene';
import { SIDE } from '../sides';

/** Per flow, its result as the filter and the views count it. A group never answers, so nothing sent to one fails. */
export const resultsOf = derived(({ traffic: { flows }, sides, census: { result } }: Scene): Uint8Array => {
  const results = sharedColumn(Uint8Array, flows.count);
  for (let flow = 0; flow < flows.count; flow++)
    results[flow] = result[flow] === FAILED && sides[flows.dst[flow]] === SIDE.group ? UNKNOWN : result[flow];
  return results;
});
