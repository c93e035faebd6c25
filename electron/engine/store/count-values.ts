import type { CommonValues } from '@shared/api/flows';
import { heaviest } from '../base/columns/heaviest';
import { summing } from '../base/columns/tally';
import { derived } from '../base/derived';
import type { Field } from '../traffic/fields/field';

export interface Counting {
  limit: number;
  rarestFirst?: boolean;
  /** Only values that hold this text. */
  search?: string;
}

/** A search mostly ends among this many of the values that come first, and only otherwise reads all. */
const SEARCHED_FIRST = 2000;

const counterOf = derived(({ at, labels }: Field, tableRows: number) =>
  summing({
    rows: tableRows,
    empty: () => new Uint32Array(labels?.count ?? 0),
    copy: (counts) => counts.slice(),
    add(counts, rows, sign) {
      for (let place = 0; place < rows.length; place++) {
        const code = at(rows[place]);
        if (code >= 0) counts[code] += sign;
      }
    },
  }),
);

/** How many of some rows have each value. Null for a measure, whose values cannot be counted one by one. */
export function countValues(
  field: Field,
  rows: Uint32Array,
  tableRows: number,
  { limit, rarestFirst, search = '' }: Counting,
): Omit<CommonValues, 'field'> | null {
  const { labels } = field;
  if (!labels) return null;
  const counts = counterOf(field, tableRows)(rows);
  if (labels.count > 0 && labels.text(0) === '') counts[0] = 0;
  const weightOf = (code: number): number =>
    rarestFirst && counts[code] > 0 ? 1 / counts[code] : counts[code];
  const wanted = search.toLowerCase();
  const holds = (code: number): boolean => {
    const text = labels.text(code);
    return text !== '' && text.toLowerCase().includes(wanted);
  };
  const first = heaviest(labels.count, weightOf, search ? SEARCHED_FIRST : limit);
  let codes = first.rows.filter(holds);
  if (search && codes.length < limit && first.total > first.rows.length)
    codes = heaviest(
      labels.count,
      (code) => (counts[code] > 0 && holds(code) ? weightOf(code) : 0),
      limit,
    ).rows;
  const values = codes.slice(0, limit).map((code) => ({ value: labels.text(code), flows: counts[code] }));
  return { distinct: first.total, values };
}
