import { sharedColumn, type Column } from '@shared/base/memory';
import type { Unit } from '@shared/base/units';
import { ABSENT, protocolName, STATE_NAMES } from '@shared/network/protocols';
import type { WindowAttribute, WindowQuantity } from '@shared/traffic/window-features';
import type { CategoricalColumn } from '../../../mining/dataset';
import { addressText } from '../../../traffic/address-book';
import type { FlowColumnName } from '../../../traffic/flow-table';
import { textAt } from '../../../traffic/text-dictionary';
import type { Traffic } from '../../../traffic/traffic';

/** The flow column and the unit behind each number that filters know. */
export const QUANTITIES: Record<WindowQuantity, [FlowColumnName, Unit]> = {
  duration: ['duration', 'seconds'],
  src_packets: ['srcPackets', 'count'],
  dst_packets: ['dstPackets', 'count'],
  src_bytes: ['srcBytes', 'bytes'],
  dst_bytes: ['dstBytes', 'bytes'],
};

/** A flow column whose values are numbered from 0 in order of appearance. */
export interface Attribute {
  codes: Uint32Array;
  levels: number;
  /** As a filter writes it; empty where the flow has none. */
  textOf: (code: number) => string;
}

function numbered(values: Column, limit: number, text: (value: number) => string): Attribute {
  const codes = sharedColumn(Uint32Array, values.length);
  // Both are offset by one, for ABSENT and for "not met yet".
  const codeOf = new Uint32Array(limit + 1);
  const valueOf = new Int32Array(Math.min(limit + 1, values.length));
  let levels = 0;
  for (let flow = 0; flow < values.length; flow++) {
    const slot = values[flow] + 1;
    if (codeOf[slot] === 0) {
      valueOf[levels] = values[flow];
      codeOf[slot] = ++levels;
    }
    codes[flow] = codeOf[slot] - 1;
  }
  return { codes, levels, textOf: (code) => text(valueOf[code]) };
}

export function attributeOf(
  { flows, addresses, texts }: Traffic,
  name: WindowAttribute | 'label',
): Attribute {
  switch (name) {
    case 'src':
    case 'dst':
      return numbered(flows[name], addresses.count, (code) => addressText(addresses, code));
    case 'sport':
    case 'dport':
      return numbered(flows[name], 2 ** 16, (port) => (port === ABSENT ? '' : String(port)));
    case 'proto':
      return numbered(flows.proto, 2 ** 15, protocolName);
    case 'state':
      return numbered(flows.state, STATE_NAMES.length, (state) => STATE_NAMES[state]);
    case 'service':
    case 'label':
      return numbered(flows[name], texts.count, (code) => textAt(texts, code));
  }
}

/** With a text for every value, so not for addresses, of which there may be millions. */
export function attributeColumn(traffic: Traffic, name: WindowAttribute): CategoricalColumn {
  const { codes, levels, textOf } = attributeOf(traffic, name);
  return { name, codes, levels, labels: Array.from({ length: levels }, (_, code) => textOf(code)) };
}
