import type { Handlers } from '@shared/api';
import type { EventRow, EventTableSummary, ProtocolsApi } from '@shared/api/protocols';
import { EVENT_KIND_NAMES, fieldsOfKind, type EventKind } from '@shared/traffic/event-kinds';
import { selectRows } from '../../base/columns/rows';
import { writeColumns } from '../../base/csv';
import { derived } from '../../base/derived';
import type { Store } from '../../store/store';
import { NO_FLOW } from '../../traffic/events/event-tables';
import { eventFields, throughFlows } from '../../traffic/fields/event-fields';
import { isFilled, storedField, valueOf, type Field } from '../../traffic/fields/field';
import { flowFields } from '../../traffic/fields/flow-fields';
import type { Traffic } from '../../traffic/traffic';
import { findingAt, type Analysis } from '../kit/analysis';
import { csvColumn } from '../kit/csv-columns';
import type { Desk } from '../kit/desk';

const PLACE = ['time', 'src', 'sport', 'dst', 'dport'] as const;
const MOST_VALUES = 1000;

function columnsOf(traffic: Traffic, kind: EventKind): [name: string, field: Field][] {
  const [own, ofFlows] = [eventFields(traffic)[kind], flowFields(traffic)];
  return [
    ...PLACE.map((name): [string, Field] => [
      name,
      own[name] ?? throughFlows(ofFlows[name], traffic.events[kind].flow),
    ]),
    ...fieldsOfKind(kind).map(([name]): [string, Field] => [`${kind}.${name}`, own[`${kind}.${name}`]]),
  ];
}

const tablesOf = derived((traffic: Traffic): EventTableSummary[] =>
  EVENT_KIND_NAMES.filter((kind) => traffic.events[kind].count > 0).map((kind) => {
    const total = traffic.events[kind].count;
    const filled = columnsOf(traffic, kind).filter(([, field]) => isFilled(field, total));
    return { kind, total, filled: filled.map(([name]) => name) };
  }),
);

function eventRows(analysis: Analysis, kind: EventKind, events: Uint32Array): EventRow[] {
  const { flow, record } = analysis.traffic.events[kind];
  const columns = columnsOf(analysis.traffic, kind);
  return Array.from(events, (event) => ({
    kind,
    event,
    flow: flow[event] === NO_FLOW ? null : flow[event],
    record: record[event],
    values: Object.fromEntries(columns.map(([name, field]) => [name, valueOf(field, event)])),
    finding: findingAt(analysis, flow[event]),
  }));
}

export function protocolsApi(desk: Desk): Handlers<ProtocolsApi> {
  const eventsOf = (kind: EventKind): Store => desk.analysis().store.events(kind);
  return {
    eventOverview() {
      const { traffic } = desk.analysis();
      return { tables: tablesOf(traffic), cut: traffic.events.cut };
    },

    async eventCounts(filter) {
      const { traffic, store } = desk.analysis();
      const counts = tablesOf(traffic).map(async ({ kind }) => [
        kind,
        await store.events(kind).count(filter),
      ]);
      return Object.fromEntries(await Promise.all(counts));
    },

    async eventPage(kind, filter, ordering, from, count) {
      const analysis = desk.analysis();
      const { total, rows } = await analysis.store.events(kind).page(filter, ordering, from, count);
      return { total, from, rows: eventRows(analysis, kind, rows) };
    },

    eventValues: (kind, filter, fields, counting) =>
      eventsOf(kind).group(filter, fields, { ...counting, limit: Math.min(counting.limit, MOST_VALUES) }),

    async exportEvents(kind, filter, ordering) {
      const { traffic } = desk.analysis();
      const events = await eventsOf(kind).sort(filter, ordering);
      const { file, record } = traffic.events[kind];
      const own = columnsOf(traffic, kind).map(([name, field]) => [
        name.replace(`${kind}.`, ''),
        csvColumn(field),
      ]);
      const columns = {
        record: csvColumn(storedField('number', record)),
        file: csvColumn(storedField('text', file, flowFields(traffic).file.labels)),
        ...Object.fromEntries(own),
      };
      return desk.offer(`${kind}.csv`, (out) => writeColumns(out, columns, events));
    },

    flowEvents(flow, count) {
      const analysis = desk.analysis();
      let total = 0;
      const rows = EVENT_KIND_NAMES.flatMap((kind) => {
        const table = analysis.traffic.events[kind];
        const own = selectRows(table.count, (event) => table.flow[event] === flow);
        total += own.length;
        return eventRows(analysis, kind, own.subarray(0, count));
      });
      rows.sort((a, b) => Number(a.values.time) - Number(b.values.time) || a.record - b.record);
      return { total, rows: rows.slice(0, count) };
    },
  };
}
