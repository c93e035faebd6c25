import { makeData, makeVector, Table, tableToIPC, Utf8, type Vector } from 'apache-arrow';
import type { Column } from '@shared/base/memory';
import { addressText, type AddressBook } from '../../traffic/address-book';
import type { TextDictionary } from '../../traffic/text-dictionary';
import { pickTexts, textColumn } from './text-column';

/** How a column reaches the database. Whatever is large is shared, and is gathered on the database's thread. */
export type ColumnSource =
  | Column
  | TextDictionary
  /** Row `n` is text `codes[n]`. */
  | { texts: TextDictionary; codes: Uint32Array }
  /** Row `n` is `words[4n + word]`. */
  | { words: Uint32Array; word: number }
  /** Row `n` is the text of address `n`. */
  | { book: AddressBook }
  /** Row `n` is `n`. */
  | { rows: number };

export type TableSource = Record<string, ColumnSource>;

/** Bounds the copies that exist on the way in. */
const BATCH_ROWS = 1 << 19;

function rowsOf(source: ColumnSource): number {
  if ('length' in source) return source.length;
  if ('codes' in source) return source.codes.length;
  if ('book' in source) return source.book.count;
  if ('words' in source) return source.words.length / 4;
  return 'rows' in source ? source.rows : source.count;
}

function vectorOf(source: ColumnSource, from: number, to: number): Vector {
  const length = to - from;
  if ('length' in source) return makeVector(source.subarray(from, to));
  if ('book' in source) {
    const texts = Array.from({ length }, (_, row) => addressText(source.book, from + row));
    return vectorOf(textColumn(texts), 0, length);
  }
  if ('codes' in source) return vectorOf(pickTexts(source.texts, source.codes.subarray(from, to)), 0, length);
  if ('bytes' in source) {
    const base = source.offsets[from];
    const valueOffsets = new Int32Array(source.offsets.subarray(from, to + 1)).map((offset) => offset - base);
    const data = source.bytes.subarray(base, source.offsets[to]);
    return makeVector(makeData({ type: new Utf8(), length, valueOffsets, data }));
  }
  const values = new Uint32Array(length);
  if ('words' in source) {
    const { words, word } = source;
    for (let row = 0; row < length; row++) values[row] = words[4 * (from + row) + word];
  } else for (let row = 0; row < length; row++) values[row] = from + row;
  return makeVector(values);
}

/** A table as complete Arrow streams, of which there is at least one. */
export function* arrowStreams(table: TableSource): Generator<Uint8Array> {
  const columns = Object.entries(table);
  const rows = rowsOf(columns[0][1]);
  for (let from = 0; from === 0 || from < rows; from += BATCH_ROWS) {
    const to = Math.min(rows, from + BATCH_ROWS);
    const vectors = columns.map(([name, source]) => [name, vectorOf(source, from, to)] as const);
    yield tableToIPC(new Table(Object.fromEntries(vectors)), 'stream');
  }
}
