import type { Column } from '@shared/base/memory';
import { EVENT_KIND_NAMES, EVENT_KINDS, fieldsOfKind, type EventKind } from '@shared/traffic/event-kinds';
import { FLOW_FIELDS } from '@shared/traffic/flow-fields';
import { derived } from '../../base/derived';
import { addressCodes, textReader } from '../events/readers';
import type { Traffic } from '../traffic';
import {
  inputsOf,
  namedLabels,
  NUMBER_LABELS,
  storedField,
  textLabels,
  type Field,
  type Fields,
} from './field';
import { flowFields } from './flow-fields';

const FLAG_LABELS = namedLabels(['false', 'true']);

function fieldsOfTable({ events, provides }: Traffic, kind: EventKind): Record<string, Field> {
  const table = events[kind];
  const columns = table as unknown as Record<string, Column>;
  const labels = { text: textLabels(events.texts), number: NUMBER_LABELS, flag: FLAG_LABELS };
  // A capture that has none shows that there were none.
  const lacks = (): string | undefined =>
    table.count === 0 && !provides.payload ? `the table “${EVENT_KINDS[kind].title}”` : undefined;
  const own = fieldsOfKind(kind).map(([name, { type }]) => [
    `${kind}.${name}`,
    { ...storedField(type, columns[name], labels[type as keyof typeof labels]), lacks },
  ]);
  return { time: storedField('time', table.time), ...Object.fromEntries(own) };
}

/** Wireshark's filters, like a flow's `rcode`, give the response code as a number. */
function responseNumbers({ at, labels, column }: Field): Field {
  const numbers = new Map<number, number>();
  const numberOf = (code: number): number =>
    FLOW_FIELDS.rcode.choices?.[labels?.text(code).toLowerCase() ?? ''] ?? NaN;
  return {
    type: 'number',
    inputs: [column],
    at(row) {
      const code = at(row);
      if (!numbers.has(code)) numbers.set(code, numberOf(code));
      return numbers.get(code) ?? NaN;
    },
  };
}

/** ARP and neighbour discovery belong to no flow, so their own addresses stand for a flow's ends. */
function linkEnd(traffic: Traffic, end: 'src' | 'dst', written: Uint32Array): Field {
  const { flow } = traffic.events.link;
  const ofFlows = flowFields(traffic)[end];
  const codeOf = textReader(traffic, addressCodes(traffic));
  return {
    ...ofFlows,
    column: undefined,
    at: (event) => (flow[event] < 0 ? codeOf(written[event]) : ofFlows.at(flow[event])),
  };
}

/** Per table, `time` and its own fields, under their names in filters: `dns.query`. */
export const eventFields = derived((traffic: Traffic) => {
  const tables = Object.fromEntries(EVENT_KIND_NAMES.map((kind) => [kind, fieldsOfTable(traffic, kind)]));
  tables.dns['dns.rcode_number'] = responseNumbers(tables.dns['dns.rcode']);
  tables.link.src = linkEnd(traffic, 'src', traffic.events.link.address);
  tables.link.dst = linkEnd(traffic, 'dst', traffic.events.link.target);
  return tables as Readonly<Record<EventKind, Fields>>;
});

/** A field of the flows as a field of their events. An event without a flow has no value. */
export function throughFlows(field: Field, flowOfEvent: Int32Array): Field {
  const { type, at } = field;
  const missing = type === 'text' || type === 'address' || type === 'flag' ? 0 : NaN;
  return {
    ...field,
    column: undefined,
    inputs: [...inputsOf(field), flowOfEvent],
    at: (event) => (flowOfEvent[event] < 0 ? missing : at(flowOfEvent[event])),
  };
}
