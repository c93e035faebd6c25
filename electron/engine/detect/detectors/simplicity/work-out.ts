import {
  FIELDS,
  MEASURES,
  type FieldTerm,
  type MeasureTerm,
  type Pointer,
  type Term,
} from '@shared/methods/simplicity';
import { distanceCost, intervalsIn, stackCost } from '@shared/methods/simplicity-codes';
import type { Traffic } from '../../../traffic/traffic';
import { KEY_SIZE, LENGTH, MEASURE_COUNT } from './channels';
import type { SimplicityDetail } from './detail';
import { lengthOfEvent } from './events';
import { valueLabel, varies } from './labels';
import { stepOf } from './prototypes';

export function contextOfEvent({ events, prototypes }: SimplicityDetail, event: number): number {
  return prototypes.contexts.judged.of[events.channel[event]];
}

/** The memory stack as the event found it, the latest first. */
export function recall(detail: SimplicityDetail, event: number, depth: number): number[] {
  const { channel } = detail.events;
  const contextOf = detail.prototypes.contexts.judged.of;
  const context = contextOf[channel[event]];
  const stack: number[] = [];
  for (let earlier = event - 1; earlier >= 0 && stack.length < depth; earlier--) {
    if (channel[earlier] >= 0 && contextOf[channel[earlier]] === context) stack.push(earlier);
  }
  return stack;
}

export function measureOf(
  traffic: Traffic,
  { events }: SimplicityDetail,
  measure: number,
  event: number,
): number {
  return measure === LENGTH ? lengthOfEvent(traffic, event) : events.info[event];
}

interface Scale {
  mean: number;
  step: number;
  intervalOf: (value: number) => number;
}

export function scaleOf(
  { prototypes, parameters }: SimplicityDetail,
  context: number,
  measure: number,
): Scale {
  const mean = prototypes.means[MEASURE_COUNT * context + measure];
  const step = stepOf(prototypes.deviations[MEASURE_COUNT * context + measure], parameters);
  return {
    mean,
    step,
    intervalOf: (value) => (Math.sign(value - mean) * intervalsIn(value - mean, step)) | 0,
  };
}

function settle(
  generation: number,
  pointer: Pointer | null,
): Pick<Term, 'generation' | 'description' | 'pointer'> {
  return { generation, description: Math.min(generation, pointer?.cost ?? Infinity), pointer };
}

function fieldTerm(detail: SimplicityDetail, field: number, event: number, stack: number[]): FieldTerm {
  const { entries, offsets, values, weights, costs } = detail.prototypes;
  const entryOf = (of: number): number => entries[KEY_SIZE * detail.events.channel[of] + field];
  const entry = entryOf(event);
  const slot = KEY_SIZE * contextOfEvent(detail, event) + field;
  const back = 1 + stack.findIndex((earlier) => entryOf(earlier) === entry);
  return {
    type: 'field',
    dimension: FIELDS[field],
    value: valueLabel(detail, field, values[entry]),
    rank: entry - offsets[slot] + 1,
    ranks: offsets[slot + 1] - offsets[slot],
    weight: weights[entry],
    ...settle(costs[entry], back === 0 ? null : { back, cost: stackCost(back) }),
  };
}

function measureTerm(
  traffic: Traffic,
  detail: SimplicityDetail,
  measure: number,
  event: number,
  stack: number[],
): MeasureTerm {
  const { mean, step, intervalOf } = scaleOf(detail, contextOfEvent(detail, event), measure);
  const value = measureOf(traffic, detail, measure, event);
  const pointer = stack.reduce<Pointer | null>((best, earlier, place) => {
    const cost =
      stackCost(place + 1) + distanceCost(value - measureOf(traffic, detail, measure, earlier), step);
    return best && best.cost <= cost ? best : { back: place + 1, cost };
  }, null);
  return {
    type: 'measure',
    dimension: MEASURES[measure],
    value,
    mean,
    step,
    interval: intervalOf(value),
    ...settle(distanceCost(value - mean, step), pointer),
  };
}

/** The sum behind one event's U, a term per dimension. */
export function workOut(traffic: Traffic, detail: SimplicityDetail, event: number, stack: number[]): Term[] {
  return [
    ...FIELDS.map((_, field) => fieldTerm(detail, field, event, stack)),
    ...MEASURES.map((_, measure) => measureTerm(traffic, detail, measure, event, stack)),
  ].filter(({ dimension }) => varies(detail, dimension));
}
