// Past the end of a cut message these read zeros, where Buffer's own readers would throw.
export const u8 = (bytes: Buffer, at: number): number => bytes[at] ?? 0;
export const u16le = (bytes: Buffer, at: number): number => bytes[at] | (bytes[at + 1] << 8);
export const u16be = (bytes: Buffer, at: number): number => (bytes[at] << 8) | bytes[at + 1];
export const u32le = (bytes: Buffer, at: number): number => u16le(bytes, at) + 65536 * u16le(bytes, at + 2);
export const u32be = (bytes: Buffer, at: number): number => 65536 * u16be(bytes, at) + u16be(bytes, at + 2);
export const u64le = (bytes: Buffer, at: number): number => u32le(bytes, at) + 2 ** 32 * u32le(bytes, at + 4);

export const slice = (bytes: Buffer, at: number, length: number): Buffer => bytes.subarray(at, at + length);

const MAX_NAME_BYTES = 2048;

/** A name, up to its terminator if it has one. */
export function nameIn(bytes: Buffer, encoding: 'utf16le' | 'utf8' | 'latin1'): string {
  return bytes.toString(encoding, 0, MAX_NAME_BYTES).split('\0', 1)[0];
}
