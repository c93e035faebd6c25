import type { CommonValues } from '@shared/api/flows';
import { heaviest } from '../base/columns/heaviest';
import type { Field } from '../traffic/fields/field';

export interface Counting {
  limit: number;
  rarestFirst?: boolean;
  /** Only values that hold this text. */
  search?: string;
}

/** A search looks among this many of the values that come first. */
const VALUES_SEARCHED = 200_000;

/** How many of some rows have each value. Null for a measure, whose values cannot be counted one by one. */
export function countValues(
  { at, labels }: Field,
  rows: Uint32Array,
  { limit, rarestFirst, search = '' }: Counting,
): Omit<CommonValues, 'field'> | null {
  if (!labels) return null;
  const counts = new Uint32Array(labels.count);
  for (let place = 0; place < rows.length; place++) {
    const code = at(rows[place]);
    if (code >= 0) counts[code]++;
  }
  if (labels.count > 0 && labels.text(0) === '') counts[0] = 0;
  const weightOf = (code: number): number =>
    rarestFirst && counts[code] > 0 ? 1 / counts[code] : counts[code];
  const first = heaviest(labels.count, weightOf, search ? VALUES_SEARCHED : limit);
  const values: CommonValues['values'] = [];
  for (const code of first.rows) {
    const value = labels.text(code);
    if (value === '' || !value.toLowerCase().includes(search.toLowerCase())) continue;
    if (values.push({ value, flows: counts[code] }) === limit) break;
  }
  return { distinct: first.total, values };
}
