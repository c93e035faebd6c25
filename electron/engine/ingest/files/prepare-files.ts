import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { UserError } from '@shared/base/errors';
import { sumOf } from '@shared/base/statistics';
import { formatCount } from '@shared/base/units';
import { NeedsAnswer } from '../../base/needs-answer';
import { SOURCES } from '../registry';
import { fileFault, listFiles, readHead } from './files';
import { MAX_FILES } from './limits';
import type { InputFile, ReadOptions } from './source';
import { unpack } from './unpack';
import { planBeside } from './unpack-beside';

interface Preparation extends Pick<ReadOptions, 'scratchFolder' | 'asFolder'> {
  paths: string[];
  passwords?: string[];
  /** Compressed files of this size are left to be unpacked while they are read, where their source can do that. */
  besideFromBytes?: number;
}

interface PreparedFiles {
  /** The files of each source, in the order of SOURCES. */
  bySource: InputFile[][];
  warnings: string[];
}

const CONVERT = 'convert it with "editcap -F pcapng"';
/** Files that people bring by mistake, by their first bytes in hex. */
const NEAR_MISSES: [magic: string, cause: string][] = [
  ['377abcaf', 'a 7-Zip archive; unpack it first'],
  ['526172211a07', 'a RAR archive; unpack it first'],
  ['736e6f6f70000000', `a snoop capture; ${CONVERT}`],
  ['474d4255', `a Network Monitor capture; ${CONVERT}`],
  ['0ca50', 'a binary nfdump file; export it with "nfdump -o csv"'],
];
const MAX_SKIP_WARNINGS = 20;

async function sourceOf({ name, plainPath }: InputFile): Promise<number> {
  const { head } = readHead(plainPath, name);
  if (head.length === 0) throw new UserError(`${name}: the file is empty`);
  const start = head.toString('hex', 0, 8);
  const cause = NEAR_MISSES.find(([magic]) => start.startsWith(magic))?.[1];
  for (let source = 0; source < SOURCES.length && !cause; source++) {
    if ((await SOURCES[source]()).recognises(head)) return source;
  }
  throw new UserError(`${name}: ${cause ?? 'not a packet capture (pcap, pcapng) or a table of traffic'}`);
}

/** Why nothing can be read: a question that the user can answer, the one file's fault, or that none has traffic. */
function refusalOf(name: string, faults: UserError[]): UserError {
  return (
    faults.find((fault) => fault instanceof NeedsAnswer) ??
    (faults.length === 1 ? faults[0] : new UserError(`${name}: it holds no capture or table of traffic`))
  );
}

class Preparer {
  readonly prepared: PreparedFiles = { bySource: SOURCES.map(() => []), warnings: [] };
  readonly faults: UserError[] = [];
  usable = 0;

  constructor(private readonly job: Preparation) {}

  async add(file: InputFile, onBytes: (bytes: number) => void): Promise<void> {
    const { scratchFolder, passwords, besideFromBytes = Infinity } = this.job;
    if (file.bytes >= besideFromBytes) {
      const { recognises } = await SOURCES[0]();
      const growing = await planBeside(file, scratchFolder, recognises);
      if (growing) return this.keep(growing, 0);
    }
    const { files, warnings, faults } = await unpack(file, { scratchFolder, passwords, onBytes });
    const before = this.usable;
    for (const plain of files) {
      try {
        this.keep(plain, await sourceOf(plain));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        if (plain.plainPath !== plain.path) rmSync(plain.plainPath);
        faults.push(error);
      }
    }
    if (this.usable === before) throw refusalOf(file.name, faults);
    for (const warning of warnings) this.prepared.warnings.push(warning);
    for (const fault of faults) this.faults.push(fault);
  }

  private keep(file: InputFile, source: number): void {
    this.prepared.bySource[source].push(file);
    this.usable++;
  }
}

/** Lists the files, unpacks those that are packed, and finds the source of each. Reports the share unpacked. */
export async function prepareFiles(job: Preparation, report: (done: number) => void): Promise<PreparedFiles> {
  const files = listFiles(job.paths);
  const whole =
    files.length > 1 && job.paths.length > 1 ? `${files[0].name} and the others` : basename(job.paths[0]);
  const total = sumOf(files, (file) => file.bytes);
  const preparer = new Preparer(job);
  const { prepared, faults } = preparer;
  let [bytesBefore, percent] = [0, 0];
  const onBytes = (bytes: number): void => {
    const reached = Math.floor((100 * (bytesBefore + bytes)) / total);
    if (reached > percent) report((percent = reached) / 100);
  };

  for (const file of files) {
    file.inFolder ||= job.asFolder && files.length > 1;
    try {
      await preparer.add(file, onBytes);
    } catch (error) {
      const fault = fileFault(file.name, error);
      if (!file.inFolder || !(fault instanceof UserError)) throw fault;
      faults.push(fault);
    }
    if (preparer.usable > MAX_FILES)
      throw new UserError(`${file.name}: a case holds at most ${formatCount(MAX_FILES)} files`);
    bytesBefore += file.bytes;
  }

  if (preparer.usable === 0) throw refusalOf(whole, faults);
  prepared.warnings.push(...faults.slice(0, MAX_SKIP_WARNINGS).map(({ message }) => `${message}; skipped`));
  const more = faults.length - MAX_SKIP_WARNINGS;
  if (more > 0) prepared.warnings.push(`${whole}: ${more} more files could not be used; skipped`);
  return prepared;
}
