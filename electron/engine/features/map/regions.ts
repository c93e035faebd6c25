import type { MapSide, Region } from '@shared/api/map';
import { sharedColumn } from '@shared/base/memory';
import { isIpv4, networkContains } from '@shared/network/addresses';
import { addressWords, type AddressBook } from '../../traffic/address-book';
import { SIDE } from '../../traffic/sides';
import type { Atlas } from './atlas';
import { RegionReader, UNKNOWN_REGION, type RegionFile } from './region-reader';
import { addPlaces, emptySums, type BlockSums, type Survey } from './tally';

export interface Located {
  regions: Region[];
  /** Per place, an index into `regions`. */
  regionOf: Uint32Array;
}

/** `codes` are in the order of their addresses, so one look-up serves all of a block. */
export async function locate(job: {
  file: RegionFile;
  addresses: AddressBook;
  codes: Uint32Array;
}): Promise<Located> {
  const reader = await RegionReader.open(job.file);
  const regions = [UNKNOWN_REGION];
  const numbers = new Map([[UNKNOWN_REGION.key, 0]]);
  const regionOf = sharedColumn(Uint32Array, job.codes.length);
  let found: ReturnType<RegionReader['find']> | undefined;
  for (let place = 1; place < regionOf.length; place++) {
    const words = addressWords(job.addresses, job.codes[place]);
    if (!found || !networkContains(found.network, words) || isIpv4(words) !== isIpv4(found.network.words))
      found = reader.find(words);
    const number = numbers.get(found.region.key) ?? regions.push(found.region) - 1;
    numbers.set(found.region.key, (regionOf[place] = number));
  }
  return { regions, regionOf };
}

export function sumRegions(survey: Survey, { regions, regionOf }: Located): BlockSums[] {
  const tallies = regions.map(emptySums);
  for (let low = 1, high = 1; low < regionOf.length; low = high) {
    while (regionOf[high] === regionOf[low]) high++;
    addPlaces(tallies[regionOf[low]], survey, low, high, regionOf);
  }
  return tallies;
}

/** The flows whose given end is outside and in the region, ascending. */
export function flowsOfRegion(
  { flows, order: { places }, sides }: Atlas,
  { regions, regionOf }: Located,
  key: string,
  end: MapSide['end'],
): Uint32Array {
  const region = regions.findIndex((candidate) => candidate.key === key);
  const isThere = (place: number): boolean =>
    place > 0 && regionOf[place] === region && sides[place] === SIDE.outside;
  const members = sharedColumn(Uint32Array, flows.count);
  let count = 0;
  for (let flow = 0; flow < flows.count; flow++) {
    if (
      (end !== 'dst' && isThere(places[flows.src[flow]])) ||
      (end !== 'src' && isThere(places[flows.dst[flow]]))
    )
      members[count++] = flow;
  }
  return members.subarray(0, count);
}
