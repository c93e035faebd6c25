import { sharedColumn } from '@shared/base/memory';
import type { Assessment } from '../detector';

/** The average row has this many bits of rank. */
export const CHANCE_BITS = 1 / Math.LN2;
/** Positive floats sort as their bit patterns do. Without these bits, scores within 0.1% share a bin. */
const DROPPED_BITS = 13;
const BINS = 2 ** (31 - DROPPED_BITS);

const patternsOf = (scores: Float32Array): Uint32Array =>
  new Uint32Array(scores.buffer, scores.byteOffset, scores.length);

/**
 * A flow's bits are -log2 of the share of the `usual` scores that are at least as high: those of the
 * baseline, or the capture's own. The threshold passes at most √n of n usual scores, and none below `least`,
 * so traffic with no outliers has nothing flagged.
 */
export function calibrateOutliers(
  flowScores: Float32Array,
  usual: Float32Array,
  least: number,
): Required<Pick<Assessment, 'flowScores' | 'flowBits' | 'threshold'>> {
  const atLeast = new Uint32Array(BINS + 1);
  const usualPatterns = patternsOf(usual);
  let highest = 0;
  for (let row = 0; row < usual.length; row++) {
    atLeast[usualPatterns[row] >>> DROPPED_BITS]++;
    highest = Math.max(highest, usualPatterns[row] >>> DROPPED_BITS);
  }
  let firstFlagged = highest + 1;
  for (let bin = highest; bin >= 0; bin--) {
    atLeast[bin] += atLeast[bin + 1];
    if (atLeast[bin] ** 2 <= usual.length) firstFlagged = bin;
    if (atLeast[bin] === usual.length) {
      atLeast.fill(usual.length, 0, bin);
      break;
    }
  }

  const patterns = patternsOf(flowScores);
  const flowBits = sharedColumn(Float32Array, flowScores.length);
  const bitsOfBin = new Float32Array(BINS + 1);
  for (let flow = 0; flow < flowScores.length; flow++) {
    const bin = patterns[flow] >>> DROPPED_BITS;
    flowBits[flow] = bitsOfBin[bin] ||= Math.log2(usual.length / Math.max(0.5, atLeast[bin]));
  }
  const [bar] = new Float32Array(Uint32Array.of(firstFlagged << DROPPED_BITS).buffer);
  return { flowScores, flowBits, threshold: Math.max(least, bar) };
}
