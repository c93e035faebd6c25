import type { EventTableSummary } from '@shared/api/protocols';
import { fieldsOfKind, type EventFieldType } from '@shared/traffic/event-kinds';
import { availableColumns, type FlowColumn } from '../flows/flow-columns';
import { formatOf, TELLING, titleOfField } from '../packets/event-text';

/** Texts that are a word or two. Any other text takes a share of the room. */
const SHORT_TEXTS: Partial<Record<string, number>> = {
  protocol: 72,
  type: 72,
  method: 70,
  version: 66,
  alpn: 66,
  result: 66,
  request: 72,
  action: 76,
  rcode: 90,
  true_type: 78,
  interface_name: 90,
  mac: 122,
  frame_mac: 122,
};
const TEXT_WIDTH = 130;
const LONG_TEXTS = ['query', 'uri', 'path', 'subject', 'name', 'server_name'];
const TIME_WIDTH = 120;

function sizeOf(name: string, type: EventFieldType): Pick<FlowColumn, 'width' | 'grows'> {
  if (type === 'time') return { width: TIME_WIDTH };
  if (type !== 'text') return { width: Math.max(58, 24 + 6.2 * titleOfField(name).length) };
  const short = SHORT_TEXTS[name];
  return short
    ? { width: short }
    : { width: LONG_TEXTS.includes(name) ? 1.4 * TEXT_WIDTH : TEXT_WIDTH, grows: true };
}

/** Every column of a table that has something to show. */
export function eventColumns(
  { kind, filled }: EventTableSummary,
  zone: string,
  withDay: boolean,
): FlowColumn[] {
  const ends = availableColumns({ columns: [], filled }, withDay).map((column) => ({
    ...column,
    grows: false,
  }));
  const own = fieldsOfKind(kind).map(([name, { type, about }]) => ({
    field: `${kind}.${name}`,
    title: titleOfField(name),
    about,
    format: formatOf(type, zone),
    revealsPayload: type === 'text',
    ...sizeOf(name, type),
  }));
  return [...ends, ...own.filter(({ field }) => filled.includes(field))];
}

/** Where room is short, columns are kept in this order. */
export function byImportance({ kind, filled }: EventTableSummary): string[] {
  const [first, second, ...later] = TELLING[kind].map((name) => `${kind}.${name}`);
  const own = filled.filter((field) => field.startsWith(`${kind}.`));
  return [...new Set(['time', 'src', first, second, ...later.slice(0, 2), 'dst', ...later, ...own, 'dport'])];
}
