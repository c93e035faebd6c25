import type { Remembered, WorkedEvent } from '@shared/api/simplicity';
import { UserError } from '@shared/base/errors';
import { FIELDS, MEASURES, type Term } from '@shared/methods/simplicity';
import { distanceCost, nodesAround, stackCost } from '@shared/methods/simplicity-codes';
import { DESTINATION, KEY_SIZE, PROTOCOL, SOURCE } from '../../detect/detectors/simplicity/channels';
import type { SimplicityDetail } from '../../detect/detectors/simplicity/detail';
import { openEvents } from '../../detect/detectors/simplicity/event-reader';
import { flowOfEvent, timesOfEvents } from '../../detect/detectors/simplicity/events';
import { valueLabel } from '../../detect/detectors/simplicity/labels';
import { contextOfEvent, measureOf, recall, workOut } from '../../detect/detectors/simplicity/work-out';
import { fileOfPacket, frameNumber } from '../../traffic/packet-index';
import type { Traffic } from '../../traffic/traffic';
import { rankedValue, summariseContext } from './browse';

/** Enough of the stack to show its costs rising: 1, 1, 2, 2, 3, 3, 3, 3, 4. */
const TOP_OF_STACK = 9;

function keyOf({ events }: SimplicityDetail, event: number, field: number): number {
  return events.channels.keys[KEY_SIZE * events.channel[event] + field];
}

function remember(
  traffic: Traffic,
  detail: SimplicityDetail,
  terms: Term[],
  event: number,
  back: number,
): Remembered {
  const values = terms.map((term) => {
    if (term.type === 'measure') {
      const value = measureOf(traffic, detail, MEASURES.indexOf(term.dimension), event);
      return { value, cost: stackCost(back) + distanceCost(term.value - value, term.step) };
    }
    const field = FIELDS.indexOf(term.dimension);
    const value = valueLabel(detail, field, keyOf(detail, event, field));
    return { value, cost: value === term.value ? stackCost(back) : null };
  });
  return { back, event, time: timesOfEvents(traffic)[event], values };
}

function placeOf(traffic: Traffic, event: number): Pick<WorkedEvent, 'record' | 'file'> {
  const { files, flows, packets } = traffic;
  return {
    record: packets.count > 0 ? frameNumber(traffic, event) : flows.record[event],
    file:
      files.length > 1
        ? (packets.count > 0 ? fileOfPacket(traffic, event) : files[flows.file[event]]).name
        : null,
  };
}

function infoOf(traffic: Traffic, { events }: SimplicityDetail, event: number): string {
  const reader = openEvents(traffic, events.openings);
  try {
    return reader.info(event, flowOfEvent(traffic, event));
  } finally {
    reader.close();
  }
}

export function describeEvent(traffic: Traffic, detail: SimplicityDetail, event: number): WorkedEvent {
  if (!(detail.events.channel[event] >= 0)) throw new UserError('This event is not in the case.');
  const context = summariseContext(detail, contextOfEvent(detail, event));
  const stack = context.isNew ? [] : recall(detail, event, detail.parameters.memoryDepth);
  const terms = context.isNew ? [] : workOut(traffic, detail, event, stack);
  const nearby: WorkedEvent['nearby'] = {};
  for (const term of terms) {
    if (term.type !== 'field') continue;
    nearby[term.dimension] = nodesAround(term.rank, term.ranks).map((rank) =>
      rankedValue(detail, context.context, FIELDS.indexOf(term.dimension), rank),
    );
  }
  const isShown = (back: number): boolean =>
    back <= TOP_OF_STACK || terms.some(({ pointer }) => pointer?.back === back);
  return {
    event,
    flow: flowOfEvent(traffic, event),
    ...placeOf(traffic, event),
    time: timesOfEvents(traffic)[event],
    source: valueLabel(detail, SOURCE, keyOf(detail, event, SOURCE)),
    destination: valueLabel(detail, DESTINATION, keyOf(detail, event, DESTINATION)),
    info: infoOf(traffic, detail, event),
    template: detail.events.protocols[keyOf(detail, event, PROTOCOL)].template,
    context,
    bits: detail.bits[event],
    terms,
    nearby,
    memory: stack.flatMap((earlier, place) =>
      isShown(place + 1) ? remember(traffic, detail, terms, earlier, place + 1) : [],
    ),
    memoryLength: stack.length,
  };
}
