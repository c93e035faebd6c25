import { median } from '@shared/base/statistics';
import { sum, type Rows } from '../../base/columns/rows';
import { STRAY } from './attempts';
import type { Counted } from './census';

interface Rhythm {
  /** The median gap, in seconds. */
  period: number;
  /** The gaps that keep the rhythm lie within this fraction of the period. */
  tolerance: number;
  /** How many gaps do, and their share of all. */
  beats: number;
  share: number;
  /** The log-likelihood ratio against calls at random moments. */
  bits: number;
}

export const FEWEST_CALLS = 6;
/** Connections closer together than this are one call, as when a check-in fetches a task and posts a result. */
const ONE_CALL_SECONDS = 1;
/** Random gaps pass for a rhythm about once in 2 to the power of this. */
export const TIMER_BITS = 6;
const FEWEST_JITTERED = 24;
/** From a plain timer to the widest jitter that still leaves a rhythm. */
const TOLERANCES = [0.02, 0.1, 0.25, 0.5, 1];

/** The chance that a gap between Poisson arrivals lies within a fraction of their median gap. */
export function chanceWithin(tolerance: number): number {
  return 2 ** -(1 - tolerance) - 2 ** -(1 + tolerance);
}

/** Kullback–Leibler divergence of one coin from another, in bits per toss. */
function divergence(share: number, chance: number): number {
  const term = (p: number, q: number): number => (p === 0 ? 0 : p * Math.log2(p / q));
  return term(share, chance) + term(1 - share, 1 - chance);
}

/** The tolerance at which the gaps look least random. `precision` is the step of the clock that timed them. */
export function findRhythm(gaps: Float64Array, precision: number): Rhythm {
  const period = median(gaps);
  let best: Rhythm = { period, tolerance: 1, beats: 0, share: 0, bits: 0 };
  for (const tolerance of TOLERANCES) {
    const reach = tolerance * period;
    if (reach < precision) continue;
    let beats = 0;
    for (let at = 0; at < gaps.length; at++) if (Math.abs(gaps[at] - period) <= reach) beats++;
    // The median gap is within reach of itself, which proves nothing.
    const share = (beats - 1) / (gaps.length - 1);
    const chance = chanceWithin(tolerance);
    // Chance alone keeps 75% of gaps within the widest tolerance; a rhythm leaves out at most half of the rest.
    if (share < (1 + chance) / 2) continue;
    const bits = (gaps.length - 1) * divergence(share, chance);
    if (bits > best.bits) best = { period, tolerance, beats, share: beats / gaps.length, bits };
  }
  return best;
}

/** The flows that begin a call: those that follow a pause of `apart` seconds. */
function callsIn({ traffic, census }: Counted, flows: Rows, apart: number): Rows {
  const { start } = traffic.flows;
  let previous = -Infinity;
  return flows.filter((flow) => {
    if (census.continues[flow] || census.result[flow] === STRAY) return false;
    const pause = start[flow] - previous;
    previous = start[flow];
    return pause >= apart;
  });
}

/**
 * Gaps drawn evenly from a range fill all its quarters alike. Those of a timer that slips, or that switches between a
 * few periods, do not.
 */
export function isJitter(gaps: Float64Array): boolean {
  const trimmed = Math.floor(gaps.length / 20);
  const inner = gaps.toSorted().subarray(trimmed, gaps.length - trimmed);
  const width = (inner[inner.length - 1] - inner[0]) / 4;
  const quarters = [0, 0, 0, 0];
  for (const gap of inner) quarters[Math.min(3, Math.floor((gap - inner[0]) / width) || 0)]++;
  return Math.min(...quarters) >= inner.length / 8;
}

export type TimedCalls = Rhythm & { calls: Rows; gaps: Float64Array };

/** The calls among some flows and their rhythm, if they have one. A call is a connection, or else a burst of them. */
export function rhythmOf(scene: Counted, flows: Rows): TimedCalls | undefined {
  const { start } = scene.traffic.flows;
  const attempts = flows.length - sum(flows, scene.census.continues);
  const meanGap = (start[flows[flows.length - 1]] - start[flows[0]]) / attempts;
  let tried = 0;
  for (const apart of [ONE_CALL_SECONDS, Math.max(ONE_CALL_SECONDS, meanGap / 2)]) {
    const calls = callsIn(scene, flows, apart);
    if (calls.length < FEWEST_CALLS || calls.length === tried) break;
    tried = calls.length;
    const gaps = new Float64Array(calls.length - 1);
    for (let at = 0; at < gaps.length; at++) gaps[at] = start[calls[at + 1]] - start[calls[at]];
    const rhythm = findRhythm(gaps, scene.traffic.health.clockPrecision);
    // Leaving out the short gaps makes random ones look more even, so the rhythm must lie clear of the cut.
    const margin = rhythm.tolerance <= TOLERANCES[1] ? 1.25 : 2;
    const isClear = rhythm.period * (1 - rhythm.tolerance) >= margin * apart || rhythm.period >= 10 * apart;
    if (rhythm.bits >= TIMER_BITS && isClear) return { ...rhythm, calls, gaps };
  }
  return undefined;
}

/** A timer that is disguised with jitter. It takes many gaps to tell an even spread, most of all a wide one. */
export function isJittered({ tolerance, beats, gaps }: TimedCalls): boolean {
  return tolerance > TOLERANCES[0] && beats >= FEWEST_JITTERED * (tolerance < 1 ? 1 : 4) && isJitter(gaps);
}
