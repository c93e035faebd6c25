import type { Download } from '../base/handles';
import type { EventKind } from '../traffic/event-kinds';
import type { CommonValues, FlowRow, Ordering, Value } from './flows';

export interface EventRow {
  kind: EventKind;
  /** Its row in its table. */
  event: number;
  /** Null for an event that is part of no flow, such as ARP. */
  flow: number | null;
  /** Its first frame or row in its file. */
  record: number;
  /** By field of the filter language: `time`, its flow's ends, and its own, such as `dns.query`. */
  values: Record<string, Value>;
  /** The listed finding that holds its flow. */
  finding: FlowRow['finding'];
}

export interface EventTableSummary {
  kind: EventKind;
  total: number;
  /** The fields in which any of its events has a value. */
  filled: string[];
}

export interface EventOverview {
  /** Only those that have events. */
  tables: EventTableSummary[];
  /** How much each cap has cut, by a phrase that names it. */
  cut: Record<string, number>;
}

/** A filter matches the events of its flows. What it says of a table's own fields, each event must match itself. */
export interface ProtocolsApi {
  eventOverview(): EventOverview;
  eventCounts(filter: string): Partial<Record<EventKind, number>>;
  /** Without an ordering, by time. */
  eventPage(
    kind: EventKind,
    filter: string,
    ordering: Ordering | null,
    from: number,
    count: number,
  ): { total: number; from: number; rows: EventRow[] };
  /** The first values of each field whose values can be counted. */
  eventValues(
    kind: EventKind,
    filter: string,
    fields: string[],
    counting: { limit: number; rarestFirst: boolean; search?: string },
  ): CommonValues[];
  exportEvents(kind: EventKind, filter: string, ordering: Ordering | null): Download;
  /** The first `count` of all its events, in order. */
  flowEvents(flow: number, count: number): { total: number; rows: EventRow[] };
}

export interface PayloadSearchApi {
  /** The share of the packets that `payload contains` has passed, or null if no search is running. */
  payloadSearchProgress(): number | null;
  cancelPayloadSearch(): void;
}
