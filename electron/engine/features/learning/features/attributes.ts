import { sharedColumn } from '@shared/base/memory';
import type { Unit } from '@shared/base/units';
import { FLOW_FIELDS } from '@shared/traffic/flow-fields';
import type { WindowAttribute, WindowQuantity } from '@shared/traffic/window-features';
import type { CategoricalColumn } from '../../../mining/dataset';
import { textOf } from '../../../traffic/fields/field';
import { flowFields } from '../../../traffic/fields/flow-fields';
import type { Traffic } from '../../../traffic/traffic';

export function unitOf(name: WindowQuantity): Unit {
  const { type } = FLOW_FIELDS[name];
  return type === 'bytes' || type === 'seconds' ? type : 'count';
}

/** A field whose values are numbered from 0 in order of appearance. */
export interface Attribute {
  codes: Uint32Array;
  levels: number;
  /** As a filter writes it; empty where the flow has none. */
  textOf: (code: number) => string;
}

export function attributeOf(traffic: Traffic, name: WindowAttribute | 'label'): Attribute {
  const field = flowFields(traffic)[name];
  const codes = sharedColumn(Uint32Array, traffic.flows.count);
  // Both are offset by one, for a missing value and for "not met yet".
  const codeOf = new Uint32Array((field.labels?.count ?? 0) + 1);
  const firstFlow = new Uint32Array(Math.min(codeOf.length, codes.length));
  let levels = 0;
  for (let flow = 0; flow < codes.length; flow++) {
    const slot = field.at(flow) + 1 || 0;
    if (codeOf[slot] === 0) {
      firstFlow[levels] = flow;
      codeOf[slot] = ++levels;
    }
    codes[flow] = codeOf[slot] - 1;
  }
  return { codes, levels, textOf: (code) => textOf(field, firstFlow[code]) };
}

/** With a text for every value, so not for addresses, of which there may be millions. */
export function attributeColumn(traffic: Traffic, name: WindowAttribute): CategoricalColumn {
  const { codes, levels, textOf } = attributeOf(traffic, name);
  return { name, codes, levels, labels: Array.from({ length: levels }, (_, code) => textOf(code)) };
}
