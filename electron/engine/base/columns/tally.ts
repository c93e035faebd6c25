import { derived } from '../derived';
import { allRows, type Rows } from './rows';

/** Sums over rows, from which rows can be taken out again. */
export interface Tally<Sums> {
  /** Of the table. */
  rows: number;
  empty(): Sums;
  copy(sums: Sums): Sums;
  add(sums: Sums, rows: Rows, sign: 1 | -1): void;
}

const rowsLeftOut = derived((rows: Rows, count: number): Rows => {
  const others = new Uint32Array(count - rows.length);
  for (let row = 0, at = 0; row - at < others.length; row++) {
    if (at < rows.length && rows[at] === row) at++;
    else others[row - at] = row;
  }
  return others;
});

/** Sums any ascending selection. Where that is most of the rows, it takes the others from the whole. */
export function summing<Sums>({ rows: count, empty, copy, add }: Tally<Sums>): (rows: Rows) => Sums {
  let whole: Sums | undefined;
  const afresh = (rows: Rows): Sums => {
    const sums = empty();
    add(sums, rows, 1);
    return sums;
  };
  return (rows) => {
    if (2 * rows.length <= count) return afresh(rows);
    const sums = copy((whole ??= afresh(rows.length === count ? rows : allRows(count))));
    add(sums, rowsLeftOut(rows, count), -1);
    return sums;
  };
}
