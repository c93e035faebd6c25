import { open, stat } from 'node:fs/promises';

/**
 * Whether Oddflow itself wrote the file. One that cannot be read is left to the traffic readers, which say why.
 * It is apart from `stored-file.ts`, so that opening a capture need not load the schemas.
 */
export async function isStoredFile(path: string): Promise<boolean> {
  if (!(await stat(path).catch(() => null))?.isFile()) return false;
  const file = await open(path).catch(() => null);
  if (!file) return false;
  const { buffer } = await file.read(Buffer.alloc(64), 0, 64, 0).finally(() => file.close());
  return /^\s*\{\s*"oddflow"\s*:/.test(new TextDecoder().decode(buffer));
}
