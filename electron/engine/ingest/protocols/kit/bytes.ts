export const LF = 0x0a;
export const CR = 0x0d;

/** Unlike a buffer's own methods, it reads zeros past the end. */
export function uint16(bytes: Uint8Array, at: number): number {
  return (bytes[at] << 8) | bytes[at + 1];
}

export function uint24(bytes: Uint8Array, at: number): number {
  return (bytes[at] << 16) | uint16(bytes, at + 1);
}

/** Whether `word` stands at `at`. With `fold` 0x20, a word in lower case matches in any case. */
export function hasWord(bytes: Uint8Array, at: number, end: number, word: string, fold = 0): boolean {
  if (at + word.length > end) return false;
  for (let index = 0; index < word.length; index++) {
    if ((bytes[at + index] | fold) !== word.charCodeAt(index)) return false;
  }
  return true;
}

/** Where the next line feed is, or `end`. */
export function lineEnd(bytes: Uint8Array, at: number, end: number): number {
  while (at < end && bytes[at] !== LF) at++;
  return at;
}
