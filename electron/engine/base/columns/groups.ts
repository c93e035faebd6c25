import { resized, sharedColumn } from '@shared/base/memory';

/** Rows sorted into groups. Group `g` is `members[offsets[g]]` up to `members[offsets[g + 1]]`, in row order. */
export interface Groups {
  count: number;
  /** The group of each row, or -1. */
  of: Int32Array;
  offsets: Uint32Array;
  members: Uint32Array;
}

/** Groups rows by a code below `count`. Rows with a negative code join no group. */
export function groupByCode(of: Int32Array, count: number): Groups {
  const offsets = sharedColumn(Uint32Array, count + 1);
  for (let row = 0; row < of.length; row++) if (of[row] >= 0) offsets[of[row] + 1]++;
  for (let group = 0; group < count; group++) offsets[group + 1] += offsets[group];
  const members = sharedColumn(Uint32Array, offsets[count]);
  const next = resized(offsets, count);
  for (let row = 0; row < of.length; row++) if (of[row] >= 0) members[next[of[row]]++] = row;
  return { count, of, offsets, members };
}

export function membersOf({ offsets, members }: Groups, group: number): Uint32Array {
  return members.subarray(offsets[group], offsets[group + 1]);
}

/** Groups rows by a code below `codes`; a negative one leaves the row out. */
export function groupRows(count: number, codes: number, codeOf: (row: number) => number): Groups {
  const of = new Int32Array(count);
  for (let row = 0; row < count; row++) of[row] = codeOf(row);
  return groupByCode(of, codes);
}
