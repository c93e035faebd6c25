import { isIpv4, type AddressWords } from '@shared/network/addresses';
import { readBundledJson } from '../../base/bundle';
import { firstPassing } from '../../base/columns/order';
import { UNKNOWN_REGION, type RegionFinder } from './region-reader';

/**
 * Ranges that follow each other without gaps. An IPv4 address is its own key; the key of an IPv6 address is 2^32 plus
 * its first 48 bits, since no longer prefix is routed.
 */
interface Packed {
  builtAt: number;
  /** From the first key of each range to that of the next. */
  steps: number[];
  /** The AS number of each range, or 0. */
  numbers: number[];
  names: Record<number, string>;
}

const keyOf = (words: AddressWords): number =>
  isIpv4(words) ? words[3] : 2 ** 32 + words[0] * 2 ** 16 + (words[1] >>> 16);

/** The autonomous systems that come with Oddflow. */
export function bundledOwners(): RegionFinder {
  const { builtAt, steps, numbers, names } = readBundledJson('owners') as Packed;
  const starts = Float64Array.from(steps);
  for (let at = 1; at < starts.length; at++) starts[at] += starts[at - 1];
  return {
    description: { type: 'Route Views, NRO and DB-IP.com data', builtAt },
    find(words) {
      const key = keyOf(words);
      const number = numbers[firstPassing(0, starts.length, (at) => starts[at] > key) - 1];
      const region = number
        ? { key: `AS${number}`, name: `AS${number} ${names[number]}`.trim() }
        : UNKNOWN_REGION;
      return { region, network: { words, prefix: 128 } };
    },
  };
}
