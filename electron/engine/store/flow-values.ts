import type { CommonValues, FlowFields, FlowRow, Value } from '@shared/api/flows';
import type { Column } from '@shared/base/memory';
import { flowKey } from '@shared/case/casework';
import { ABSENT, protocolName, STATE_NAMES, TUNNEL_NAMES } from '@shared/network/protocols';
import type { Session } from '../app/analysis/session';
import { heaviest } from '../base/columns/heaviest';
import { addressText } from '../traffic/address-book';
import { textAt } from '../traffic/text-dictionary';
import type { Traffic } from '../traffic/traffic';
import { FIRST_STATUS, vocabularyOf } from './flow-fields';

/** A field whose values are codes from ABSENT up to below `levels`. A missing value has no text. */
interface Coded {
  codes: Column;
  levels: number;
  text: (code: number) => string;
}

type Readers = Record<string, (flow: number) => Value>;

const VALUES_SHOWN = 8;
/** Completion looks among this many of the commonest values. */
const VALUES_SEARCHED = 20_000;

const defined = (value: number): number | null => (Number.isNaN(value) ? null : value);

function codedFields({ flows, addresses, texts, files, table }: Traffic): Map<string, Coded> {
  const named = (codes: Column, names: readonly string[]): Coded => ({
    codes,
    levels: names.length,
    text: (code) => names[code],
  });
  const address = (codes: Column): Coded => ({
    codes,
    levels: addresses.count,
    text: (code) => addressText(addresses, code),
  });
  const text = (codes: Column): Coded => ({
    codes,
    levels: texts.count,
    text: (code) => textAt(texts, code),
  });
  const number = (codes: Column): Coded => ({
    codes,
    levels: 2 ** 16,
    text: (code) => (code === ABSENT ? '' : String(code)),
  });
  const fields = new Map<string, Coded>([
    ...(['src', 'dst'] as const).map((name) => [name, address(flows[name])] as const),
    ...(['service', 'name', 'url', 'label'] as const).map((name) => [name, text(flows[name])] as const),
    ...(['sport', 'dport'] as const).map((name) => [name, number(flows[name])] as const),
    ['icmp_type', number(flows.icmpType)],
    ['status', { ...number(flows.reply), text: (code) => (code < FIRST_STATUS ? '' : String(code)) }],
    ['proto', { codes: flows.proto, levels: 256, text: protocolName }],
    ['state', named(flows.state, STATE_NAMES)],
    ['tunnel', named(flows.tunnel, TUNNEL_NAMES)],
    [
      'file',
      named(
        flows.file,
        files.map(({ name }) => name),
      ),
    ],
  ]);
  for (const { name } of table?.numeric ?? []) fields.delete(name);
  for (const { name, codes, levels, labels } of table?.categorical ?? [])
    fields.set(name, { codes, levels, text: (code) => labels?.[code] ?? String(code) });
  return fields;
}

/** The columns of a table without addresses. */
export function tableReaders({ table }: Traffic): Readers {
  return Object.fromEntries([
    // Seven digits are all that 32 bits hold; more would show 0.1 as 0.10000000149.
    ...(table?.numeric ?? []).map(({ name, values }) => [
      name,
      (flow: number) =>
        Number.isInteger(values[flow]) ? values[flow] : defined(Number(values[flow].toPrecision(7))),
    ]),
    ...(table?.categorical ?? []).map(({ name, codes, labels }) => [
      name,
      (flow: number) => labels?.[codes[flow]] ?? String(codes[flow]),
    ]),
  ]);
}

function readersOf({ traffic, products }: Session): Readers {
  const { flows } = traffic;
  const coded = [...codedFields(traffic)].map(([name, { codes, text }]) => [
    name,
    (flow: number) => text(codes[flow]) || null,
  ]);
  return {
    ...Object.fromEntries(coded),
    record: (flow) => flows.record[flow],
    time: (flow) => (traffic.provides.times ? flows.start[flow] : null),
    duration: (flow) => defined(flows.duration[flow]),
    packets: (flow) => flows.srcPackets[flow] + flows.dstPackets[flow],
    src_packets: (flow) => flows.srcPackets[flow],
    dst_packets: (flow) => flows.dstPackets[flow],
    bytes: (flow) => flows.srcBytes[flow] + flows.dstBytes[flow],
    src_bytes: (flow) => flows.srcBytes[flow],
    dst_bytes: (flow) => flows.dstBytes[flow],
    score: (flow) => products.findings?.flowScores[flow] ?? null,
    ...tableReaders(traffic),
  };
}

export function flowRows(session: Session, wanted: Uint32Array): FlowRow[] {
  const { traffic, ranks, listed, suppressing } = session;
  const readers = Object.entries(readersOf(session));
  return Array.from(wanted, (flow) => {
    const rank = ranks[flow];
    const finding = listed[rank - 1]?.finding;
    return {
      flow,
      key: flowKey(traffic.files[traffic.flows.file[flow]].name, traffic.flows.record[flow]),
      values: Object.fromEntries(readers.map(([field, read]) => [field, read(flow)])),
      finding: finding ? { key: finding.key, title: finding.title, severity: finding.severity, rank } : null,
      isSuppressed: suppressing.flows?.[flow] === 1,
    };
  });
}

export function flowFields(session: Session): FlowFields {
  const { traffic } = session;
  const { flows, provides, files, table } = traffic;
  const anyFrom = (column: Column, least: number): boolean => {
    for (let flow = 0; flow < column.length; flow++) if (column[flow] >= least) return true;
    return false;
  };
  const sparse = { service: 1, name: 1, url: 1, state: 1, tunnel: 1, proto: 0, sport: 0, dport: 0 };
  const filled = [
    ...['record', 'score'],
    ...(provides.labels ? ['label'] : []),
    ...(provides.times ? ['time'] : []),
    ...(files.length > 1 ? ['file'] : []),
  ];
  if (!table) {
    filled.push(
      'src',
      'dst',
      'duration',
      'packets',
      'src_packets',
      'dst_packets',
      'bytes',
      'src_bytes',
      'dst_bytes',
    );
    for (const [name, least] of Object.entries(sparse))
      if (anyFrom(flows[name as keyof typeof sparse], least)) filled.push(name);
    if (anyFrom(flows.reply, FIRST_STATUS)) filled.push('status');
    if (anyFrom(flows.icmpType, 0)) filled.push('icmp_type');
  }
  return { columns: vocabularyOf(session).columns, filled };
}

export function commonValues(
  traffic: Traffic,
  selected: Uint32Array,
  field: string,
  typed: string,
): CommonValues | null {
  const coded = codedFields(traffic).get(field);
  if (!coded) return null;
  const { codes, levels, text } = coded;
  const counts = new Uint32Array(levels);
  for (let at = 0; at < selected.length; at++) {
    const code = codes[selected[at]];
    if (code !== ABSENT) counts[code]++;
  }
  if (text(0) === '') counts[0] = 0;
  const { total, rows } = heaviest(levels, (code) => counts[code], typed ? VALUES_SEARCHED : VALUES_SHOWN);
  const values: CommonValues['values'] = [];
  for (const code of rows) {
    const value = text(code);
    if (value === '' || !value.toLowerCase().includes(typed.toLowerCase())) continue;
    if (values.push({ value, flows: counts[code] }) === VALUES_SHOWN) break;
  }
  return { field, distinct: total, values };
}
