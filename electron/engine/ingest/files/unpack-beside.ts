import { join } from 'node:path';
import { UserError } from '@shared/base/errors';
import { fileFault, HEAD_BYTES, readHead } from './files';
import { endGrowth, isOver, newGrowth, noteGrowth } from './growing-copy';
import { codecFor } from './packing/codecs';
import { checkExpansion, decompressFile, KEPT, PrivateCopy } from './private-copy';
import type { InputFile } from './source';
import { newPrivateFolder } from './unpack';

/** Stops a codec from within. */
class Enough extends UserError {}

async function decompressUntilEnough(
  file: InputFile,
  write: (plain: Uint8Array, packedBytes: number) => void,
): Promise<string[]> {
  const codec = codecFor(readHead(file.path, file.name).head);
  try {
    const fault = codec && (await decompressFile(file.path, (await codec.load()).decompress, write));
    return fault ? [`${file.name}: the ${codec.name} data is ${fault}${KEPT}`] : [];
  } catch (error) {
    if (error instanceof Enough) return [];
    throw fileFault(file.name, error);
  }
}

/** If the file is compressed and `canFollow` its plain head, the file with an empty copy for `unpackBeside` to fill. */
export async function planBeside(
  file: InputFile,
  scratchFolder: string,
  canFollow: (head: Buffer) => boolean,
): Promise<InputFile | undefined> {
  let head = Buffer.alloc(0);
  await decompressUntilEnough(file, (plain) => {
    head = Buffer.concat([head, plain.subarray(0, HEAD_BYTES - head.length)]);
    if (head.length === HEAD_BYTES) throw new Enough('');
  });
  if (!canFollow(head)) return undefined;
  const copy = new PrivateCopy(join(newPrivateFolder(scratchFolder), 'plain'));
  copy.close();
  return { ...file, plainPath: copy.path, growing: { head, growth: newGrowth() } };
}

/** Fills the copy of a file while another thread reads it. Gives the warnings. */
export async function unpackBeside(file: InputFile): Promise<string[]> {
  if (!file.growing) return [];
  const { growth } = file.growing;
  const copy = new PrivateCopy(file.plainPath);
  try {
    return await decompressUntilEnough(file, (plain, packedBytes) => {
      if (isOver(growth)) throw new Enough('');
      checkExpansion(file.name, copy.bytes, packedBytes);
      copy.write(plain);
      noteGrowth(growth, copy.bytes, packedBytes);
    });
  } catch (error) {
    copy.empty();
    throw error;
  } finally {
    copy.close();
    endGrowth(growth);
  }
}
