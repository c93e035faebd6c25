import type { MapSide, Totals } from '@shared/api/map';
import { ALL_IPV4, networkOfBlock } from '@shared/charts/ip-space';
import type { Network } from '@shared/network/addresses';
import { SIDE } from '../../traffic/sides';
import { GRAVITY_SHIFT, IN_CONTEXT, LIT, type Atlas, type Shown } from './atlas';
import { FLAG_BITS, HAS_FAILED, IS_DESTINATION, STAYS_IN_REALM } from './end-index';

/** One side of the map under one query. */
export interface Survey {
  atlas: Atlas;
  shown: Shown;
  side: MapSide;
  /** Places to step over, both included. */
  gap?: { low: number; high: number };
}

export interface BlockSums extends Totals {
  /** The first and the last place with flows of the context, lit or not; 0 if there is none. */
  first: number;
  last: number;
}

/** Multicast and broadcast groups are in neither. */
export const SIDE_OF_REALM = { home: SIDE.inside, outside: SIDE.outside };

const NO_GAP = { low: 0, high: 0 };
const SKIPPED_END = { src: IS_DESTINATION, dst: 0, host: -1 };

export const emptySums = (): BlockSums => ({
  hosts: 0,
  flows: 0,
  failures: 0,
  bytes: 0,
  surprise: 0,
  gravity: 0,
  first: 0,
  last: 0,
});

export function totalsOf({ hosts, flows, failures, bytes, surprise, gravity }: BlockSums): Totals {
  return { hosts, flows, failures, bytes, surprise, gravity };
}

/**
 * Adds the places from `low` up to `high` to a tally. They are the whole of their group, unless `groupOf`
 * gives a group per place: a flow within one group must not count at both its ends.
 */
export function addPlaces(
  tally: BlockSums,
  { atlas, shown: { marks, from, to, endScores }, side, gap = NO_GAP }: Survey,
  low: number,
  high: number,
  groupOf?: Uint32Array,
): BlockSums {
  const { offsets, ends, bytes, sides, flows, order } = atlas;
  const realm = SIDE_OF_REALM[side.realm];
  const skipped = SKIPPED_END[side.end];
  const twinFlags = side.end === 'host' ? IS_DESTINATION | STAYS_IN_REALM : -1;
  let { flows: count, failures, bytes: volume, surprise, gravity } = tally;
  for (let place = low; place < high; place++) {
    if (sides[place] !== realm || (place >= gap.low && place <= gap.high)) continue;
    let isPresent = false;
    let isLit = false;
    for (let at = offsets[place], stop = offsets[place + 1]; at < stop; at++) {
      const end = ends[at];
      const flow = end >>> FLAG_BITS;
      const mark = marks[flow];
      if ((mark & IN_CONTEXT) === 0 || (end & IS_DESTINATION) === skipped) continue;
      isPresent = true;
      if ((mark & LIT) !== LIT || flow < from || flow >= to) continue;
      isLit = true;
      if ((end & twinFlags) === twinFlags) {
        const source = order.places[flows.src[flow]];
        if (groupOf ? source > 0 && groupOf[source] === groupOf[place] : source >= low && source < high)
          continue;
      }
      count++;
      if (mark >> GRAVITY_SHIFT > gravity) gravity = mark >> GRAVITY_SHIFT;
      failures += (end & HAS_FAILED) >> 1;
      volume += bytes[at];
      if (endScores[at] > surprise) surprise = endScores[at];
    }
    if (isLit) tally.hosts++;
    if (isPresent) {
      tally.first ||= place;
      tally.last = place;
    }
  }
  tally.flows = count;
  tally.failures = failures;
  tally.bytes = volume;
  tally.surprise = surprise;
  tally.gravity = gravity;
  return tally;
}

/** IPv4 is held in the midst of IPv6, where a survey of IPv6 must not count it. */
export function ofIpv6(survey: Survey): Survey {
  return { ...survey, gap: survey.atlas.order.placesIn(networkOfBlock(ALL_IPV4)) };
}

export function tallyNetwork(survey: Survey, network: Network): BlockSums {
  const { low, high } = survey.atlas.order.placesIn(network);
  return addPlaces(emptySums(), survey, low, high + 1);
}
