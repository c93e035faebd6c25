import { mix32 } from '@shared/base/random';
import type { Unit } from '@shared/base/units';

export interface NumericColumn {
  name: string;
  /** In real units, untransformed. NaN is a missing value. */
  values: Float32Array;
  unit?: Unit;
}

export interface CategoricalColumn {
  name: string;
  /** Each is below `levels`. */
  codes: Uint32Array;
  levels: number;
  /** The text of each code, where the column carries it itself. */
  labels?: string[];
  /** Per code, a number that stands for the same value in any dataset. Without it the labels, or else the codes, do. */
  keys?: Uint32Array;
}

/** Plain columns of equal length: all that the mining algorithms know of their input. */
export interface Dataset {
  rows: number;
  numeric: NumericColumn[];
  categorical: CategoricalColumn[];
}

export function hashText(text: string): number {
  let hash = text.length;
  for (let at = 0; at < text.length; at++) hash = mix32(hash ^ text.charCodeAt(at)) + at;
  return hash >>> 0;
}

/** Identifies a value across datasets, whose codes differ. */
export function keyOfLevel({ keys, labels }: CategoricalColumn, code: number): number {
  return keys ? keys[code] : labels ? hashText(labels[code]) : code;
}

export function countLevels({ codes, levels }: CategoricalColumn): Uint32Array {
  const counts = new Uint32Array(levels);
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  return counts;
}

/** Sizes, counts and durations span orders of magnitude, so they are compared on this scale. */
export function signedLog(value: number): number {
  return value > 0 ? Math.log(1 + value) : value === 0 ? 0 : -Math.log(1 - value);
}

export function signedExp(value: number): number {
  return Math.sign(value) * Math.expm1(Math.abs(value));
}

export function columnNamed<Column extends { name: string }>(columns: Column[], name: string): Column {
  const column = columns.find((candidate) => candidate.name === name);
  if (!column) throw new Error(`There is no column "${name}".`);
  return column;
}
