import { totalOf } from '@shared/base/statistics';

/** The weight of each class among some rows. */
type ClassWeights = ArrayLike<number>;

export const xLogX = (value: number): number => (value > 0 ? value * Math.log2(value) : 0);

/** In bits. */
export function entropy(weights: ClassWeights): number {
  const total = totalOf(weights);
  let bits = 0;
  for (let at = 0; at < weights.length; at++) bits -= xLogX(weights[at] / total);
  return bits;
}

/** The entropy that a split into these branches removes, less `cost` bits spread over all rows. */
export function informationGain(branches: number[][], cost = 0): number {
  const whole = branches[0].map((_, label) => totalOf(branches.map((branch) => branch[label])));
  const left = totalOf(branches.map((branch) => totalOf(branch) * entropy(branch)));
  return entropy(whole) - (left + cost) / totalOf(whole);
}

/** The gain for each bit of the split's own entropy. */
export function gainRatio(branches: number[][], cost = 0): number {
  return informationGain(branches, cost) / entropy(branches.map(totalOf));
}

/** C4.5's confidence level, and the normal deviate that leaves that share in the upper tail. */
const CONFIDENCE = 0.25;
const DEVIATE = 0.67449;

/** The errors to expect of a leaf that gets `errors` of its `total` training rows wrong: an upper binomial bound. */
export function pessimisticErrors(total: number, errors: number): number {
  if (errors < 1) {
    const flawless = total * (1 - CONFIDENCE ** (1 / total));
    return errors === 0 ? flawless : flawless + errors * (pessimisticErrors(total, 1) - flawless);
  }
  if (errors + 0.5 >= total) return total;
  // Wilson's interval, with a continuity correction.
  const [rate, spread] = [(errors + 0.5) / total, DEVIATE ** 2 / total];
  return (total * (rate + spread / 2 + Math.sqrt(spread * (rate * (1 - rate) + spread / 4)))) / (1 + spread);
}
