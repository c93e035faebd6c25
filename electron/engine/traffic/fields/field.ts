import type { Value } from '@shared/api/flows';
import type { Column } from '@shared/base/memory';
import { ABSENT } from '@shared/network/protocols';
import type { FieldType } from '@shared/traffic/flow-fields';
import { textAt, type TextDictionary } from '../text-dictionary';

/** The texts of the codes from 0 to below `count`. A code with the empty text is a missing value. */
export interface Labels {
  count: number;
  text: (code: number) => string;
  /** The same, if it exists in this form already. */
  dictionary?: TextDictionary;
}

/** How to read one field of a table. Its SQL, its cells and its counts all follow from this. */
export interface Field {
  type: FieldType;
  /** A row's number or code, or NaN. A flag is 0 or 1. */
  at: (row: number) => number;
  /** The values as they are stored, where ABSENT is missing. Without it they are worked out when needed. */
  column?: Column;
  /** The objects that the values follow from, if this field is made anew while they stay the same. */
  inputs?: unknown[];
  /** For a field whose values can be counted one by one. */
  labels?: Labels;
  /** Held in 32 bits, so that a number must be rounded alike before it is compared. */
  isSingle?: boolean;
  /** What the input would need to have for this field, if it has not: "ports". */
  lacks?: () => string | undefined;
}

export type Fields = Readonly<Record<string, Field>>;

export const inputsOf = (field: Field): unknown[] => field.inputs ?? [field.column ?? field];

/** The usual types have a function of their own: one that sees every type is many times slower. */
function readerOf(column: Column): Field['at'] {
  if (column instanceof Uint32Array) return (row) => column[row];
  if (column instanceof Float32Array) return (row) => column[row];
  if (column instanceof Int32Array || column instanceof Int16Array)
    return (row) => (column[row] === ABSENT ? NaN : column[row]);
  return (row) => column[row];
}

export function storedField(type: FieldType, column: Column, labels?: Labels): Field {
  return { type, column, at: readerOf(column), labels, isSingle: column instanceof Float32Array };
}

export const namedLabels = (names: readonly string[]): Labels => ({
  count: names.length,
  text: (code) => names[code],
});

export const textLabels = (dictionary: TextDictionary): Labels => ({
  count: dictionary.count,
  text: (code) => textAt(dictionary, code),
  dictionary,
});

/** For ports, statuses and the like, which name rather than measure. */
export const NUMBER_LABELS: Labels = { count: 2 ** 16, text: String };

export function textOf({ at, labels }: Field, row: number): string {
  const value = at(row);
  return Number.isNaN(value) ? '' : (labels?.text(value) ?? String(value));
}

/** As the window shows it. */
export function valueOf(field: Field, row: number): Value {
  if (field.labels) return textOf(field, row) || null;
  const value = field.at(row);
  if (Number.isNaN(value)) return null;
  // Seven digits are all that 32 bits hold; more would show 0.1 as 0.10000000149.
  return field.isSingle && !Number.isInteger(value) ? Number(value.toPrecision(7)) : value;
}

/** Whether any of the table's rows has a value. */
export function isFilled({ at, labels, lacks }: Field, rows: number): boolean {
  if (lacks?.()) return false;
  const blank = labels?.count && labels.text(0) === '' ? 0 : NaN;
  for (let row = 0; row < rows; row++) {
    const value = at(row);
    if (value !== blank && !Number.isNaN(value)) return true;
  }
  return false;
}
