/**
 * Any value that can pass between threads, as a file: its large columns end to end, then everything else in V8's
 * own form, then where that starts and its checksum. A column is read only when something first asks for it.
 */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { isAnyArrayBuffer } from 'node:util/types';
import { deserialize, Serializer } from 'node:v8';
import { crc32 } from 'node:zlib';
import type { Column } from '@shared/base/memory';

/** Smaller columns stay with the rest. */
const LARGE_BYTES = 4096;
const TRAILER_BYTES = 12;
const ZEROS = Buffer.alloc(1 << 16);

interface Stretch {
  /** Where it starts in the file; null if it is all zeros, as are the columns that an input leaves unused. */
  at: number | null;
  bytes: number;
  checksum: number;
}

interface StoredColumn extends Stretch {
  /** The name of its class. */
  type: string;
  isShared: boolean;
  /** The objects and arrays that hold it, and under which name. */
  holders: [object, string][];
}

interface Outline {
  root: { value: unknown };
  columns: StoredColumn[];
}

export class DamagedFile extends Error {}

const bytesOf = (view: ArrayBufferView): Buffer => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

function isBlank(bytes: Buffer): boolean {
  for (let at = 0; at < bytes.length; at += ZEROS.length) {
    const piece = bytes.subarray(at, at + ZEROS.length);
    if (!piece.equals(ZEROS.subarray(0, piece.length))) return false;
  }
  return true;
}

/** A copy of `value` without its large columns, and who held each of those. */
function takeApart(value: unknown): { root: Outline['root']; large: Map<Column, StoredColumn['holders']> } {
  const large = new Map<Column, StoredColumn['holders']>();
  const copies = new Map<object, unknown>();

  function copyOf(source: unknown): unknown {
    if (typeof source !== 'object' || source === null) return source;
    if (copies.has(source)) return copies.get(source);
    // A view would take its whole buffer along, which may be shared memory.
    if (ArrayBuffer.isView(source)) return Uint8Array.prototype.slice.call(source);
    if (source instanceof Map)
      return new Map([...source].map(([key, entry]) => [copyOf(key), copyOf(entry)]));
    if (source instanceof Set) return new Set([...source].map(copyOf));
    if (source instanceof Date || source instanceof RegExp || isAnyArrayBuffer(source)) return source;
    const copy = (Array.isArray(source) ? new Array(source.length) : {}) as Record<string, unknown>;
    copies.set(source, copy);
    for (const [name, field] of Object.entries(source)) {
      const isLarge = ArrayBuffer.isView(field) && field.byteLength >= LARGE_BYTES;
      if (isLarge) large.set(field as Column, [...(large.get(field as Column) ?? []), [copy, name]]);
      // Captured text can be a name too, and assigning to this one would set the prototype.
      if (name === '__proto__')
        Object.defineProperty(copy, name, { enumerable: true, writable: true, configurable: true });
      copy[name] = isLarge ? null : copyOf(field);
    }
    return copy;
  }
  return { root: copyOf({ value }) as Outline['root'], large };
}

/** Refuses a value that would take more than `mostBytes`. */
export async function writeColumnFile(path: string, value: unknown, mostBytes = Infinity): Promise<void> {
  const { root, large } = takeApart(value);
  const file = await open(path, 'wx', 0o600);
  // Threads hand back their own views of one memory, so columns are told to be the same by their content.
  const written = new Map<number, [Buffer, Stretch]>();
  let end = 0;

  async function append(bytes: Buffer): Promise<Stretch> {
    if (isBlank(bytes)) return { at: null, bytes: bytes.length, checksum: 0 };
    const checksum = crc32(bytes);
    const [twin, place] = written.get(checksum) ?? [];
    if (place && twin?.equals(bytes)) return place;
    const stretch = { at: end, bytes: bytes.length, checksum };
    if ((end += bytes.length) > mostBytes) throw new RangeError('There is no room for it.');
    await file.appendFile(bytes);
    written.set(checksum, [bytes, stretch]);
    return stretch;
  }

  try {
    const columns: StoredColumn[] = [];
    for (const [column, holders] of large) {
      const isShared = column.buffer instanceof SharedArrayBuffer;
      columns.push({
        ...(await append(bytesOf(column))),
        type: column[Symbol.toStringTag],
        isShared,
        holders,
      });
    }
    const serializer = new Serializer();
    serializer.writeHeader();
    serializer.writeValue({ root, columns } satisfies Outline);
    const { at, checksum } = await append(serializer.releaseBuffer());
    const trailer = Buffer.alloc(TRAILER_BYTES);
    trailer.writeUInt32LE(checksum, trailer.writeDoubleLE(at ?? 0));
    await file.appendFile(trailer);
    await file.datasync();
  } finally {
    await file.close();
  }
}

function readStretch(descriptor: number, { at, checksum }: Stretch, into: Buffer): Buffer {
  if (at === null) return into;
  for (let filled = 0, read = 1; filled < into.length && read > 0; filled += read)
    read = readSync(descriptor, into, filled, into.length - filled, at + filled);
  if (crc32(into) !== checksum) throw new DamagedFile('The kept results are damaged.');
  return into;
}

function readOutline(descriptor: number): Outline {
  const end = fstatSync(descriptor).size - TRAILER_BYTES;
  const trailer = Buffer.alloc(TRAILER_BYTES);
  readSync(descriptor, trailer, 0, TRAILER_BYTES, Math.max(0, end));
  const at = trailer.readDoubleLE(0);
  if (!Number.isInteger(at) || at < 0 || at >= end) throw new DamagedFile('The kept results are cut short.');
  const stretch = { at, bytes: end - at, checksum: trailer.readUInt32LE(8) };
  return deserialize(readStretch(descriptor, stretch, Buffer.allocUnsafe(stretch.bytes))) as Outline;
}

const COLUMN_CLASSES = globalThis as unknown as Record<string, new (buffer: ArrayBufferLike) => Column>;

export interface OpenColumnFile {
  value: unknown;
  /** Reads every column that is still unread. */
  readAll(): void;
  /** Unread columns cannot be had afterwards. */
  close(): void;
}

/** Damage in a column shows only when that is read. `onDamage` hears of it before the reader gets the error. */
export function openColumnFile(path: string, onDamage: () => void): OpenColumnFile {
  let descriptor = openSync(path, 'r');
  const unread = new Set<StoredColumn>();
  const close = (): void => {
    if (descriptor >= 0) closeSync(descriptor);
    descriptor = -1;
    unread.clear();
  };

  function read(stored: StoredColumn): Column {
    if (descriptor < 0) throw new Error('These results are no longer open.');
    const buffer = stored.isShared ? new SharedArrayBuffer(stored.bytes) : new ArrayBuffer(stored.bytes);
    try {
      readStretch(descriptor, stored, Buffer.from(buffer));
    } catch (cause) {
      onDamage();
      throw new DamagedFile('The kept results were damaged, and are being made again.', { cause });
    }
    const value = new COLUMN_CLASSES[stored.type](buffer);
    for (const [holder, name] of stored.holders)
      Object.defineProperty(holder, name, { value, writable: true });
    if (unread.delete(stored) && unread.size === 0) close();
    return value;
  }

  try {
    const { root, columns } = readOutline(descriptor);
    if (columns.length === 0) close();
    for (const stored of columns) {
      unread.add(stored);
      for (const [holder, name] of stored.holders)
        Object.defineProperty(holder, name, { get: () => read(stored) });
    }
    const readAll = (): void => [...unread].forEach(read);
    return { value: root.value, readAll, close };
  } catch (error) {
    close();
    throw error;
  }
}
