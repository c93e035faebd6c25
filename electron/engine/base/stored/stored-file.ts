import { mkdir, readFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { messageOf, UserError } from '@shared/base/errors';
import { whileLocked } from './lock';
import { replaceFile } from './replace-file';

/** A kind of JSON file that users keep. It opens in every later release. */
export interface StoredFormat<Data> {
  /** As messages call it: "case", "rule book". */
  name: string;
  version: number;
  schema: z.ZodType<Data>;
  /** By version, schemas that read a file of an earlier release and give today's data. */
  earlier?: Record<number, z.ZodType<Data>>;
}

export class FromNewerRelease extends UserError {}

const ENVELOPE = z.object({ oddflow: z.string(), version: z.number().int().positive(), data: z.unknown() });

export function encodeStored<Data>(format: StoredFormat<Data>, data: Data): string {
  return `${JSON.stringify({ oddflow: format.name, version: format.version, data }, null, 1)}\n`;
}

/** Refuses, in one line that names the file, whatever is not wholly a file of this format. */
export function decodeStored<Data>(format: StoredFormat<Data>, bytes: Uint8Array, fileName: string): Data {
  try {
    const { oddflow, version, data } = ENVELOPE.parse(JSON.parse(new TextDecoder().decode(bytes)));
    if (oddflow !== format.name)
      throw new UserError(`${fileName}: this is an Oddflow ${oddflow}, not a ${format.name}.`);
    if (version > format.version) {
      throw new FromNewerRelease(
        `${fileName}: a newer Oddflow saved this ${format.name}. Update Oddflow to open it.`,
      );
    }
    return (format.earlier?.[version] ?? format.schema).parse(data);
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(
      `${fileName}: this is not an Oddflow ${format.name}, or it is damaged. It was left as it is.`,
    );
  }
}

/** With `initial`, a file that does not exist yet reads as that. */
export async function readStored<Data>(
  format: StoredFormat<Data>,
  path: string,
  initial?: Data,
): Promise<Data> {
  try {
    return decodeStored(format, await readFile(path), basename(path));
  } catch (error) {
    if (initial !== undefined && (error as NodeJS.ErrnoException).code === 'ENOENT') return initial;
    throw error instanceof UserError ? error : new UserError(`${basename(path)}: ${messageOf(error)}`);
  }
}

/** Replaces the file in one step, so that a crash or a full disk leaves the former one whole. */
export async function writeStored<Data>(format: StoredFormat<Data>, path: string, data: Data): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await replaceFile(path, encodeStored(format, data), { mode: 0o600 });
}

/** Changes the file as it is now, so that nothing is lost that another Oddflow on this data folder wrote. */
export function updateStored<Data>(
  format: StoredFormat<Data>,
  path: string,
  initial: Data,
  change: (data: Data) => Data,
): Promise<Data> {
  return whileLocked(path, async () => {
    const data = change(await readStored(format, path, initial));
    await writeStored(format, path, data);
    return data;
  });
}
