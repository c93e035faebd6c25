import type { MapArea, MapCells, Measure } from '@shared/api/map';
import { addressesIn, blockAt, networkOfBlock, type Block } from '@shared/charts/ip-space';
import { firstPassing } from '../../base/columns/order';
import type { Atlas } from './atlas';
import { addPlaces, emptySums, type Survey } from './tally';

/** Cuts the places of an IPv4 block into the runs that share a longer prefix. `high` is not included. */
function runsIn({ order, lastWords }: Atlas, block: Block, prefix: number): { low: number; high: number }[] {
  const { low: first, high: last } = order.placesIn(networkOfBlock(block));
  const runs = [];
  for (let low = first, high; low <= last; low = high) {
    const beyond = blockAt(lastWords[low], prefix).base + addressesIn(prefix);
    high = firstPassing(low + 1, last + 1, (place) => lastWords[place] >= beyond);
    runs.push({ low, high });
  }
  return runs;
}

/** Sums IPv4 areas by cell, in time that grows with the flows in them alone. */
export function sumCells(survey: Survey, measure: Measure, areas: MapArea[]): MapCells {
  const { lastWords } = survey.atlas;
  const [prefix, first, last, flows, failures, value, gravity]: number[][] = [[], [], [], [], [], [], []];
  for (const area of areas) {
    for (const { low, high } of runsIn(survey.atlas, area, area.cellPrefix)) {
      const tally = addPlaces(emptySums(), survey, low, high);
      if (tally.first === 0) continue;
      prefix.push(area.cellPrefix);
      first.push(lastWords[tally.first]);
      last.push(lastWords[tally.last]);
      flows.push(tally.flows);
      failures.push(tally.failures);
      gravity.push(tally.gravity);
      value.push(tally[measure]);
    }
  }
  return {
    prefix: Uint8Array.from(prefix),
    first: Uint32Array.from(first),
    last: Uint32Array.from(last),
    flows: Uint32Array.from(flows),
    failures: Uint32Array.from(failures),
    value: Float32Array.from(value),
    gravity: Uint8Array.from(gravity),
  };
}
