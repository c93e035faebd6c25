import type { Dataset } from '../../../mining/dataset';

/** Columns of feature tables that number or grade the rows, and say nothing of what they record. */
const BOOKKEEPING = /^(?:id|index|record|flow[ _]?id|unnamed.*|difficulty(?:[ _]?level)?)$/i;

export function keepColumns(data: Dataset, keeps: (name: string) => boolean): Dataset {
  return {
    rows: data.rows,
    numeric: data.numeric.filter(({ name }) => keeps(name)),
    categorical: data.categorical.filter(({ name }) => keeps(name)),
  };
}

export const describingColumns = (table: Dataset): Dataset =>
  keepColumns(table, (name) => !BOOKKEEPING.test(name));

export const columnNames = ({ categorical, numeric }: Dataset): string[] =>
  [...categorical, ...numeric].map(({ name }) => name);
