import type { TextDictionary } from '../../traffic/text-dictionary';

/** Unlike the dictionary of a capture, this keeps every text at its place, even an empty or repeated one. */
export function textColumn(texts: readonly string[]): TextDictionary {
  const offsets = new Uint32Array(texts.length + 1);
  const parts = texts.map((text) => Buffer.from(text));
  parts.forEach((part, at) => (offsets[at + 1] = offsets[at] + part.length));
  return { count: texts.length, offsets, bytes: new Uint8Array(Buffer.concat(parts)) };
}
