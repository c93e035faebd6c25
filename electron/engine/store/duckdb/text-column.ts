import { isUtf8 } from 'node:buffer';
import { textAt, type TextDictionary } from '../../traffic/text-dictionary';

/** Unlike the dictionary of a capture, this keeps every text at its place, even an empty or repeated one. */
export function textColumn(texts: readonly string[]): TextDictionary {
  const offsets = new Uint32Array(texts.length + 1);
  const parts = texts.map((text) => Buffer.from(text));
  parts.forEach((part, at) => (offsets[at + 1] = offsets[at] + part.length));
  return { count: texts.length, offsets, bytes: new Uint8Array(Buffer.concat(parts)) };
}

const continuesCharacter = (byte: number): boolean => (byte & 0xc0) === 0x80;

/** Some of a dictionary's texts. DuckDB refuses bytes that are not UTF-8, so those become U+FFFD, as on the screen. */
export function pickTexts(texts: TextDictionary, codes: Uint32Array): TextDictionary {
  const offsets = new Uint32Array(codes.length + 1);
  codes.forEach(
    (code, at) => (offsets[at + 1] = offsets[at] + texts.offsets[code + 1] - texts.offsets[code]),
  );
  const bytes = new Uint8Array(offsets[codes.length]);
  codes.forEach((code, at) =>
    bytes.set(texts.bytes.subarray(texts.offsets[code], texts.offsets[code + 1]), offsets[at]),
  );
  const isSound = isUtf8(bytes) && !offsets.some((offset) => continuesCharacter(bytes[offset]));
  return isSound
    ? { count: codes.length, offsets, bytes }
    : textColumn(Array.from(codes, (code) => textAt(texts, code)));
}
