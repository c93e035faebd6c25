import { UserError } from '@shared/base/errors';
import { sharedColumn, type Column, type ColumnType } from '@shared/base/memory';
import { sumOf } from '@shared/base/statistics';
import type { TimeRange } from '@shared/base/time';
import type { Health, Provides } from '@shared/traffic/capture';
import { KeyIndex } from '../../base/columns/key-index';
import { orderOf } from '../../base/columns/order';
import { AddressBookBuilder } from '../../traffic/address-book';
import { noEvents } from '../../traffic/events/event-tables';
import { createFlowTable, FLOW_COLUMNS, type FlowColumnName, type FlowTable } from '../../traffic/flow-table';
import { gather, isUnused } from '../../traffic/gather';
import { createPacketIndex, frameNumber, type PacketColumnName } from '../../traffic/packet-index';
import { TextDictionaryBuilder } from '../../traffic/text-dictionary';
import { emptyHealth, tally, type HostNames, type PacketIndex, type Traffic } from '../../traffic/traffic';
import { concatEvents, orderEventsByTime, renumberEventFlows } from './merge-events';

const ADDRESS_COLUMNS: FlowColumnName[] = ['src', 'dst', 'outerSrc', 'outerDst'];
const TEXT_COLUMNS: FlowColumnName[] = ['service', 'name', 'url', 'label'];

export function emptyTraffic(): Traffic {
  return {
    files: [],
    flows: createFlowTable(0),
    events: noEvents(),
    addresses: new AddressBookBuilder().finish(),
    texts: new TextDictionaryBuilder().finish(),
    packets: createPacketIndex('capture', 0),
    packetCount: 0,
    span: null,
    table: null,
    hostNames: { address: new Uint32Array(), name: new Uint32Array() },
    alerts: [],
    provides: providing(() => false),
    health: emptyHealth(),
  };
}

function providing(has: (what: keyof Provides) => boolean): Provides {
  const kinds = ['addresses', 'ports', 'times', 'states', 'sizes', 'packets', 'payload', 'labels'] as const;
  return Object.fromEntries(kinds.map((kind) => [kind, has(kind)])) as Record<keyof Provides, boolean>;
}

/** Moves the rows in place, so that a large table is never held twice, and gives the new place of each. */
export function reorderFlows(flows: FlowTable, order: Uint32Array): Int32Array {
  const spare = new ArrayBuffer(Float64Array.BYTES_PER_ELEMENT * flows.count);
  for (const name of FLOW_COLUMNS) {
    const column = flows[name];
    if (isUnused(column, flows.count)) continue;
    const former = new (column.constructor as new (buffer: ArrayBuffer) => Column)(spare);
    former.set(column.subarray(0, flows.count));
    gather(column, former, order);
  }
  const rank = new Int32Array(spare, 0, flows.count);
  for (let row = 0; row < order.length; row++) rank[order[row]] = row;
  return rank;
}

/** Puts flows and events in order of time, in place. */
export function orderByStart(traffic: Traffic): Traffic {
  const { flows, packets, events } = traffic;
  orderEventsByTime(events);
  const order = orderOf(flows.start.subarray(0, flows.count));
  if (!order) return traffic;
  const rank = reorderFlows(flows, order);
  for (let row = 0; row < packets.count; row++)
    if (packets.flow[row] >= 0) packets.flow[row] = rank[packets.flow[row]];
  renumberEventFlows(events, rank);
  return traffic;
}

/** One part, with its place in the whole and the new code for each of its own. */
interface Placed {
  part: Traffic;
  firstFile: number;
  firstFlow: number;
  firstPacket: number;
  addressCodes: Uint32Array;
  textCodes: Uint32Array;
}

/** Joins separately read parts into one case, ordered by start. The parts are used up. */
export function mergeTraffic(parts: Traffic[]): Traffic {
  return orderByStart(concatTraffic(parts));
}

/** As `mergeTraffic`, but the flows stay part after part. */
export function concatTraffic(parts: Traffic[]): Traffic {
  if (parts.length <= 1) return parts[0] ?? emptyTraffic();
  const plainTable = parts.find((part) => part.table);
  if (plainTable) {
    throw new UserError(
      `${plainTable.files[0].name}: a table without addresses cannot join other files; open it alone`,
    );
  }

  const addresses = new AddressBookBuilder();
  const texts = new TextDictionaryBuilder();
  const next = { firstFile: 0, firstFlow: 0, firstPacket: 0 };
  const placed = parts.map((part): Placed => {
    const { words } = part.addresses;
    const { bytes, offsets } = part.texts;
    const place = {
      part,
      ...next,
      addressCodes: new Uint32Array(part.addresses.count).map((_, code) =>
        addresses.add(words[4 * code], words[4 * code + 1], words[4 * code + 2], words[4 * code + 3]),
      ),
      textCodes: new Uint32Array(part.texts.count).map((_, code) =>
        texts.addBytes(bytes, offsets[code], offsets[code + 1]),
      ),
    };
    next.firstFile += part.files.length;
    next.firstFlow += part.flows.count;
    next.firstPacket += part.packets.count;
    return place;
  });

  const withFlows = parts.some((part) => part.flows.count) ? parts.filter((part) => part.flows.count) : parts;
  return {
    files: placed.flatMap(({ part, firstPacket }) =>
      part.files.map((file) => ({ ...file, firstPacket: firstPacket + file.firstPacket })),
    ),
    flows: mergeFlows(placed, next.firstFlow),
    events: concatEvents(placed.map(({ part, ...place }) => ({ ...place, events: part.events }))),
    addresses: addresses.finish(),
    texts: texts.finish(),
    packets: mergePackets(placed, next.firstPacket),
    packetCount: sumOf(parts, (part) => part.packetCount),
    span: parts.reduce<TimeRange | null>((span, part) => widen(span, part.span), null),
    table: null,
    hostNames: mergeHostNames(placed),
    alerts: parts.flatMap((part) => part.alerts),
    provides: providing((kind) => withFlows.some((part) => part.provides[kind])),
    health: mergeHealth(parts.map((part) => part.health)),
  };
}

function widen(one: TimeRange | null, other: TimeRange | null): TimeRange | null {
  if (!one || !other) return one ?? other;
  return { start: Math.min(one.start, other.start), end: Math.max(one.end, other.end) };
}

function recode(column: Column, first: number, count: number, codes: Uint32Array): void {
  for (let row = first; row < first + count; row++) column[row] = codes[column[row]];
}

/** A table of flows, with its place in the whole and the new code for each of its own. */
export type PlacedFlows = Omit<Placed, 'part' | 'firstPacket'> & { part: Pick<Traffic, 'flows'> };

export function mergeFlows(placed: PlacedFlows[], count: number): FlowTable {
  const flows = createFlowTable(count);
  flows.count = count;
  for (const { part, firstFile, firstFlow, addressCodes, textCodes } of placed) {
    const rows = part.flows.count;
    for (const name of FLOW_COLUMNS) {
      if (isUnused(part.flows[name], rows)) continue;
      flows[name].set(part.flows[name].subarray(0, rows), firstFlow);
      if (ADDRESS_COLUMNS.includes(name)) recode(flows[name], firstFlow, rows, addressCodes);
      if (TEXT_COLUMNS.includes(name)) recode(flows[name], firstFlow, rows, textCodes);
    }
    for (let row = firstFlow; firstFile > 0 && row < firstFlow + rows; row++) flows.file[row] += firstFile;
  }
  return flows;
}

function mergePackets(placed: Placed[], count: number): PacketIndex {
  const joined = <Name extends Exclude<PacketColumnName, 'frame'>>(name: Name): PacketIndex[Name] => {
    const used = placed.some(({ part }) => part.packets[name].length > 0);
    const Type = placed[0].part.packets[name].constructor as ColumnType<PacketIndex[Name]>;
    const column = sharedColumn(Type, used ? count : 0);
    for (const { part, firstPacket } of used ? placed : []) {
      column.set(part.packets[name].subarray(0, part.packets.count), firstPacket);
    }
    return column;
  };
  const packets: PacketIndex = {
    count,
    flow: joined('flow'),
    time: joined('time'),
    length: joined('length'),
    fromResponder: joined('fromResponder'),
    tcpFlags: joined('tcpFlags'),
    offset: joined('offset'),
    protocol: joined('protocol'),
    info: joined('info'),
  };
  if (placed.some(({ part }) => part.packets.frame)) packets.frame = sharedColumn(Uint32Array, count);
  for (const { part, firstFlow, firstPacket, textCodes } of placed) {
    for (let own = 0; own < part.packets.count; own++) {
      if (packets.flow[firstPacket + own] >= 0) packets.flow[firstPacket + own] += firstFlow;
      if (packets.frame) packets.frame[firstPacket + own] = frameNumber(part, own);
    }
    if (part.packets.info.length === 0) continue;
    for (const column of [packets.protocol, packets.info])
      recode(column, firstPacket, part.packets.count, textCodes);
  }
  return packets;
}

/** The names in an index whose keys are an address code and a text code. */
export function hostNamesOf({ size, words }: KeyIndex): HostNames {
  const [address, name] = [sharedColumn(Uint32Array, size), sharedColumn(Uint32Array, size)];
  for (let pair = 0; pair < size; pair++) {
    address[pair] = words[4 * pair];
    name[pair] = words[4 * pair + 1];
  }
  return { address, name };
}

function mergeHostNames(placed: Placed[]): HostNames {
  const pairs = new KeyIndex();
  for (const { part, addressCodes, textCodes } of placed) {
    const { address, name } = part.hostNames;
    for (let pair = 0; pair < address.length; pair++)
      pairs.add(addressCodes[address[pair]], textCodes[name[pair]]);
  }
  return hostNamesOf(pairs);
}

function mergeHealth(parts: Health[]): Health {
  const health = emptyHealth();
  for (const part of parts) {
    for (const [reason, count] of Object.entries(part.skipped)) tally(health.skipped, reason, count);
    for (const [name, count] of Object.entries(part.malformed)) tally(health.malformed, name, count);
    if (part.holdsNetflow) health.holdsNetflow = true;
    health.cutPackets += part.cutPackets;
    health.duplicatePackets += part.duplicatePackets;
    health.clockPrecision = Math.max(health.clockPrecision, part.clockPrecision);
  }
  return { ...health, warnings: parts.flatMap((part) => part.warnings) };
}
