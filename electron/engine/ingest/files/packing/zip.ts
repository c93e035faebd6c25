import { open, type FileHandle } from 'node:fs/promises';
import {
  configure,
  ERR_INVALID_PASSWORD,
  ERR_UNSUPPORTED_COMPRESSION,
  ERR_UNSUPPORTED_ENCRYPTION,
  Reader,
  ZipReader,
  type FileEntry,
} from '@zip.js/zip.js';
import { messageOf } from '@shared/base/errors';
import { isOwnFault } from '../private-copy';
import { Locked, Unsupported, type Archive, type Member } from './archive';

configure({ useWebWorkers: false, chunkSize: 1 << 18 });

/** bzip2, Zstandard and xz (APPNOTE 4.4.5). Such a member is handed on as it is, and is then a compressed file. */
const OWN_METHODS = [12, 93, 95];

class FileReader extends Reader<FileHandle> {
  constructor(private readonly file: FileHandle) {
    super(file);
  }

  override async init(): Promise<void> {
    this.size = (await this.file.stat()).size;
  }

  override async readUint8Array(position: number, length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(Math.max(0, Math.min(length, this.size - position)));
    return bytes.subarray(0, (await this.file.read(bytes, 0, bytes.length, position)).bytesRead);
  }
}

function readerOf(entry: FileEntry, passwords: string[]): Member['read'] {
  const passThrough = OWN_METHODS.includes(entry.compressionMethod) && 'compressed';
  return async (write, restart) => {
    for (const password of entry.encrypted ? passwords : [undefined]) {
      try {
        await entry.getData(new WritableStream({ write }), { password, passThrough, checkCrc32: true });
        return;
      } catch (error) {
        const cause = messageOf(error);
        if (cause === ERR_UNSUPPORTED_COMPRESSION || cause === ERR_UNSUPPORTED_ENCRYPTION)
          throw new Unsupported('packed by an unusual method; unpack it yourself');
        // ZipCrypto lets one wrong password in 256 pass, and then the data seems damaged.
        if (isOwnFault(error) || (cause !== ERR_INVALID_PASSWORD && !entry.zipCrypto)) throw error;
        restart();
      }
    }
    throw new Locked();
  };
}

export const zip: Archive = {
  name: 'zip',
  async *members(path, passwords) {
    const file = await open(path);
    try {
      for await (const entry of new ZipReader(new FileReader(file)).getEntriesGenerator({
        filenameValidation: 'tolerant',
      })) {
        if (entry.filename === '[Content_Types].xml')
          throw new Unsupported('an Office document; save a workbook as CSV');
        const isFile = !entry.directory && !entry.symlink;
        yield { path: entry.filename, isFile, read: readerOf(entry as FileEntry, passwords) };
      }
    } finally {
      await file.close();
    }
  },
};
