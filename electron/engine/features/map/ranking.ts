import type { RankedRow } from '@shared/api/map';
import { ALL_IPV4, networkOfBlock } from '@shared/charts/ip-space';
import { GRAVITY } from '@shared/findings/gravity';
import { IPV4_PREFIX, networkOf, type Network } from '@shared/network/addresses';
import { addressWords } from '../../traffic/address-book';
import type { Listing } from '../kit/listing';
import { addPlaces, emptySums, totalsOf, type BlockSums, type Survey } from './tally';

/** The size in which blocks are routed, and that of a subnet. */
const PREFIXES = {
  ipv4: { outside: IPV4_PREFIX + 24, home: IPV4_PREFIX + 24 },
  ipv6: { outside: 48, home: 64 },
};
/** Above any count of flows. */
const GRAVITY_WEIGHT = 2 ** 32;

/** High and medium findings come first, so that no amount of noise hides them; then the busiest. */
export function rankingOf(
  sums: BlockSums[],
  nameOf: (at: number) => Pick<RankedRow, 'key' | 'name'>,
): Listing<RankedRow> {
  const column = (field: keyof BlockSums) => (at: number) => sums[at][field];
  return {
    size: sums.length,
    weight(at) {
      const { gravity, flows, first } = sums[at];
      return (gravity > GRAVITY.low ? gravity * GRAVITY_WEIGHT : 0) + flows + Math.sign(first);
    },
    row: (at) => ({ ...nameOf(at), ...totalsOf(sums[at]) }),
    numbers: {
      hosts: column('hosts'),
      flows: column('flows'),
      failures: column('failures'),
      bytes: column('bytes'),
      surprise: column('surprise'),
    },
    texts: {},
  };
}

/** The blocks of one IP version that have flows of the context. One with a single such address is narrowed to it. */
export function sumBlocks(
  survey: Survey,
  version: keyof typeof PREFIXES,
): { sums: BlockSums[]; blockOf: (at: number) => Network } {
  const { addresses, order, lastWords } = survey.atlas;
  const prefix = PREFIXES[version][survey.side.realm];
  const ipv4 = order.placesIn(networkOfBlock(ALL_IPV4));
  const wordsAt = (place: number): Network['words'] => addressWords(addresses, order.codes[place]);
  const sums: BlockSums[] = [];

  function sumRuns(from: number, to: number, endOf: (low: number) => number): void {
    for (let low = from, high; low < to; low = high) {
      high = Math.min(to, endOf(low));
      const block = addPlaces(emptySums(), survey, low, high);
      if (block.first > 0) sums.push(block);
    }
  }

  if (version === 'ipv4') {
    sumRuns(ipv4.low, ipv4.high + 1, (low) => {
      let high = low + 1;
      while (high <= ipv4.high && (lastWords[high] ^ lastWords[low]) >>> (128 - prefix) === 0) high++;
      return high;
    });
  } else {
    const endOf = (low: number): number => order.placesIn(networkOf(wordsAt(low), prefix)).high + 1;
    sumRuns(1, ipv4.low, endOf);
    sumRuns(ipv4.high + 1, addresses.count, endOf);
  }
  return {
    sums,
    blockOf: (at) => networkOf(wordsAt(sums[at].first), sums[at].first === sums[at].last ? 128 : prefix),
  };
}
