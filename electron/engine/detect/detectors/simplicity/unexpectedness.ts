import { sharedColumn } from '@shared/base/memory';
import type { SimplicityParameters } from '@shared/methods/simplicity';
import { distanceCost, stackCost } from '@shared/methods/simplicity-codes';
import type { Traffic } from '../../../traffic/traffic';
import { eventsIn, KEY_SIZE, LENGTH, MEASURE_COUNT } from './channels';
import { flowOfEvent, lengthOfEvent, type Events } from './events';
import { isNewContext, stepOf, type Prototypes } from './prototypes';

/** What costs no more than this to generate cannot be described more cheaply. */
const CHEAPEST_POINTER = 1;

export interface Unexpectedness {
  /** U of each event; zero where it was not judged. */
  bits: Uint8Array;
  /** Of each flow, its highest U, or NaN if none of its events was judged; and the first event that has it. */
  peaks: Float32Array;
  peakEvents: Uint32Array;
}

/** Where each context's ring of recent measures begins. A ring is as long as its context can fill, up to `depth`. */
function layOutRings({ channels }: Events, prototypes: Prototypes, depth: number): Int32Array {
  const { count, of } = prototypes.contexts.judged;
  const starts = new Int32Array(count + 1);
  for (let channel = 0; channel < channels.count; channel++)
    starts[of[channel] + 1] += eventsIn(channels, channel);
  for (let context = 0; context < count; context++) {
    const length = isNewContext(prototypes, context) ? 0 : Math.min(depth, starts[context + 1]);
    starts[context + 1] = starts[context] + length;
  }
  return starts;
}

/** One pass in the order of the input. Each event is scored against the memory of its context, and then joins it. */
export function scoreEvents(
  traffic: Traffic,
  events: Events,
  prototypes: Prototypes,
  parameters: SimplicityParameters,
): Unexpectedness {
  const { entries, costs, means, offsets } = prototypes;
  const { of: contextOf, count: contextCount } = prototypes.contexts.judged;
  const { channel: channelOf, info, count } = events;
  const depth = parameters.memoryDepth;
  const steps = prototypes.deviations.map((deviation) => stepOf(deviation, parameters));
  const bits = sharedColumn(Uint8Array, count);
  const peaks = sharedColumn(Float32Array, traffic.flows.count).fill(NaN);
  const peakEvents = sharedColumn(Uint32Array, traffic.flows.count);

  // Categories need no stack: it is enough to know at which of its context's events each was last seen.
  const seen = new Int32Array(contextCount);
  const lastSeen = new Int32Array(offsets[offsets.length - 1]);
  const ringStarts = layOutRings(events, prototypes, depth);
  const ringHeads = ringStarts.slice();
  const rings = new Float64Array(MEASURE_COUNT * ringStarts[contextCount]);

  /** The bits that the memory saves on a measure which is dear to generate. */
  function recallMeasure(context: number, measure: number, value: number, generation: number): number {
    const step = steps[MEASURE_COUNT * context + measure];
    const reach = Math.min(depth, seen[context]);
    let description = generation;
    for (let back = 1, at = ringHeads[context]; back <= reach && stackCost(back) < description; back++) {
      at = (at === ringStarts[context] ? ringStarts[context + 1] : at) - 1;
      description = Math.min(
        description,
        stackCost(back) + distanceCost(value - rings[MEASURE_COUNT * at + measure], step),
      );
    }
    return generation - description;
  }

  // One loop, because it runs for every packet and the compiler is told to inline little.
  for (let event = 0; event < count; event++) {
    const channel = channelOf[event];
    const context = channel < 0 ? -1 : contextOf[channel];
    if (context < 0 || ringStarts[context] === ringStarts[context + 1]) continue;
    const head = ringHeads[context];
    const length = lengthOfEvent(traffic, event);
    let sum = 0;
    for (let measure = 0, slot = MEASURE_COUNT * context; measure < MEASURE_COUNT; measure++, slot++) {
      const value = measure === LENGTH ? length : info[event];
      const generation = distanceCost(value - means[slot], steps[slot]);
      if (generation > CHEAPEST_POINTER) sum += recallMeasure(context, measure, value, generation);
      rings[MEASURE_COUNT * head + measure] = value;
    }
    ringHeads[context] = head + 1 === ringStarts[context + 1] ? ringStarts[context] : head + 1;

    const now = ++seen[context];
    for (let field = 0; field < KEY_SIZE; field++) {
      const entry = entries[KEY_SIZE * channel + field];
      if (costs[entry] <= CHEAPEST_POINTER) continue;
      const back = now - lastSeen[entry];
      lastSeen[entry] = now;
      if (back < now && back <= depth) sum += Math.max(0, costs[entry] - stackCost(back));
    }
    bits[event] = sum;
    const flow = flowOfEvent(traffic, event);
    if (peaks[flow] >= sum) continue;
    peaks[flow] = sum;
    peakEvents[flow] = event;
  }
  return { bits, peaks, peakEvents };
}
