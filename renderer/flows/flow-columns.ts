import type { FlowFields, FlowRow, Value } from '@shared/api/flows';
import type { EventRow } from '@shared/api/protocols';
import { formatTime, isoTime, type TimeRange } from '@shared/base/time';
import { formatBytes, formatCount, formatDuration } from '@shared/base/units';
import type { Vocabulary } from '@shared/filter/fields';
import { fieldName, negate, quote } from '@shared/filter/write';
import { valueClause } from '../filter/clauses';

/** A flow, or an event with what is known of its flow. */
export type GridRow = FlowRow | EventRow;

export interface FlowColumn {
  field: string;
  title: string;
  about?: string;
  /** It may show what a packet carried, which a report can be asked to withhold. */
  revealsPayload?: boolean;
  width: number;
  /** Takes a share of the room that is left. */
  grows?: boolean;
  /** A measure: aligned right, sorted largest first, and filtered by "at least". */
  format?: (value: number) => string;
}

/** Where room is short, columns are kept in this order. Those not named are shown only when chosen. */
export const BY_IMPORTANCE =
  'time src dst dport bytes proto state name service label packets duration sport score tunnel url'.split(
    ' ',
  );

const FIXED: FlowColumn[] = [
  { field: 'record', title: 'Record', width: 72, format: String },
  { field: 'time', title: 'Time', width: 100 },
  { field: 'src', title: 'Source', width: 116, grows: true },
  { field: 'sport', title: 'Src port', width: 66 },
  { field: 'dst', title: 'Destination', width: 116, grows: true },
  { field: 'dport', title: 'Port', width: 56 },
  { field: 'proto', title: 'Proto', width: 54 },
  { field: 'icmp_type', title: 'ICMP type', width: 80 },
  { field: 'service', title: 'Service', width: 66 },
  { field: 'state', title: 'State', width: 60 },
  { field: 'name', title: 'Name', width: 150, grows: true },
  { field: 'party', title: 'Party', width: 150, grows: true },
  { field: 'way', title: 'Way', width: 70 },
  { field: 'url', title: 'URL', width: 150, grows: true, revealsPayload: true },
  { field: 'status', title: 'Status', width: 60 },
  { field: 'duration', title: 'Duration', width: 74, format: formatDuration },
  { field: 'packets', title: 'Packets', width: 70, format: formatCount },
  { field: 'src_packets', title: 'Packets sent', width: 94, format: formatCount },
  { field: 'dst_packets', title: 'Packets back', width: 96, format: formatCount },
  { field: 'bytes', title: 'Bytes', width: 66, format: formatBytes },
  { field: 'src_bytes', title: 'Bytes sent', width: 82, format: formatBytes },
  { field: 'dst_bytes', title: 'Bytes back', width: 84, format: formatBytes },
  { field: 'score', title: 'Score', width: 58, format: (bits) => bits.toFixed(1) },
  { field: 'tunnel', title: 'Tunnel', width: 70 },
  { field: 'label', title: 'Label', width: 100, grows: true },
  { field: 'file', title: 'File', width: 130, grows: true },
];

export const MARK_WIDTH = 34;
const DAY_WIDTH = 46;

/** Within one day, the clock alone tells the time. */
export function spansDays(span: TimeRange | null, zone: string): boolean {
  return !!span && formatTime(span.start, zone, 'day') !== formatTime(span.end, zone, 'day');
}

/** Every column that has something to show. */
export function availableColumns({ columns, filled }: FlowFields, withDay: boolean): FlowColumn[] {
  const fixed = FIXED.filter(
    ({ field }) => filled.includes(field) && !columns.some(({ name }) => name === field),
  );
  const own = columns.map(({ name, type }) => ({
    field: name,
    title: name,
    width: Math.max(type === 'text' ? 96 : 70, Math.min(200, 30 + 6.2 * name.length)),
    format: type === 'number' ? String : undefined,
  }));
  return [
    ...fixed.map((column) =>
      column.field === 'time' && withDay ? { ...column, width: column.width + DAY_WIDTH } : column,
    ),
    ...own,
  ];
}

/** The most telling columns that fit. A table without addresses has no such order, and scrolls sideways. */
export function fittingFields(available: FlowColumn[], byImportance: string[], width: number): string[] {
  if (!available.some(({ field }) => field === 'src' || field === 'time'))
    return available.map(({ field }) => field);
  let room = width - MARK_WIDTH;
  return byImportance.filter((field, place) => {
    const needs = available.find((column) => column.field === field)?.width;
    // Even the narrowest table says who called whom, and on which port.
    if (needs === undefined || (needs > room && place > 3)) return false;
    room -= needs;
    return true;
  });
}

/** The filter that a cell stands for. */
export function cellClause(
  { field, format }: FlowColumn,
  value: Value,
  vocabulary: Vocabulary,
  exclude = false,
): string {
  const isMeasure = field === 'time' || (format && field !== 'record');
  if (!isMeasure) return valueClause(field, String(value), vocabulary, exclude);
  const number = Number(value);
  // Rounded down, so that the flow itself still matches.
  const least = field === 'time' ? quote(isoTime(number)) : Math.floor(number * 1000) / 1000;
  const clause = `${fieldName(field)} >= ${least}`;
  return exclude ? negate(clause) : clause;
}
