import { resized, sharedColumn, type Column, type ColumnType } from '@shared/base/memory';
import {
  EVENT_KIND_NAMES,
  fieldsOfKind,
  type EventField,
  type EventFields,
  type EventFieldType,
  type EventKind,
} from '@shared/traffic/event-kinds';
import { TextDictionaryBuilder, type TextDictionary } from '../text-dictionary';

type ColumnOf<Field> =
  Field extends EventField<'text'>
    ? Uint32Array
    : Field extends EventField<'flag'>
      ? Uint8Array
      : Float64Array;
type ValueOf<Field> =
  Field extends EventField<'text'> ? string : Field extends EventField<'flag'> ? boolean : number;

/** For an event that is part of no flow, such as ARP. */
export const NO_FLOW = -1;

/** Where an event was seen. */
export interface Place {
  flow: number;
  /** Index into `Traffic.files`, and its first frame or row there. */
  file: number;
  record: number;
  time: number;
}

/** The facts of one event. What is left out is unknown. */
export type EventFacts<Kind extends EventKind> = {
  [Name in keyof EventFields<Kind>]?: ValueOf<EventFields<Kind>[Name]>;
};

/** Text columns hold codes into `Events.texts`. In finished traffic, rows are ordered by time. */
export type EventTable<Kind extends EventKind = EventKind> = {
  count: number;
  flow: Int32Array;
  file: Uint16Array;
  record: Uint32Array;
  time: Float64Array;
} & { [Name in keyof EventFields<Kind>]: ColumnOf<EventFields<Kind>[Name]> };

export type EventTables = { [Kind in EventKind]: EventTable<Kind> };

export interface Events extends EventTables {
  /** Apart from the flows' own, because events are decoded on other threads. */
  texts: TextDictionary;
  /** How much each cap has cut, by a phrase that names it. */
  cut: Record<string, number>;
}

const FIRST_CAPACITY = 256;
const MAX_EVENTS_PER_KIND = 10_000_000;
const MAX_TEXT_BYTES = 1 << 30;
const MAX_TEXT_LENGTH = 16_384;
// eslint-disable-next-line no-control-regex -- these are what it is for
const CONTROL_CHARACTERS = /[\0-\x1f\x7f-\x9f]/g;

const escaped = (character: string): string =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

function columnType(type: EventFieldType): ColumnType<Column> {
  return type === 'text' ? Uint32Array : type === 'flag' ? Uint8Array : Float64Array;
}

interface FieldBuilder {
  name: string;
  type: EventFieldType;
  column: Column;
  /** Rows tend to repeat the text of the one before, which spares looking it up. */
  lastText: string;
  lastCode: number;
}

class TableBuilder {
  count = 0;
  private flow = sharedColumn(Int32Array, FIRST_CAPACITY);
  private file = sharedColumn(Uint16Array, FIRST_CAPACITY);
  private record = sharedColumn(Uint32Array, FIRST_CAPACITY);
  private time = sharedColumn(Float64Array, FIRST_CAPACITY);
  private readonly fields: FieldBuilder[];

  constructor(
    kind: EventKind,
    private readonly codeOf: (text: string) => number,
  ) {
    this.fields = fieldsOfKind(kind).map(([name, { type }]) => {
      return {
        name,
        type,
        column: sharedColumn(columnType(type), FIRST_CAPACITY),
        lastText: '',
        lastCode: 0,
      };
    });
  }

  add(place: Place, facts: Partial<Record<string, string | number | boolean>>): void {
    if (this.count === this.flow.length) this.resize(2 * this.count);
    const row = this.count++;
    this.flow[row] = place.flow;
    this.file[row] = place.file;
    this.record[row] = place.record;
    this.time[row] = place.time;
    for (const field of this.fields) {
      const value = facts[field.name];
      if (typeof value === 'string') {
        if (value === '') continue;
        if (value !== field.lastText) field.lastCode = this.codeOf((field.lastText = value));
        field.column[row] = field.lastCode;
      } else if (value !== undefined) field.column[row] = Number(value);
      else if (field.type !== 'text' && field.type !== 'flag') field.column[row] = NaN;
    }
  }

  finish(): EventTable {
    this.resize(this.count);
    const { count, flow, file, record, time } = this;
    const columns = Object.fromEntries(this.fields.map(({ name, column }) => [name, column]));
    return { flow, file, record, time, ...columns, count } as EventTable;
  }

  private resize(capacity: number): void {
    this.flow = resized(this.flow, capacity);
    this.file = resized(this.file, capacity);
    this.record = resized(this.record, capacity);
    this.time = resized(this.time, capacity);
    for (const field of this.fields) field.column = resized(field.column, capacity);
  }
}

export class EventsBuilder {
  private readonly texts = new TextDictionaryBuilder();
  private readonly cut: Record<string, number> = {};
  private readonly tables = Object.fromEntries(
    EVENT_KIND_NAMES.map((kind) => [kind, new TableBuilder(kind, (text) => this.codeOf(text))]),
  );

  /** `share` is its part of the caps, where several builders make the events of one case. */
  constructor(private readonly share = 1) {}

  add<Kind extends EventKind>(kind: Kind, place: Place, facts: EventFacts<Kind>): void {
    const table = this.tables[kind];
    if (table.count >= this.share * MAX_EVENTS_PER_KIND || this.texts.size >= this.share * MAX_TEXT_BYTES)
      this.countCut(`${kind} events past the limit`);
    else table.add(place, facts);
  }

  countCut(what: string, amount = 1): void {
    this.cut[what] = (this.cut[what] ?? 0) + amount;
  }

  finish(): Events {
    const tables = Object.fromEntries(EVENT_KIND_NAMES.map((kind) => [kind, this.tables[kind].finish()]));
    return { ...(tables as EventTables), texts: this.texts.finish(), cut: this.cut };
  }

  /** Control characters become %XX, as in the flows' names. */
  private codeOf(text: string): number {
    if (text.length > MAX_TEXT_LENGTH) this.countCut('texts that were shortened');
    return this.texts.add(text.slice(0, MAX_TEXT_LENGTH).replace(CONTROL_CHARACTERS, escaped));
  }
}

export const noEvents = (): Events => new EventsBuilder().finish();
