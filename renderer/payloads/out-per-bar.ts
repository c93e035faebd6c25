import { sum } from 'd3';
import { VOTE_BINS } from '@shared/methods/payloads';

const ROUNDING = 1e-4;

/** How many messages of each bar of votes are thrown out. The bar that V cuts holds those that no other explains. */
export function outPerBar(histogram: number[], threshold: number, thrownOut: number): number[] {
  const cut = threshold * VOTE_BINS;
  const above = histogram.map((count, bar) => (bar - 1 >= cut - ROUNDING ? count : 0));
  const rest = Math.max(0, thrownOut - sum(above));
  return above.map((count, bar) => count || (bar > cut + ROUNDING ? Math.min(histogram[bar], rest) : 0));
}
