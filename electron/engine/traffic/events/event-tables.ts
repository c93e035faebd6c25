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

const PLACE_TYPES = { flow: Int32Array, file: Uint16Array, record: Uint32Array, time: Float64Array };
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

class TableBuilder {
  count = 0;
  private readonly fields: [string, EventField][];
  private readonly columns: Record<string, Column> = {};

  constructor(
    kind: EventKind,
    private readonly codeOf: (text: string) => number,
  ) {
    this.fields = fieldsOfKind(kind);
    for (const [name, Type] of Object.entries<ColumnType<Column>>(PLACE_TYPES))
      this.columns[name] = sharedColumn(Type, FIRST_CAPACITY);
    for (const [name, { type }] of this.fields)
      this.columns[name] = sharedColumn(columnType(type), FIRST_CAPACITY);
  }

  add(place: Place, facts: Partial<Record<string, string | number | boolean>>): void {
    const { columns } = this;
    if (this.count === columns.flow.length) this.resize(2 * this.count);
    const row = this.count++;
    columns.flow[row] = place.flow;
    columns.file[row] = place.file;
    columns.record[row] = place.record;
    columns.time[row] = place.time;
    for (const [name, { type }] of this.fields) {
      const value = facts[name];
      if (typeof value === 'string') columns[name][row] = this.codeOf(value);
      else if (value !== undefined) columns[name][row] = Number(value);
      else if (type !== 'text' && type !== 'flag') columns[name][row] = NaN;
    }
  }

  finish(): EventTable {
    this.resize(this.count);
    return { ...this.columns, count: this.count } as EventTable;
  }

  private resize(capacity: number): void {
    for (const name in this.columns) this.columns[name] = resized(this.columns[name], capacity);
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
    if (text === '') return 0;
    if (text.length > MAX_TEXT_LENGTH) this.countCut('texts that were shortened');
    return this.texts.add(text.slice(0, MAX_TEXT_LENGTH).replace(CONTROL_CHARACTERS, escaped));
  }
}

export const noEvents = (): Events => new EventsBuilder().finish();
