import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { isoTime } from '@shared/base/time';
import { ABSENT } from '@shared/network/protocols';
import { EVENT_KIND_NAMES, fieldsOfKind, type EventKind } from '@shared/traffic/event-kinds';
import { withoutPasswords } from '../../network/masking';
import { addressText } from '../../traffic/address-book';
import { NO_FLOW } from '../../traffic/events/event-tables';
import { textAt } from '../../traffic/text-dictionary';
import type { Traffic } from '../../traffic/traffic';

const BATCH_CHARACTERS = 1 << 16;
const KINDS_OF_THEIR_OWN = new Set<unknown>(['kerberos', 'ntlm', 'modbus', 'dnp3', 's7']);

function factsOf({ events }: Traffic, kind: EventKind, row: number): Record<string, unknown> {
  const columns = events[kind] as unknown as Record<string, ArrayLike<number>>;
  const facts: Record<string, unknown> = {};
  for (const [name, { type }] of fieldsOfKind(kind)) {
    const value = columns[name][row];
    if (type === 'flag') facts[name] = value === 1;
    else if (type === 'text') facts[name] = textAt(events.texts, value);
    else if (Number.isNaN(value)) facts[name] = null;
    else facts[name] = type === 'time' ? isoTime(value) : Math.round(value * 1e6) / 1e6;
  }
  return facts;
}

function lineOf(traffic: Traffic, kind: EventKind, row: number, showPasswords: boolean): string {
  const { flows, addresses, files } = traffic;
  const table = traffic.events[kind];
  const flow = table.flow[row];
  const address = (column: Uint32Array): string | null =>
    flow === NO_FLOW ? null : addressText(addresses, column[flow]);
  const port = (column: Int32Array): number | null =>
    flow === NO_FLOW || column[flow] === ABSENT ? null : column[flow];
  const facts = factsOf(traffic, kind, row);
  if (kind === 'http' && !showPasswords)
    for (const name of ['uri', 'referrer']) facts[name] = withoutPasswords(String(facts[name]));
  return JSON.stringify({
    kind: KINDS_OF_THEIR_OWN.has(facts.protocol) ? facts.protocol : kind,
    record: table.record[row],
    file: files[table.file[row]].name,
    time: Number.isNaN(table.time[row]) ? null : isoTime(table.time[row]),
    src: address(flows.src),
    sport: port(flows.sport),
    dst: address(flows.dst),
    dport: port(flows.dport),
    ...facts,
  });
}

/** One JSON line per event, in order of time. */
export async function writeEventLines(
  out: Writable,
  traffic: Traffic,
  showPasswords: boolean,
): Promise<void> {
  const cursors = EVENT_KIND_NAMES.map((kind) => ({ kind, table: traffic.events[kind], row: 0 }));
  let batch = '';
  for (;;) {
    let next: (typeof cursors)[number] | undefined;
    for (const cursor of cursors) {
      const { table, row } = cursor;
      if (row < table.count && (!next || table.time[row] < next.table.time[next.row])) next = cursor;
    }
    if (!next) break;
    batch += `${lineOf(traffic, next.kind, next.row++, showPasswords)}\n`;
    if (batch.length < BATCH_CHARACTERS) continue;
    if (!out.write(batch)) await once(out, 'drain');
    batch = '';
  }
  out.write(batch);
}
