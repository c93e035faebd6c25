import { sharedColumn } from '@shared/base/memory';
import type { CategoricalColumn, Dataset, NumericColumn } from './dataset';

type AnyColumn = NumericColumn | CategoricalColumn;

function textReader(column: AnyColumn): (row: number) => string {
  if ('codes' in column) return (row) => column.labels?.[column.codes[row]] ?? String(column.codes[row]);
  return (row) => (Number.isNaN(column.values[row]) ? '' : String(Number(column.values[row].toPrecision(7))));
}

function asNumbers(column: AnyColumn, rows: number): Float32Array {
  if ('values' in column) return column.values;
  const [values, textOf] = [sharedColumn(Float32Array, rows), textReader(column)];
  for (let row = 0; row < rows; row++) values[row] = Number(textOf(row) || NaN);
  return values;
}

function asCategories(column: AnyColumn, rows: number, model: CategoricalColumn): CategoricalColumn {
  const codeOf = new Map(model.labels?.map((label, code) => [label, code]));
  const [codes, textOf] = [sharedColumn(Uint32Array, rows), textReader(column)];
  for (let row = 0; row < rows; row++) {
    const text = textOf(row);
    if (!codeOf.has(text)) codeOf.set(text, codeOf.size);
    codes[row] = codeOf.get(text) ?? 0;
  }
  return { name: model.name, codes, levels: codeOf.size, labels: [...codeOf.keys()] };
}

/**
 * The columns of `data` in the order, of the kinds and with the category codes of `model`. Categories that
 * are new come after the model's. `data` must have every column of the model.
 */
export function alignDataset(data: Dataset, model: Dataset): Dataset {
  const byName = new Map<string, AnyColumn>(
    [...data.numeric, ...data.categorical].map((column) => [column.name, column]),
  );
  const twin = ({ name }: AnyColumn): AnyColumn => byName.get(name) as AnyColumn;
  return {
    rows: data.rows,
    numeric: model.numeric.map((column) => ({ ...column, values: asNumbers(twin(column), data.rows) })),
    categorical: model.categorical.map((column) => asCategories(twin(column), data.rows, column)),
  };
}

/** A dataset of the given rows, in the given order. */
export function pickRows({ numeric, categorical }: Dataset, rows: Uint32Array): Dataset {
  return {
    rows: rows.length,
    numeric: numeric.map((column) => ({
      ...column,
      values: Float32Array.from(rows, (row) => column.values[row]),
    })),
    categorical: categorical.map((column) => ({ ...column, codes: rows.map((row) => column.codes[row]) })),
  };
}

/** The rows from `start` up to `end`, without copying them. */
export function sliceRows({ rows, numeric, categorical }: Dataset, start: number, end: number): Dataset {
  return {
    rows: Math.min(end, rows) - start,
    numeric: numeric.map((column) => ({ ...column, values: column.values.subarray(start, end) })),
    categorical: categorical.map((column) => ({ ...column, codes: column.codes.subarray(start, end) })),
  };
}
