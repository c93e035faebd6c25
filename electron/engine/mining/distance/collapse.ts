import { sharedColumn } from '@shared/base/memory';
import { mix32 } from '@shared/base/random';
import { allRows } from '../../base/columns/rows';
import { columnNamed, keyOfLevel, type Dataset } from '../dataset';
import { cellOf, placeRows, type CategoryAxis, type NumberAxis, type Space } from './space';

export interface Points {
  count: number;
  dimensions: number;
  /** The first so many dimensions are categorical. */
  categories: number;
  /** Point after point. */
  coordinates: Float64Array;
  /** How many rows each point stands for. */
  weights: Float64Array;
}

/** Rows that share every category and every cell of a grid, merged into weighted points. */
interface Collapsed {
  /** Shared memory. */
  pointOfRow: Int32Array;
  /** The first row of each point. */
  rows: Uint32Array;
  /** Of the grid, in deviations. */
  step: number;
}

/** Two 32-bit hashes per row. At 64 bits, ten million distinct rows collide once in 300,000 runs. */
type Fingerprints = Int32Array;

function stir(prints: Fingerprints, at: number, value: number): void {
  const low = Math.imul(prints[2 * at] ^ value, 0x9e3779b1);
  const high = Math.imul(prints[2 * at + 1] + value, 0x85ebca77);
  prints[2 * at] = low ^ (low >>> 15);
  prints[2 * at + 1] = high ^ (high >>> 13);
}

function stirCategory(prints: Fingerprints, axis: CategoryAxis, data: Dataset, rows: Uint32Array): void {
  const column = columnNamed(data.categorical, axis.name);
  const told = new Int32Array(column.levels);
  for (let code = 0; code < told.length; code++) {
    if (axis.positions.has(keyOfLevel(column, code))) told[code] = code + 1;
  }
  for (let at = 0; at < rows.length; at++) stir(prints, at, told[column.codes[rows[at]]]);
}

function stirNumber(
  prints: Fingerprints,
  axis: NumberAxis,
  data: Dataset,
  rows: Uint32Array,
  step: number,
): void {
  const { values } = columnNamed(data.numeric, axis.name);
  // Most values are small counts, whose logarithms are not worth taking a million times.
  const cells = new Int32Array(Math.min(512, rows.length));
  for (let value = 0; value < cells.length; value++) cells[value] = cellOf(axis, value, step);
  for (let at = 0; at < rows.length; at++) {
    const value = values[rows[at]];
    const whole = value & 511;
    stir(prints, at, whole === value && whole < cells.length ? cells[whole] : cellOf(axis, value, step) | 0);
  }
}

/** Writes the number of each distinct fingerprint to `numbers`, and returns the first row that has it. */
function numberDistinct(prints: Fingerprints, rows: Uint32Array, numbers: Int32Array): Uint32Array {
  const mask = 2 ** Math.ceil(Math.log2(1.5 * rows.length + 1)) - 1;
  const slots = new Int32Array(mask + 1);
  const firstRows = new Uint32Array(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++) {
    const low = prints[2 * at];
    const high = prints[2 * at + 1];
    let slot = mix32(low ^ high) & mask;
    while (slots[slot] !== 0 && (prints[2 * slots[slot] - 2] !== low || prints[2 * slots[slot] - 1] !== high))
      slot = (slot + 1) & mask;
    if (slots[slot] === 0) {
      slots[slot] = at + 1;
      firstRows[count] = rows[at];
      numbers[at] = count++;
    } else numbers[at] = numbers[slots[slot] - 1];
  }
  return firstRows.slice(0, count);
}

function merge(space: Space, data: Dataset, rows: Uint32Array, step: number): Collapsed {
  const prints = new Int32Array(2 * rows.length);
  for (const axis of space.categories) stirCategory(prints, axis, data, rows);
  for (const axis of space.numbers) stirNumber(prints, axis, data, rows, step);
  const pointOfRow = sharedColumn(Int32Array, rows.length);
  return { pointOfRow, rows: numberDistinct(prints, rows, pointOfRow), step };
}

export interface Grid {
  /** In deviations. */
  step: number;
  /** While more points than `most` remain, the step doubles, up to `widest`. */
  coarsen?: { most: number; widest: number };
}

export function collapse(space: Space, data: Dataset, { step, coarsen }: Grid): Collapsed {
  let collapsed = merge(space, data, allRows(data.rows), step);
  while (coarsen && collapsed.rows.length > coarsen.most && collapsed.step < coarsen.widest) {
    const { pointOfRow } = collapsed;
    const coarser = merge(space, data, collapsed.rows, 2 * collapsed.step);
    for (let row = 0; row < data.rows; row++) pointOfRow[row] = coarser.pointOfRow[pointOfRow[row]];
    collapsed = { ...coarser, pointOfRow };
  }
  return collapsed;
}

export function pointsOf(space: Space, data: Dataset, { pointOfRow, rows, step }: Collapsed): Points {
  const weights = new Float64Array(rows.length);
  for (let row = 0; row < pointOfRow.length; row++) weights[pointOfRow[row]]++;
  return {
    count: rows.length,
    dimensions: space.categories.length + space.numbers.length,
    categories: space.categories.length,
    coordinates: placeRows(space, data, rows, step),
    weights,
  };
}
