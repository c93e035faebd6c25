import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { UserError } from '@shared/base/errors';
import { sumOf } from '@shared/base/statistics';
import { SOURCES } from '../registry';
import { listFiles, readHead } from './files';
import type { InputFile } from './source';

interface PreparedFiles {
  /** The files of each source, in the order of SOURCES. */
  bySource: InputFile[][];
  warnings: string[];
}

const UNPACK = 'unpack it first (only gzip is read directly)';
const CONVERT = 'convert it with "editcap -F pcapng"';
/** Files that people bring by mistake, by their first bytes in hex. */
const NEAR_MISSES: [magic: string, cause: string][] = [
  ['504b0304', `a zip archive or a workbook; unpack it, or save it as CSV`],
  ['28b52ffd', `compressed with Zstandard; ${UNPACK}`],
  ['fd377a585a', `compressed with xz; ${UNPACK}`],
  ['425a68', `compressed with bzip2; ${UNPACK}`],
  ['04224d18', `compressed with LZ4; ${UNPACK}`],
  ['377abcaf', `a 7-Zip archive; ${UNPACK}`],
  ['1f8b', `gzipped twice; unpack it once`],
  ['736e6f6f70000000', `a snoop capture; ${CONVERT}`],
  ['474d4255', `a Network Monitor capture; ${CONVERT}`],
  ['0ca50', 'a binary nfdump file; export it with "nfdump -o csv"'],
];
const TAR_MAGIC_AT = 257;
const MAX_SKIP_WARNINGS = 20;

async function sourceOf(name: string, head: Buffer): Promise<number> {
  if (head.length === 0) throw new UserError(`${name}: the file is empty`);
  const start = head.toString('hex', 0, 8);
  let cause = NEAR_MISSES.find(([magic]) => start.startsWith(magic))?.[1];
  if (head.toString('latin1', TAR_MAGIC_AT, TAR_MAGIC_AT + 6) === 'ustar\0')
    cause ??= 'a tar archive; unpack it and open the folder';
  for (let source = 0; source < SOURCES.length && (source === 0 || !cause); source++) {
    if ((await SOURCES[source]()).recognises(head)) return source;
  }
  throw new UserError(
    `${name}: ${cause ?? 'not a packet capture (pcap, pcapng) or a table of traffic (UTF-8 text; JSON with one record a line)'}`,
  );
}

/** Lists the files, unpacks those that are gzipped, and finds the source of each. Reports the share unpacked. */
export async function prepareFiles(
  { paths, scratchFolder }: { paths: string[]; scratchFolder: string },
  report: (done: number) => void,
): Promise<PreparedFiles> {
  const files = listFiles(paths);
  const total = sumOf(files, (file) => file.bytes);
  const prepared: PreparedFiles = { bySource: SOURCES.map(() => []), warnings: [] };
  const skipped: string[] = [];
  let [bytesBefore, percent] = [0, 0];
  const onBytes = (bytes: number): void => {
    const reached = Math.floor((100 * (bytesBefore + bytes)) / total);
    if (reached > percent) report((percent = reached) / 100);
  };

  for (const file of files) {
    let { head } = readHead(file.path, file.name);
    if (head[0] === 0x1f && head[1] === 0x8b) {
      const { gunzip } = await import('./gunzip');
      const { plainPath, warning } = await gunzip(file, scratchFolder, onBytes);
      if (warning) prepared.warnings.push(warning);
      file.plainPath = plainPath;
      ({ head } = readHead(plainPath, file.name));
    }
    bytesBefore += file.bytes;
    try {
      prepared.bySource[await sourceOf(file.name, head)].push(file);
    } catch (error) {
      if (file.plainPath !== file.path) rmSync(file.plainPath);
      if (!file.inFolder || !(error instanceof UserError)) throw error;
      skipped.push(`${error.message}; skipped`);
    }
  }

  const folder = basename(paths[0]);
  if (skipped.length === files.length)
    throw new UserError(`${folder}: the folder holds no capture or table of traffic`);
  prepared.warnings.push(...skipped.slice(0, MAX_SKIP_WARNINGS));
  const more = skipped.length - MAX_SKIP_WARNINGS;
  if (more > 0) prepared.warnings.push(`${folder}: ${more} more files hold no traffic; skipped`);
  return prepared;
}
