import { sharedColumn } from '@shared/base/memory';
import type { SimplicityParameters } from '@shared/methods/simplicity';
import { membersOf } from '../../../base/columns/groups';
import { eventsIn, KEY_SIZE, sumIn, MEASURE_COUNT, type Channels } from './channels';
import { findContexts, type Contexts } from './contexts';
import { Ranker, type Entries } from './ranking';

/** What is usual in each context. */
export interface Prototypes extends Entries {
  contexts: Contexts;
  /** The entries of a field begin at `offsets[KEY_SIZE * context + field]`, in the order of rank. */
  offsets: Uint32Array;
  /** Of each measure in each context. */
  means: Float64Array;
  deviations: Float64Array;
}

/** Never below one byte or one edit, so that a constant measure still has intervals. */
export function stepOf(deviation: number, { intervalWidth }: SimplicityParameters): number {
  return Math.max(1, intervalWidth * deviation);
}

export function isNewContext({ contexts: { learned } }: Prototypes, context: number): boolean {
  return learned.offsets[context] === learned.offsets[context + 1];
}

/** The mean of a measure over all events of the channels, or with `power` 2 of its square. */
function meanOver(channels: Channels, members: Uint32Array, measure: number, power: number): number {
  let total = 0;
  let sum = 0;
  for (let at = 0; at < members.length; at++) {
    total += eventsIn(channels, members[at]);
    sum += sumIn(channels, members[at], measure, power);
  }
  return total === 0 ? 0 : sum / total;
}

/** For `heldOut`, see `RankingOptions`. */
export function learnPrototypes(
  learned: Channels,
  judged: Channels,
  parameters: SimplicityParameters,
  heldOut = false,
): Prototypes {
  const contexts = findContexts(learned, judged, parameters);
  const { count } = contexts.judged;
  const ranker = new Ranker(learned, judged, { byEvents: parameters.rankBy === 'events', heldOut });
  const offsets = sharedColumn(Uint32Array, KEY_SIZE * count + 1);
  const means = sharedColumn(Float64Array, MEASURE_COUNT * count);
  const deviations = sharedColumn(Float64Array, MEASURE_COUNT * count);
  for (let context = 0; context < count; context++) {
    const teachers = membersOf(contexts.learned, context);
    const pupils = membersOf(contexts.judged, context);
    for (let field = 0; field < KEY_SIZE; field++)
      offsets[KEY_SIZE * context + field + 1] = ranker.rank(field, teachers, pupils);
    for (let measure = 0, slot = MEASURE_COUNT * context; measure < MEASURE_COUNT; measure++, slot++) {
      means[slot] = meanOver(learned, teachers, measure, 1);
      deviations[slot] = Math.sqrt(Math.max(0, meanOver(learned, teachers, measure, 2) - means[slot] ** 2));
    }
  }
  return { ...ranker.columns, contexts, offsets, means, deviations };
}
