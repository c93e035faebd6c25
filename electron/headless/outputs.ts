import { createWriteStream, existsSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { Writable } from 'node:stream';
import { DamagedFile } from '@engine/base/stored/column-file';
import { pour, replaceFile, type Content } from '@engine/base/stored/replace-file';
import { isSameFile } from '@engine/ingest/files/evidence';
import { listFiles, readHead } from '@engine/ingest/files/files';
import { messageOf, UserError } from '@shared/base/errors';
import { OUTPUT_KINDS, type OutputKind, type OutputName } from './output-kinds';

const STANDARD_OUTPUT = '-';

/** The value of an option that may be missing or repeated. */
type Paths = string | (string | undefined)[] | undefined;
const listed = (...paths: Paths[]): string[] => paths.flat().filter((path) => path !== undefined);

/** A pipe or a device has no content to lose, and cannot be replaced. */
function isStream(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return /^\/dev\/(stdout|stderr|fd\/)/.test(path) || (!!stats && !stats.isFile() && !stats.isDirectory());
}

function checkReplaceable(path: string, { name, start }: OutputKind): void {
  if (!existsSync(dirname(path))) throw new UserError(`${path}: its folder does not exist.`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw new UserError(`${path}: this is a folder. Name a file to write.`);
  if (!stats?.size || start.test(new TextDecoder().decode(readHead(path, basename(path)).head))) return;
  throw new UserError(
    `${path}: this exists and is no earlier ${name} of Oddflow's, so it was left as it is. Name another file.`,
  );
}

/** A reader such as `head` may leave before the output ends. The rest is dropped, and the other outputs are still written. */
const standardOutput = (): Writable =>
  new Writable({ write: (chunk: Buffer, _, done) => void process.stdout.write(chunk, () => done()) });

function writeTo(path: string, kind: OutputKind, content: Content): Promise<void> {
  if (path === STANDARD_OUTPUT) return pour(content, standardOutput());
  if (isStream(path)) return pour(content, createWriteStream(path, { flags: 'a' }));
  // The analysis took a while, and another file may have come to lie there.
  checkReplaceable(path, kind);
  return replaceFile(path, content, { mode: kind.mode });
}

/** The files that a command was asked to write. Each replaces only an earlier output of its kind, and in one step. */
export class Outputs<Name extends OutputName> {
  private readonly wanted: { name: Name; path: string }[];

  /** Refuses, before any long work, an output that cannot be written or that would cost the user a file. */
  constructor(paths: Record<Name, Paths>, inputs: Paths[]) {
    this.wanted = (Object.keys(paths) as Name[]).flatMap((name) =>
      listed(paths[name]).map((path) => ({ name, path })),
    );
    this.spare(listed(...inputs));
    const taken = new Map<string, Name>();
    for (const { name, path } of this.files) {
      if ((taken.get(resolve(path)) ?? name) !== name)
        throw new UserError(`${path}: two outputs would be written to this file.`);
      taken.set(resolve(path), name);
      checkReplaceable(path, OUTPUT_KINDS[name]);
    }
  }

  /** If so, nothing else may be printed there. */
  get takeStandardOutput(): boolean {
    return this.wanted.some(({ path }) => path === STANDARD_OUTPUT);
  }

  wants(...names: Name[]): boolean {
    return this.wanted.some(({ name }) => names.includes(name));
  }

  /** Refuses if an output is among these inputs. Call it for those that only show later, as a case's files do. */
  spare(inputs: string[]): void {
    for (const { name, path } of this.files.filter(({ path }) => existsSync(path))) {
      const { isTraffic }: OutputKind = OUTPUT_KINDS[name];
      const read = isTraffic && inputs.length > 0 ? listFiles(inputs).map((file) => file.path) : inputs;
      if (read.some((input) => isSameFile(path, input)))
        throw new UserError(`${path}: this is also an input, and Oddflow never overwrites those.`);
    }
  }

  /** Does nothing if that output was not asked for. */
  async write(name: Name, content: Content): Promise<void> {
    for (const { path } of this.wanted.filter((output) => output.name === name)) {
      await writeTo(path, OUTPUT_KINDS[name], content).catch((error: unknown) => {
        throw error instanceof UserError || error instanceof DamagedFile
          ? error
          : new UserError(`${path}: ${messageOf(error)}`);
      });
    }
  }

  writeJson(name: Name, make: () => object): Promise<void> {
    return this.write(name, (out) => out.write(`${JSON.stringify(make(), null, 2)}\n`));
  }

  private get files(): { name: Name; path: string }[] {
    return this.wanted.filter(({ path }) => path !== STANDARD_OUTPUT && !isStream(path));
  }
}
