import type { PrefixNode } from '@shared/api/map';
import { totalOf } from '@shared/base/statistics';
import {
  commonPrefix,
  formatBlock,
  networkOf,
  type AddressWords,
  type Network,
} from '@shared/network/addresses';
import { addressWords } from '../../traffic/address-book';
import { addPlaces, emptySums, tallyNetwork, totalsOf, type Survey, type BlockSums } from './tally';

const DIGIT_BITS = 4;
const MAX_DEPTH = 3;
/** Children that would be thinner than this share of the tree wait until the user zooms in. */
const LEAST_SHARE = 1 / 160;

/** The IPv6 addresses under `root`, branching by hex digit. A stretch without a branch is one node. */
export function prefixTree(survey: Survey, root: Network): PrefixNode[] {
  const { order, addresses, offsets } = survey.atlas;
  const wordsAt = (place: number): AddressWords => addressWords(addresses, order.codes[place]);
  const nodes: PrefixNode[] = [];

  function childrenOf({ first, last }: BlockSums, prefix: number): BlockSums[] {
    const children: BlockSums[] = [];
    for (let place = first; place <= last;) {
      const { high } = order.placesIn(networkOf(wordsAt(place), prefix + DIGIT_BITS));
      children.push(addPlaces(emptySums(), survey, place, Math.min(high, last) + 1));
      place = high + 1;
    }
    return children.filter((child) => child.first > 0);
  }

  function grow(tally: BlockSums, depth: number, from: number, to: number): void {
    const shared = commonPrefix(wordsAt(tally.first), wordsAt(tally.last));
    const prefix = shared - (shared % DIGIT_BITS);
    const block = formatBlock(networkOf(wordsAt(tally.first), prefix));
    nodes.push({ ...totalsOf(tally), block, depth, from, to });
    if (prefix === 128 || depth === MAX_DEPTH || to - from < 2 * LEAST_SHARE) return;
    const children = childrenOf(tally, prefix);
    if ((to - from) / children.length < LEAST_SHARE) return;
    // By the logarithm of all flows, so that a lone address shows, and selecting or playing moves nothing.
    const weights = children.map(({ first, last }) => 2 + Math.log2(offsets[last + 1] - offsets[first]));
    const unit = (to - from) / totalOf(weights);
    children.forEach((child, at) => grow(child, depth + 1, from, (from += unit * weights[at])));
  }

  const whole = tallyNetwork(survey, root);
  if (whole.first > 0) grow(whole, 0, 0, 1);
  return nodes;
}
