import type { Curve, CurvePoint } from '@shared/methods/evaluation';
import { firstPassing } from '../base/columns/order';

/** A point is kept once the curve has moved this far, or its false-alarm rate has grown by this factor. */
const STEP = 1 / 200;
const FACTOR = 1.1;

/** How many of the ascending scores are at or above the threshold. */
export function countAtLeast(sorted: Float32Array, threshold: number): number {
  return sorted.length - firstPassing(0, sorted.length, (at) => !(sorted[at] < threshold));
}

/** From ascending scores. The areas are exact and count a tie as half; the points are thinned for drawing. */
export function curveOf(positives: Float32Array, negatives: Float32Array): Curve {
  const points: CurvePoint[] = [];
  let [p, n] = [positives.length, negatives.length];
  let [auc, averagePrecision, hits, alarms] = [0, 0, 0, 0];
  let kept = { recall: 0, falseAlarmRate: 0 };
  while (p + n > 0) {
    const threshold = Math.max(p > 0 ? positives[p - 1] : -Infinity, n > 0 ? negatives[n - 1] : -Infinity);
    while (p > 0 && positives[p - 1] === threshold) p--;
    while (n > 0 && negatives[n - 1] === threshold) n--;
    const newHits = positives.length - p - hits;
    const newAlarms = negatives.length - n - alarms;
    auc += newAlarms * (hits + newHits / 2);
    hits += newHits;
    alarms += newAlarms;
    const precision = hits / (hits + alarms);
    averagePrecision += newHits * precision;

    const recall = hits / positives.length;
    const falseAlarmRate = alarms / negatives.length;
    const far = Math.min(kept.falseAlarmRate * FACTOR, kept.falseAlarmRate + STEP);
    if (points.length === 0 || p + n === 0 || recall >= kept.recall + STEP || falseAlarmRate > far) {
      points.push({ threshold, recall, falseAlarmRate, precision });
      kept = { recall, falseAlarmRate };
    }
  }
  return {
    auc: auc / positives.length / negatives.length,
    averagePrecision: averagePrecision / positives.length,
    points,
  };
}
