import { formatNumber } from '../base/units';
import type { Evidence, Reason } from './finding';

export interface CountedReason extends Reason {
  detector: string;
  /** False where stronger evidence of the same family stands for it in the sum. */
  counts: boolean;
}

/** The reasons of a finding as they are read out: strongest evidence first, and what adds nothing last. */
export function countedReasons(evidence: readonly Evidence[]): CountedReason[] {
  const strongestFirst = evidence.toSorted((a, b) => b.bits - a.bits);
  const said = new Set<string>();
  const reasons = strongestFirst.flatMap((each) => {
    const counts = strongestFirst.find(({ family }) => family === each.family) === each;
    const news = each.reasons.filter(({ text }) => !said.has(text));
    const told = counts ? each.reasons : news.slice(0, 1);
    for (const { text } of told) said.add(text);
    return told.map((reason) => ({
      ...reason,
      detector: each.detector,
      counts,
    }));
  });
  return reasons.sort((a, b) => Number(b.counts) - Number(a.counts));
}

/** "+7.2", "−1", or "also" for a reason that adds nothing. */
export function signedBits({ bits, counts }: CountedReason): string {
  return counts ? `${bits < 0 ? '−' : '+'}${formatNumber(Math.round(Math.abs(bits) * 10) / 10)}` : 'also';
}

const NAMES_LENGTH = 120;

/** As many of a finding's names as fit a line or two. */
export function describeNames(names: readonly string[]): string {
  const fitting = names.filter(
    (_, at) => at === 0 || names.slice(0, at + 1).join(', ').length <= NAMES_LENGTH,
  );
  return fitting.join(', ') + (fitting.length < names.length ? ' and others' : '');
}
