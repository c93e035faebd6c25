export type Column =
  Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

export interface ColumnType<T extends Column> {
  new (length: number): T;
  BYTES_PER_ELEMENT: number;
}

/** A zeroed column that threads share without copying. Pages never written cost no memory. */
export function sharedColumn<T extends Column>(Type: ColumnType<T>, length: number): T {
  const Over = Type as unknown as new (buffer: SharedArrayBuffer) => T;
  return new Over(new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT));
}

/** A shared copy of `column`, cut or padded with zeros to `length`. */
export function resized<T extends Column>(column: T, length: number): T {
  const copy = sharedColumn(column.constructor as ColumnType<T>, length);
  copy.set(column.subarray(0, length));
  return copy;
}
