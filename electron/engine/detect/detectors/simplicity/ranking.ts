import { sharedColumn } from '@shared/base/memory';
import { newValueCost, rankCost } from '@shared/methods/simplicity-codes';
import { eventsIn, KEY_SIZE, type Channels } from './channels';
import { highest } from './contexts';

/** An entry is one value of one field in one context. */
export interface Entries {
  values: Int32Array;
  /** Conversations or events that were learned with the value. Zero for a new one. */
  weights: Uint32Array;
  /** Generation cost, Cw. */
  costs: Uint8Array;
  /** The entry of each field of each judged channel, laid out like its keys. */
  entries: Int32Array;
}

interface RankingOptions {
  byEvents: boolean;
  /** A value that only one conversation has counts as new, as it would without that conversation. */
  heldOut: boolean;
}

/** Writes one ranking after another into flat columns, so that a million contexts are no million objects. */
export class Ranker {
  readonly columns: Entries;
  /** 1 + the latest entry of each value. Entries only grow, so those of earlier rankings need no clearing. */
  private readonly latest: Int32Array;
  private start = 0;
  private end = 0;

  constructor(
    private readonly learned: Channels,
    private readonly judged: Channels,
    private readonly options: RankingOptions,
  ) {
    const room = learned.keys.length + (learned === judged ? 0 : judged.keys.length);
    this.columns = {
      values: sharedColumn(Int32Array, room),
      weights: sharedColumn(Uint32Array, room),
      costs: sharedColumn(Uint8Array, room),
      entries: sharedColumn(Int32Array, judged.keys.length),
    };
    this.latest = new Int32Array(1 + Math.max(highest(learned.keys), highest(judged.keys)));
  }

  /** Ranks a field of the learned channels `teachers`, and looks up the judged `pupils`. Returns where its entries end. */
  rank(field: number, teachers: Uint32Array, pupils: Uint32Array): number {
    this.start = this.end;
    const total = this.count(field, teachers);
    if (this.end - this.start > 1) this.sort();
    this.price(total);
    this.lookUp(field, pupils, total);
    return this.end;
  }

  private entryOf(value: number): number {
    if (this.latest[value] <= this.start) {
      this.columns.values[this.end] = value;
      this.latest[value] = ++this.end;
    }
    return this.latest[value] - 1;
  }

  private count(field: number, teachers: Uint32Array): number {
    const { learned, options, columns } = this;
    let total = 0;
    for (let at = 0; at < teachers.length; at++) {
      const weight = options.byEvents ? eventsIn(learned, teachers[at]) : 1;
      columns.weights[this.entryOf(learned.keys[KEY_SIZE * teachers[at] + field])] += weight;
      total += weight;
    }
    return total;
  }

  /** By falling weight, and equals as they first appeared. */
  private sort(): void {
    const values = this.columns.values.subarray(this.start, this.end);
    const weights = this.columns.weights.subarray(this.start, this.end);
    const { length } = values;
    const order = new Float64Array(length).map((_, place) => place - length * weights[place]).sort();
    const unsorted = values.slice();
    for (let place = 0; place < length; place++) {
      weights[place] = -Math.floor(order[place] / length);
      values[place] = unsorted[order[place] + length * weights[place]];
      this.latest[values[place]] = this.start + place + 1;
    }
  }

  private price(total: number): void {
    const { weights, costs } = this.columns;
    for (let entry = this.start, rank = 1; entry < this.end; entry++, rank++) {
      costs[entry] =
        this.options.heldOut && weights[entry] === 1 ? newValueCost(rank, total) : rankCost(rank);
    }
  }

  /** A new value takes the next free rank. */
  private lookUp(field: number, pupils: Uint32Array, total: number): void {
    const { entries, costs } = this.columns;
    for (let at = 0; at < pupils.length; at++) {
      const slot = KEY_SIZE * pupils[at] + field;
      const free = this.end;
      entries[slot] = this.entryOf(this.judged.keys[slot]);
      if (entries[slot] === free) costs[free] = newValueCost(free - this.start + 1, total);
    }
  }
}
