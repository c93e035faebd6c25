import { sumOf } from '@shared/base/statistics';
import { orderOf } from '../../base/columns/order';
import { allRows } from '../../base/columns/rows';
import { AddressBookBuilder, addressWords } from '../../traffic/address-book';
import { gather } from '../../traffic/gather';
import { TextDictionaryBuilder } from '../../traffic/text-dictionary';
import { tally, type Traffic } from '../../traffic/traffic';
import { mergeFlows, reorderFlows } from '../assembly/merge-traffic';
import { NAMING_WORDS } from './application/host-namer';
import type { Numbered } from './lane';
import { trafficOf, type Reading } from './reading';

export interface LaneReading extends Reading {
  births: Record<Numbered, Uint32Array>;
}

/** The entries of all lanes, lane after lane: where each lane's begin, and the order in which they appeared. */
function interleaved(lanes: LaneReading[], what: Numbered): { firsts: number[]; order: Uint32Array } {
  const firsts = lanes.map((_, at) => sumOf(lanes.slice(0, at), ({ births }) => births[what].length));
  const steps = new Float64Array(sumOf(lanes, ({ births }) => births[what].length));
  lanes.forEach(({ births }, at) => steps.set(births[what], firsts[at]));
  return { firsts, order: orderOf(steps) ?? allRows(steps.length) };
}

/** Visits the entries of all lanes as they appeared, and gives for each lane what `renumber` made of its own. */
function renumbered(
  lanes: LaneReading[],
  what: Numbered,
  renumber: (lane: number, entry: number) => number,
): Uint32Array[] {
  const { firsts, order } = interleaved(lanes, what);
  const numbers = lanes.map(({ births }) => new Uint32Array(births[what].length));
  for (let at = 0; at < order.length; at++) {
    let lane = firsts.length - 1;
    while (firsts[lane] > order[at]) lane--;
    numbers[lane][order[at] - firsts[lane]] = renumber(lane, order[at] - firsts[lane]);
  }
  return numbers;
}

function joinFlows(
  lanes: LaneReading[],
  addressCodes: Uint32Array[],
  textCodes: Uint32Array[],
): Pick<Reading, 'flows' | 'turned'> {
  const { firsts, order } = interleaved(lanes, 'flows');
  const placed = lanes.map((part, at) => ({
    part,
    firstFile: 0,
    firstFlow: firsts[at],
    addressCodes: addressCodes[at],
    textCodes: textCodes[at],
  }));
  const flows = mergeFlows(placed, order.length);
  const rank = reorderFlows(flows, order);
  const turned = new Uint8Array(flows.count);
  gather(turned, Buffer.concat(lanes.map((lane) => lane.turned)), order);

  const ranks = new Int32Array(lanes.length * Math.max(...lanes.map((lane) => lane.flows.count)));
  lanes.forEach((lane, at) => {
    for (let own = 0; own < lane.flows.count; own++) ranks[lanes.length * own + at] = rank[firsts[at] + own];
  });
  const { count, flow } = lanes[0].packets;
  for (let row = 0; row < count; row++) if (flow[row] >= 0) flow[row] = ranks[flow[row]];
  return { flows, turned };
}

/** The traffic that a single lane would have read, to the last code. */
export function joinLanes(lanes: LaneReading[]): Traffic {
  const addresses = new AddressBookBuilder();
  const addressCodes = renumbered(lanes, 'addresses', (lane, code) =>
    addresses.add(...addressWords(lanes[lane].addresses, code)),
  );
  const texts = new TextDictionaryBuilder();
  const textCodes = renumbered(lanes, 'texts', (lane, code) => {
    const { bytes, offsets } = lanes[lane].texts;
    return texts.addBytes(bytes, offsets[code], offsets[code + 1]);
  });
  const namings = new Int32Array(sumOf(lanes, (lane) => lane.namings.length));
  let filled = 0;
  renumbered(lanes, 'namings', (lane, naming) => {
    namings.set(lanes[lane].namings.subarray(NAMING_WORDS * naming, NAMING_WORDS * (naming + 1)), filled);
    filled += NAMING_WORDS;
    return (namings[filled - 1] = textCodes[lane][namings[filled - 1]]);
  });

  // The first lane has counted all that joined no flow.
  const [first, ...others] = lanes;
  for (const { health, copies } of others) {
    for (const [fault, count] of Object.entries(health.malformed))
      tally(first.health.malformed, fault, count);
    if (health.holdsNetflow) first.health.holdsNetflow = true;
    copies.forEach((count, file) => (first.copies[file] += count));
  }
  const flows = joinFlows(lanes, addressCodes, textCodes);
  return trafficOf({ ...first, ...flows, addresses: addresses.finish(), texts: texts.finish(), namings });
}
