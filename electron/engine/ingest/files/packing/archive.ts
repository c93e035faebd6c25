/** An entry of an archive. Its path is only ever shown. */
export interface Member {
  path: string;
  /** Folders, links and devices are not. */
  isFile: boolean;
  /** Hands on its bytes. `restart` drops those so far, after a password that only seemed right. */
  read(write: (plain: Uint8Array) => void, restart: () => void): Promise<void>;
}

export interface Archive {
  name: string;
  members(path: string, passwords: string[]): AsyncIterable<Member>;
}

/** None of the passwords fits. */
export class Locked extends Error {}
/** Its message says what the file is, or uses, that cannot be read. */
export class Unsupported extends Error {}

const TAR_MAGIC_AT = 257;

export async function archiveFor(head: Buffer): Promise<Archive | undefined> {
  if (['504b0304', '504b0506'].includes(head.toString('hex', 0, 4))) return (await import('./zip')).zip;
  // POSIX and GNU spell it differently.
  if (['ustar\0', 'ustar '].includes(head.toString('latin1', TAR_MAGIC_AT, TAR_MAGIC_AT + 6)))
    return (await import('./tar')).tar;
  return undefined;
}
