import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { fileFault } from '../../files/files';
import type { InputFile } from '../../files/source';

/** Fills `buffer` from a position of the file, as far as the file goes. */
export function readBytes(
  file: InputFile,
  position: number,
  buffer: Buffer,
): { bytes: Buffer; size: number } {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file.plainPath, 'r');
    let length = 0;
    for (let read = 1; read > 0 && length < buffer.length; length += read)
      read = readSync(descriptor, buffer, length, buffer.length - length, position + length);
    // Of a log that is still being written, the case has the bytes that were there when it was listed.
    const size = Math.min(fstatSync(descriptor).size, file.plainPath === file.path ? file.bytes : Infinity);
    return { bytes: buffer.subarray(0, Math.min(length, Math.max(0, size - position))), size };
  } catch (error) {
    throw fileFault(file.name, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
