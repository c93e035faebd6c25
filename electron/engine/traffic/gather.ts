import type { Column } from '@shared/base/memory';

/** Whether the first `count` values are all zero. Leaving such a column unwritten keeps its pages free. */
export function isUnused({ buffer, byteOffset, BYTES_PER_ELEMENT }: Column, count: number): boolean {
  const bytes = Buffer.from(buffer, byteOffset, count * BYTES_PER_ELEMENT);
  return count === 0 || (bytes[0] === 0 && bytes.subarray(1).equals(bytes.subarray(0, -1)));
}

/** Sets `to[row]` to `from[rows[row]]`. Each width has a loop of its own: one that sees every type is many times slower. */
export function gather(to: Column, from: Column, rows: Uint32Array): void {
  const { length } = rows;
  const view = <View>(Type: new (buffer: ArrayBufferLike, offset: number, length: number) => View): View[] =>
    [to, from].map((column) => new Type(column.buffer, column.byteOffset, column.length));
  if (to.BYTES_PER_ELEMENT === 8) {
    const [target, source] = view(Float64Array);
    for (let row = 0; row < length; row++) target[row] = source[rows[row]];
  } else if (to.BYTES_PER_ELEMENT === 4) {
    const [target, source] = view(Int32Array);
    for (let row = 0; row < length; row++) target[row] = source[rows[row]];
  } else if (to.BYTES_PER_ELEMENT === 2) {
    const [target, source] = view(Int16Array);
    for (let row = 0; row < length; row++) target[row] = source[rows[row]];
  } else {
    const [target, source] = view(Int8Array);
    for (let row = 0; row < length; row++) target[row] = source[rows[row]];
  }
}
