import type { Slice } from '@shared/methods/payloads';
import { WINDOW } from './calibration';
import type { Judge } from './sensors/sensor';

/** The share of votes against each message: 0 if every micro-model accepts it, 1 if none does. */
export type VoteShares = Float32Array;

/** The slice of model `at` is judged by the latest models up to it, or by the first ones while there are too few. */
export const windowStart = (at: number): number => Math.max(0, at + 1 - WINDOW);

export function windowAt<Member>(models: Member[], at: number): Member[] {
  return models.slice(windowStart(at), windowStart(at) + WINDOW);
}

/**
 * Per message, a bit for each seat in its window whose model finds it abnormal. The slices belong to the last
 * voters. A slice's own model, which accepts all of it, has no vote.
 */
export function castBallots<Item>(
  items: Item[],
  slices: Slice[],
  voters: { judge: Judge<Item>; threshold: number }[],
): Uint32Array {
  const ballots = new Uint32Array(items.length);
  voters.forEach(({ judge, threshold }, voter) => {
    slices.forEach(({ first, count }, slice) => {
      const own = voters.length - slices.length + slice;
      const seat = voter - windowStart(own);
      if (voter === own || seat < 0 || seat >= WINDOW) return;
      for (let message = first; message < first + count; message++)
        if (judge.score(items[message]) >= threshold) ballots[message] |= 1 << seat;
    });
  });
  return ballots;
}

/** `weights` has one for each voter. */
export function countBallots(ballots: Uint32Array, slices: Slice[], weights: number[]): VoteShares {
  const shares = new Float32Array(ballots.length);
  slices.forEach(({ first, count }, slice) => {
    const own = weights.length - slices.length + slice;
    const seats = windowAt(weights, own).with(own - windowStart(own), 0);
    const weigh = (ballot: number): number =>
      seats.reduce((sum, weight, seat) => sum + weight * ((ballot >>> seat) & 1), 0);
    const all = weigh(-1) || 1;
    for (let message = first; message < first + count; message++)
      if (ballots[message] !== 0) shares[message] = weigh(ballots[message]) / all;
  });
  return shares;
}

/**
 * The messages in the slice of model `own` that most models refuse, and one of two near it too. A lasting change of the
 * site soon stops counting, since the near models have it. The very next one is skipped, as a burst may span both.
 */
export function countRefused(
  ballots: Uint32Array,
  shares: VoteShares,
  { first, count }: Slice,
  own: number,
): number {
  const seat = own - windowStart(own);
  const near = 0b11 << (seat >= 3 ? seat - 3 : seat + 2);
  return shares
    .subarray(first, first + count)
    .filter((share, at) => share > 0.5 && ballots[first + at] & near).length;
}

/**
 * The smallest V that maximises p(V) − V, where p(V) is the share of the disputed messages that V accepts.
 * Messages that no model accepts are not disputed.
 */
export function separatingThreshold(shares: VoteShares): number {
  const disputed = shares.filter((share) => share > 0 && share < 1).sort();
  let [best, bestGain] = [0, 0];
  disputed.forEach((share, at) => {
    const gain = (at + 1) / disputed.length - share;
    if (gain > bestGain) [best, bestGain] = [share, gain];
  });
  return best;
}

/** Normal content that is thrown out is a false alarm for ever, so V may throw out this share of messages in doubt. */
const DOUBTFUL_SHARE = 0.0002;
/** Where an attack is all that is disputed, the separating V accepts it. What more models than this refuse is in no doubt. */
const HIGHEST_AUTOMATIC = 0.8;

/** The separating V, raised until few doubtful messages lie above it. */
export function automaticVoteThreshold(shares: VoteShares): number {
  const doubtful = shares.filter((share) => share > 0 && isAccepted(share, HIGHEST_AUTOMATIC)).sort();
  const lenient = doubtful.at(-1 - Math.floor(DOUBTFUL_SHARE * shares.length)) ?? 0;
  return Math.min(HIGHEST_AUTOMATIC, Math.max(separatingThreshold(shares), lenient));
}

/** V = 1 means "accepted by at least one model". */
export function isAccepted(share: number, threshold: number): boolean {
  return share < 1 && share <= Math.fround(threshold);
}
