import { EVENT_KIND_NAMES, type EventKind } from '@shared/traffic/event-kinds';
import {
  EventsBuilder,
  NO_FLOW,
  type EventFacts,
  type Events,
  type Place,
} from '../../../traffic/events/event-tables';
import { keyOf, TiesBuilder, type Ties } from '../cells/ties';

/** Logs spread the facts of one event over several records. What each record is among those that share a key: */
export const SHARE = {
  /** An event, which takes the facts that it lacks from the others. */
  takes: 0,
  /** No event: only facts for the events that follow, such as a certificate. */
  lends: 1,
  /** Facts for the event before it, or an event of its own if there is none, such as a response. */
  answers: 2,
  /** An event that is logged again and again, and counts once. */
  repeats: 3,
} as const;

export type EventTies = Record<EventKind, Ties>;

/** Gathers the events that the records of a stretch tell. */
export class EventCollector {
  /** Of the current record. */
  readonly place: Place = { flow: NO_FLOW, file: 0, record: 0, time: 0 };
  private readonly events = new EventsBuilder();
  private readonly ties = Object.fromEntries(EVENT_KIND_NAMES.map((kind) => [kind, new TiesBuilder()]));

  add<Kind extends EventKind>(
    kind: Kind,
    facts: EventFacts<Kind>,
    key = '',
    share: keyof typeof SHARE = 'takes',
  ): void {
    if (key === '' && share === 'lends') return;
    this.events.add(kind, this.place, facts);
    this.ties[kind].add(key === '' ? 0 : keyOf(Buffer.from(key)), SHARE[share]);
  }

  finish(): { events: Events; ties: EventTies } {
    const ties = Object.fromEntries(EVENT_KIND_NAMES.map((kind) => [kind, this.ties[kind].finish()]));
    return { events: this.events.finish(), ties: ties as EventTies };
  }
}
