import type { Located } from '../regions/locate';
import { addPlaces, emptySums, type BlockSums, type Survey } from './tally';

export function sumRegions(survey: Survey, { regions, regionOf }: Located): BlockSums[] {
  const tallies = regions.map(emptySums);
  for (let low = 1, high = 1; low < regionOf.length; low = high) {
    while (regionOf[high] === regionOf[low]) high++;
    addPlaces(tallies[regionOf[low]], survey, low, high, regionOf);
  }
  return tallies;
}
