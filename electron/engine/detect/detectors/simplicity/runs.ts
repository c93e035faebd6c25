import { sharedColumn } from '@shared/base/memory';
import type { Groups } from '../../../base/columns/groups';
import { selectRows, valuesOf } from '../../../base/columns/rows';
import { isRoutine } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';

/** The share of conversations that may reach the automatic threshold. */
const ALERT_BUDGET = 0.01;
/** Any capture has events this unexpected: one chance in 64. */
const LOWEST_THRESHOLD = 6;

/** The share of all flows that may reach it although their conduct explains them. */
const ROUTINE_BUDGET = 0.05;

function lowestWithin(scores: Uint8Array, budget: number): number {
  const counts = new Uint32Array(256);
  for (let at = 0; at < scores.length; at++) counts[scores[at]]++;
  let threshold = counts.length;
  let allowed = Math.ceil(budget);
  while (threshold > LOWEST_THRESHOLD && counts[threshold - 1] <= allowed) allowed -= counts[--threshold];
  return threshold;
}

/** Counts conversations, not flows, so that what repeats most cannot raise the bar above itself. */
export function unexpectednessThreshold(peaks: Float32Array, scene: Scene): number {
  const { count, of } = scene.conversations;
  const highest = new Uint8Array(count);
  for (let flow = 0; flow < peaks.length; flow++) {
    if (peaks[flow] > highest[of[flow]]) highest[of[flow]] = peaks[flow];
  }
  const { role } = scene.census;
  const routine = selectRows(peaks.length, (flow) => isRoutine(role[scene.behaviours.of[flow]]));
  return Math.max(
    lowestWithin(highest, ALERT_BUDGET * count),
    lowestWithin(new Uint8Array(valuesOf(routine, peaks)), ROUTINE_BUDGET * peaks.length),
  );
}

/** Fewer flagged flows than this are a burst, as any page load makes to a rare host. */
const SHORTEST_RUN = 3;
const BITS_PER_DOUBLING = 0.5;
const MOST_BITS = 4;

/** A run is the flagged flows of one conversation. Each of them is evidence, the more so the longer the run. */
export function runBits(peaks: Float32Array, { count, of }: Groups, threshold: number): Float32Array {
  const lengths = new Uint32Array(count);
  for (let flow = 0; flow < peaks.length; flow++) if (peaks[flow] >= threshold) lengths[of[flow]]++;
  const bits = sharedColumn(Float32Array, peaks.length);
  for (let flow = 0; flow < peaks.length; flow++) {
    const length = lengths[of[flow]];
    if (peaks[flow] >= threshold && length >= SHORTEST_RUN) {
      bits[flow] = Math.min(MOST_BITS, BITS_PER_DOUBLING * Math.log2(length));
    }
  }
  return bits;
}
