import { totalOf } from '@shared/base/statistics';
import type { Calibration } from '@shared/methods/payloads';
import { KeyIndex } from '../../../base/columns/key-index';

/** Micro-models that vote together. */
export const WINDOW = 25;
/** Fewer cannot outvote an attack. */
const FEWEST_MODELS = 5;

const LONGEST_INTERVAL_SECONDS = 600;
const FEWEST_MESSAGES_PER_INTERVAL = 2;
/** In intervals: the points to which a line is fitted, a model's usual length, and its greatest. */
const [FITTED, USUAL, LONGEST] = [10, 20, 60];
const FLAT_SLOPE = 0.001;
const FLAT_DEVIATION = 0.01;

/** Whether a least-squares line through the latest rates is level, and they stay close to their mean. */
export function hasStabilised(rates: number[]): boolean {
  if (rates.length < FITTED) return false;
  const recent = rates.slice(-FITTED);
  const mean = totalOf(recent) / FITTED;
  let [covariance, spread, variance] = [0, 0, 0];
  recent.forEach((rate, at) => {
    const time = at - (FITTED - 1) / 2;
    covariance += time * (rate - mean);
    spread += time ** 2;
    variance += (rate - mean) ** 2 / FITTED;
  });
  return Math.abs(covariance / spread) < FLAT_SLOPE && Math.sqrt(variance) < FLAT_DEVIATION;
}

/** Where each interval ends. Intervals go by the clock, so that a burst of any size stays within a few. */
function intervalEnds(times: number[], seconds: number): number[] {
  const ends: number[] = [];
  for (let start = 0, at = 1; at <= times.length; at++) {
    const isFull = at - start >= FEWEST_MESSAGES_PER_INTERVAL && times[at] - times[start] >= seconds;
    if (isFull || at === times.length) ends.push((start = at));
  }
  return ends;
}

/**
 * Cuts messages, in order of time, into the slices that train micro-models: a slice ends when the rate of new
 * content has stabilised. `earlierSeconds` is the interval of the models that these will join.
 */
export function calibrate(
  times: number[],
  visitContent: (message: number, visit: (hash: number) => void) => void,
  earlierSeconds?: number,
): Calibration {
  const fitting = (times[times.length - 1] - times[0]) / (WINDOW * USUAL);
  let intervalSeconds = Math.min(LONGEST_INTERVAL_SECONDS, Math.max(fitting, earlierSeconds ?? 0));
  let ends = intervalEnds(times, intervalSeconds);
  const fewestModels = earlierSeconds === undefined ? FEWEST_MODELS : 1;
  if (ends.length < fewestModels) ends = intervalEnds(times, (intervalSeconds = 0));
  const longest = Math.min(LONGEST, Math.floor(ends.length / fewestModels));

  const calibration: Calibration = { intervalSeconds, curve: [], slices: [] };
  let content = new KeyIndex();
  let rates: number[] = [];
  let [message, first] = [0, 0];
  ends.forEach((end, interval) => {
    const before = content.size;
    for (; message < end; message++) visitContent(message, (hash) => content.add(hash));
    const rate = (content.size - before) / Math.max(1, content.size);
    rates.push(rate);
    calibration.curve.push({ time: times[end - 1], rate });
    const stable = hasStabilised(rates);
    const remaining = ends.length - 1 - interval;
    // A short remainder would make an undertrained model, so it joins the last one.
    if (remaining === 0 || ((stable || rates.length >= longest) && remaining >= rates.length / 2)) {
      calibration.slices.push({
        first,
        count: end - first,
        start: times[first],
        end: times[end - 1],
        stable,
      });
      [content, rates, first] = [new KeyIndex(), [], end];
    }
  });
  return calibration;
}
