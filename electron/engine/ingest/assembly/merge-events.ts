import { sharedColumn, type Column, type ColumnType } from '@shared/base/memory';
import { sumOf } from '@shared/base/statistics';
import { EVENT_KIND_NAMES, fieldsOfKind, type EventKind } from '@shared/traffic/event-kinds';
import { orderOf } from '../../base/columns/order';
import { NO_FLOW, type Events, type EventTable, type EventTables } from '../../traffic/events/event-tables';
import { gather } from '../../traffic/gather';
import { TextDictionaryBuilder } from '../../traffic/text-dictionary';
import { tally } from '../../traffic/traffic';

/** Events, and where the files and flows that they count from start in the whole. */
export interface PlacedEvents {
  events: Events;
  firstFile: number;
  firstFlow: number;
}

export function columnsOf(table: EventTable): [name: string, column: Column][] {
  return Object.entries(table).filter((entry): entry is [string, never] => entry[0] !== 'count');
}

export function countEvents(events: Events): number {
  return sumOf(EVENT_KIND_NAMES, (kind) => events[kind].count);
}

/** Joins events part after part. The parts are used up. */
export function concatEvents(parts: readonly PlacedEvents[]): Events {
  const texts = new TextDictionaryBuilder();
  const codes = parts.map(({ events: { texts: own } }) =>
    new Uint32Array(own.count).map((_, code) =>
      texts.addBytes(own.bytes, own.offsets[code], own.offsets[code + 1]),
    ),
  );
  const cut: Record<string, number> = {};
  for (const { events } of parts)
    for (const [what, amount] of Object.entries(events.cut)) tally(cut, what, amount);
  const tables = Object.fromEntries(EVENT_KIND_NAMES.map((kind) => [kind, concatTables(kind, parts, codes)]));
  return { ...(tables as EventTables), texts: texts.finish(), cut };
}

function concatTables(kind: EventKind, parts: readonly PlacedEvents[], codes: Uint32Array[]): EventTable {
  const count = sumOf(parts, ({ events }) => events[kind].count);
  const isText = new Set(fieldsOfKind(kind).flatMap(([name, { type }]) => (type === 'text' ? name : [])));
  const joined = Object.fromEntries(
    columnsOf(parts[0].events[kind]).map(([name, { constructor }]) => [
      name,
      sharedColumn(constructor as ColumnType<Column>, count),
    ]),
  );
  const whole = { ...joined, count } as EventTable;
  let first = 0;
  parts.forEach(({ events, firstFile, firstFlow }, part) => {
    const rows = events[kind].count;
    for (const [name, column] of columnsOf(events[kind])) {
      const to = joined[name].subarray(first, first + rows);
      if (isText.has(name)) gather(to, codes[part], (column as Uint32Array).subarray(0, rows));
      else to.set(column.subarray(0, rows));
    }
    for (const end = first + rows; first < end; first++) {
      whole.file[first] += firstFile;
      if (whole.flow[first] !== NO_FLOW) whole.flow[first] += firstFlow;
    }
  });
  return whole;
}

/** Follows flows to their new rows, in place. */
export function renumberEventFlows(events: Events, rowOfFlow: Int32Array): void {
  for (const kind of EVENT_KIND_NAMES) {
    const { flow, count } = events[kind];
    for (let row = 0; row < count; row++) if (flow[row] !== NO_FLOW) flow[row] = rowOfFlow[flow[row]];
  }
}

/** Puts each table in order of time, in place. Events of one moment keep their order. */
export function orderEventsByTime(events: Events): Events {
  for (const kind of EVENT_KIND_NAMES) {
    const table = events[kind];
    const order = orderOf(table.time.subarray(0, table.count));
    if (order) for (const [, column] of columnsOf(table)) gather(column, column.slice(), order);
  }
  return events;
}
