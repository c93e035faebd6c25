import type { Region } from '@shared/api/map';
import { sharedColumn } from '@shared/base/memory';
import { isIpv4, networkContains } from '@shared/network/addresses';
import { derived } from '../../base/derived';
import type { Runner } from '../../base/pool/runner';
import { addressWords, type AddressBook } from '../../traffic/address-book';
import { openRegions, type RegionData, type RegionSource } from './region-files';
import { UNKNOWN_REGION, type RegionFinder } from './region-reader';

export interface Located {
  regions: Region[];
  /** Per place, an index into `regions`. */
  regionOf: Uint32Array;
}

/** `codes` are in the order of their addresses, so one look-up serves all of a block. */
export async function locate(job: {
  source: RegionSource;
  addresses: AddressBook;
  codes: Uint32Array;
}): Promise<Located> {
  const reader = await openRegions(job.source);
  const regions = [UNKNOWN_REGION];
  const numbers = new Map([[UNKNOWN_REGION.key, 0]]);
  const regionOf = sharedColumn(Uint32Array, job.codes.length);
  let found: ReturnType<RegionFinder['find']> | undefined;
  for (let place = 1; place < regionOf.length; place++) {
    const words = addressWords(job.addresses, job.codes[place]);
    if (!found || !networkContains(found.network, words) || isIpv4(words) !== isIpv4(found.network.words))
      found = reader.find(words);
    const number = numbers.get(found.region.key) ?? regions.push(found.region) - 1;
    numbers.set(found.region.key, (regionOf[place] = number));
  }
  return { regions, regionOf };
}

export const located = derived(
  (
    { kind, ownPath }: RegionData,
    addresses: AddressBook,
    codes: Uint32Array,
    runner: Runner,
  ): Promise<Located> => runner.run('regions', 'locate', { source: { kind, ownPath }, addresses, codes }),
);
