/** The catalogue of a flow's fields. The filter, the grid, SQL, CSV, patterns and learning all read through it. */
import type { Column } from '@shared/base/memory';
import { protocolName, STATE_NAMES, TUNNEL_NAMES } from '@shared/network/protocols';
import type { Provides } from '@shared/traffic/capture';
import { FLOW_FIELDS, TCP_FLAGS, type FlowFieldName } from '@shared/traffic/flow-fields';
import { derived } from '../../base/derived';
import { addressText } from '../address-book';
import { hasPacketCounts } from '../flow-table';
import { isUnused } from '../gather';
import type { Traffic } from '../traffic';
import {
  namedLabels,
  NUMBER_LABELS,
  storedField,
  textLabels,
  type Field,
  type Fields,
  type Labels,
} from './field';

/** HTTP statuses begin at 100; below that, `reply` is one more than a DNS response code. */
const FIRST_STATUS = 100;
const PROTOCOL_LABELS: Labels = { count: 256, text: protocolName };

/** Stored values or a way to work them out, with their labels and with what the input may lack for them. */
type Source = [values: Column | Field['at'], labels?: Labels, lacks?: Field['lacks']];

function sourcesOf({ flows, addresses, texts, files, provides }: Traffic): Record<FlowFieldName, Source> {
  const { start, duration, reply, srcBytes, dstBytes, srcPackets, dstPackets, srcFlags, dstFlags } = flows;
  const address: Labels = { count: addresses.count, text: (code) => addressText(addresses, code) };
  const text = textLabels(texts);
  const needs = (what: keyof Provides) => () => (provides[what] ? undefined : what);
  // A capture always has these, and a log only if it has such a column.
  const decoded = (column: Column, what: string) => () =>
    !provides.payload && isUnused(column, flows.count) ? what : undefined;
  const timed = (values: Source[0]): Source => [
    provides.times ? values : () => NaN,
    undefined,
    needs('times'),
  ];
  const areAllSized = isUnused(flows.unsized, flows.count);
  const areAllCounted = areAllSized && isUnused(flows.uncounted, flows.count);
  const where = (isKnown: (flow: number) => boolean, values: Source[0]): Source => {
    const at = typeof values === 'function' ? values : (flow: number): number => values[flow];
    return [(flow) => (isKnown(flow) ? at(flow) : NaN)];
  };
  const sized = (values: Source[0]): Source =>
    areAllSized ? [values] : where((flow) => !flows.unsized[flow], values);
  const counted = (values: Source[0]): Source =>
    areAllCounted ? [values] : where((flow) => hasPacketCounts(flows, flow), values);
  const lacksReplies = decoded(reply, 'response codes');
  const lacksFlags = decoded(srcFlags, 'TCP flags');
  return {
    src: [flows.src, address, needs('addresses')],
    dst: [flows.dst, address, needs('addresses')],
    dport: [flows.dport, NUMBER_LABELS, needs('ports')],
    sport: [flows.sport, NUMBER_LABELS, needs('ports')],
    proto: [flows.proto, PROTOCOL_LABELS],
    service: [flows.service, text],
    name: [flows.name, text, decoded(flows.name, 'host names')],
    url: [flows.url, text, decoded(flows.url, 'URLs')],
    state: [flows.state, namedLabels(STATE_NAMES), needs('states')],
    time: timed(start),
    end: timed((flow) => start[flow] + duration[flow]),
    duration: [duration],
    bytes: sized((flow) => srcBytes[flow] + dstBytes[flow]),
    src_bytes: sized(srcBytes),
    dst_bytes: sized(dstBytes),
    packets: counted((flow) => srcPackets[flow] + dstPackets[flow]),
    src_packets: counted(srcPackets),
    dst_packets: counted(dstPackets),
    blocked: [flows.blocked],
    icmp_type: [flows.icmpType, NUMBER_LABELS],
    icmp_code: [flows.icmpCode, NUMBER_LABELS],
    status: [(flow) => (reply[flow] >= FIRST_STATUS ? reply[flow] : NaN), NUMBER_LABELS, lacksReplies],
    rcode: [
      (flow) => (reply[flow] > 0 && reply[flow] < FIRST_STATUS ? reply[flow] - 1 : NaN),
      undefined,
      lacksReplies,
    ],
    logins: [flows.logins, undefined, decoded(flows.logins, 'results of logins')],
    failed_logins: [flows.failedLogins, undefined, decoded(flows.failedLogins, 'results of logins')],
    src_flags: [srcFlags, undefined, lacksFlags],
    dst_flags: [dstFlags, undefined, lacksFlags],
    tunnel: [flows.tunnel, namedLabels(TUNNEL_NAMES)],
    outer_src: [flows.outerSrc, address],
    outer_dst: [flows.outerDst, address],
    file: [flows.file, namedLabels(files.map(({ name }) => name))],
    record: [flows.record],
    flow: [(flow) => flow],
    label: [flows.label, text, needs('labels')],
  };
}

/** All that a table without addresses has of a flow's fields. */
const OF_ANY_RECORD = ['file', 'record', 'flow', 'label'];

export const flowFields = derived((traffic: Traffic) => {
  const entries = Object.entries(sourcesOf(traffic)).map(([name, [values, labels, lacks]]) => {
    const { type } = FLOW_FIELDS[name as FlowFieldName];
    const field =
      typeof values === 'function' ? { type, at: values, labels } : storedField(type, values, labels);
    const isForeign = traffic.table !== null && !OF_ANY_RECORD.includes(name);
    return [name, { ...field, lacks: isForeign ? () => lacks?.() ?? `the field “${name}”` : lacks }];
  });
  return Object.fromEntries(entries) as Readonly<Record<FlowFieldName, Field>>;
});

/** Whether either side sent each TCP flag. */
export const flagFields = derived((traffic: Traffic): Fields => {
  const { srcFlags, dstFlags } = traffic.flows;
  const { lacks } = flowFields(traffic).src_flags;
  return Object.fromEntries(
    TCP_FLAGS.map((flag, bit) => [
      flag,
      { type: 'flag', at: (flow) => ((srcFlags[flow] | dstFlags[flow]) >> bit) & 1, lacks } satisfies Field,
    ]),
  );
});

/** The columns of a table without addresses, texts first. */
export const tableFields = derived(({ table }: Traffic): Fields => {
  const texts = table?.categorical.map(({ name, codes, levels, labels }) => [
    name,
    storedField('text', codes, { count: levels, text: (code) => labels?.[code] ?? String(code) }),
  ]);
  const numbers = table?.numeric.map(({ name, values }) => [name, storedField('number', values)]);
  return Object.fromEntries([...(texts ?? []), ...(numbers ?? [])]);
});
