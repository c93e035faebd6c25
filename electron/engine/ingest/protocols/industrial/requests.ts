import type { EventFacts, Place } from '../../../traffic/events/event-tables';
import { Awaiting } from '../binary/awaiting';
import type { Witness } from '../kit/decoder';

const MAX_WAITING = 64;

/** Holds each request until the device has answered, to report both as one event. */
export class Requests {
  private readonly waiting = new Awaiting<number, { place: Place; facts: EventFacts<'industrial'> }>(
    MAX_WAITING,
    ({ place, facts }) => this.witness.emit('industrial', place, facts),
  );

  constructor(private readonly witness: Witness) {}

  ask(id: number, facts: EventFacts<'industrial'>): void {
    this.waiting.add(id, { place: this.witness.here(), facts });
  }

  answer(id: number, error?: string): void {
    const asked = this.waiting.take(id);
    if (!asked) return;
    asked.facts.error = error;
    this.witness.emit('industrial', asked.place, asked.facts);
  }

  end(): void {
    this.waiting.end();
  }
}
