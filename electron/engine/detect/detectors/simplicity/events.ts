import { sharedColumn } from '@shared/base/memory';
import type { EventKind } from '@shared/methods/simplicity';
import { allRows } from '../../../base/columns/rows';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { Traffic } from '../../../traffic/traffic';
import { ChannelFinder } from './channel-finder';
import { countEvent, type Channels } from './channels';
import { eventKind, LOWEST_PROTOCOL_CODE, openEvents, protocolText, type EventReader } from './event-reader';
import { distanceToTemplate, templateOf } from './template';

export interface Protocol {
  name: string;
  template: string;
}

/** An event is a row of the packet index or, where there is none, of the flow table. No parameter changes this. */
export interface Events {
  kind: EventKind;
  count: number;
  /** -1 for a packet that joined no flow, which has no addresses to judge. */
  channel: Int32Array;
  /** How many such packets there are. */
  leftOut: number;
  /** Edit distance to the template. */
  info: Uint8Array;
  /** For each side of each flow of a capture, 1 + the first packet in which it speaks its service. */
  openings: Uint32Array;
  channels: Channels;
  protocols: Protocol[];
}

export function flowOfEvent({ packets }: Traffic, event: number): number {
  return packets.count > 0 ? packets.flow[event] : event;
}

/** `flowOfEvent` as a column, for loops over all events. */
export function flowsOfEvents({ packets, flows }: Traffic): Int32Array {
  return packets.count > 0 ? packets.flow : new Int32Array(allRows(flows.count).buffer);
}

export function timesOfEvents({ packets, flows }: Traffic): Float64Array {
  return packets.count > 0 ? packets.time : flows.start;
}

export function lengthOfEvent({ packets, flows }: Traffic, event: number): number {
  return packets.count > 0 ? packets.length[event] : flows.srcBytes[event] + flows.dstBytes[event];
}

/** Turns a reader's codes into places in `names`, adding what is missing. */
function protocolNumbering(traffic: Traffic, names: string[]): (code: number) => number {
  const places = new Int32Array(traffic.texts.count - LOWEST_PROTOCOL_CODE);
  const placeOf = (name: string): number =>
    names.includes(name) ? names.indexOf(name) : names.push(name) - 1;
  return (code) => (places[code - LOWEST_PROTOCOL_CODE] ||= 1 + placeOf(protocolText(traffic, code))) - 1;
}

const CACHE_SLOTS = 1 << 16;

/** Edit distances, each slot of the cache holding that of the last text that fell into it. */
function cachedDistances(
  reader: EventReader,
  templates: string[],
): (event: number, flow: number, protocol: number) => number {
  const slots = new Int32Array(3 * CACHE_SLOTS).fill(-1);
  return (event, flow, protocol) => {
    const key = reader.infoKey(event, flow);
    const at = 3 * ((key + 40503 * protocol) & (CACHE_SLOTS - 1));
    if (key < 0 || slots[at] !== key || slots[at + 1] !== protocol) {
      slots[at] = key;
      slots[at + 1] = protocol;
      slots[at + 2] = distanceToTemplate(reader.info(event, flow), templates[protocol]);
    }
    return slots[at + 2];
  };
}

/** A template is made from so many first events of its protocol. */
const TEMPLATE_SAMPLE = 500;

function readAll(scene: Scene, reader: EventReader, known: Protocol[]): Omit<Events, 'openings'> {
  const { traffic, conversations } = scene;
  const { flows, packets } = traffic;
  const kind = eventKind(traffic);
  const count = packets.count || flows.count;
  const channel = sharedColumn(Int32Array, count);
  const info = sharedColumn(Uint8Array, count);
  // Each side of a captured flow has at most two protocols: its transport and its service.
  const finder = new ChannelFinder(
    flows,
    conversations,
    kind === 'packet' ? Math.min(count, 4 * flows.count) : count,
  );
  const names = known.map(({ name }) => name);
  const templates = known.map(({ template }) => template);
  const protocolOf = protocolNumbering(traffic, names);
  const distanceOf = cachedDistances(reader, templates);
  /** By protocol, the events that wait for its template. */
  const waiting: number[][] = [];
  let leftOut = 0;

  function measure(event: number, flow: number, protocol: number): void {
    info[event] = distanceOf(event, flow, protocol);
    countEvent(finder.sums, channel[event], lengthOfEvent(traffic, event), info[event]);
  }

  function settleTemplate(sample: number[], protocol: number): void {
    if (templates[protocol] !== undefined) return;
    templates[protocol] = templateOf(sample.map((event) => reader.info(event, flowOfEvent(traffic, event))));
    for (const event of sample) measure(event, flowOfEvent(traffic, event), protocol);
  }

  function read(event: number, flow: number): void {
    const protocol = protocolOf(reader.protocol(event, flow));
    channel[event] = finder.find(flow, kind === 'flow' ? 0 : packets.fromResponder[event], protocol);
    if (templates[protocol] !== undefined) measure(event, flow, protocol);
    else if ((waiting[protocol] ??= []).push(event) === TEMPLATE_SAMPLE)
      settleTemplate(waiting[protocol], protocol);
  }

  for (let event = 0; event < count; event++) {
    const flow = flowOfEvent(traffic, event);
    if (flow >= 0) read(event, flow);
    else {
      channel[event] = -1;
      leftOut++;
    }
  }
  waiting.forEach(settleTemplate);
  const protocols = names.map((name, protocol) => ({ name, template: templates[protocol] }));
  return { kind, count, channel, leftOut, info, channels: finder.finish(), protocols };
}

/** Protocols that are `known` keep their numbers and templates. */
export function readEvents(scene: Scene, known: Protocol[] = []): Events {
  const { traffic } = scene;
  const openings = sharedColumn(Uint32Array, eventKind(traffic) === 'packet' ? 2 * traffic.flows.count : 0);
  const reader = openEvents(traffic, openings);
  try {
    return { ...readAll(scene, reader, known), openings };
  } finally {
    reader.close();
  }
}
