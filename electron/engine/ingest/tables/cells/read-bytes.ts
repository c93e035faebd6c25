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
    return { bytes: buffer.subarray(0, length), size: fstatSync(descriptor).size };
  } catch (error) {
    throw fileFault(file.name, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
