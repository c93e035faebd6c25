import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@shared/base/errors';
import { formatCount } from '@shared/base/units';
import { NeedsAnswer } from '../../base/needs-answer';
import { fileFault, readHead } from './files';
import { MAX_FILES } from './limits';
import { archiveFor, Locked, Unsupported, type Archive, type Member } from './packing/archive';
import { codecFor } from './packing/codecs';
import { USUAL_PASSWORD } from './passwords';
import { checkExpansion, decompressFile, isOwnFault, KEPT, PrivateCopy } from './private-copy';
import type { InputFile } from './source';

/** A gzipped log in a gzipped tar in a zip is four deep. */
const MAX_NESTING = 6;

export interface UnpackOptions {
  scratchFolder: string;
  passwords?: string[];
  /** How many of the file's own bytes have been read. */
  onBytes?: (bytes: number) => void;
}

export interface Unpacked {
  files: InputFile[];
  warnings: string[];
  /** Why members could not be had. */
  faults: UserError[];
}

export function newPrivateFolder(scratchFolder: string): string {
  mkdirSync(scratchFolder, { recursive: true, mode: 0o700 });
  return mkdtempSync(join(scratchFolder, 'unpacked-'));
}

/** Also the resource forks that macOS adds to a zip. */
const isHidden = (part: string): boolean => part.startsWith('.') || part === '__MACOSX';

/** Unpacks one of the user's files. Copies are numbered, so no member's name decides where anything is written. */
class Unpacker {
  readonly result: Unpacked = { files: [], warnings: [], faults: [] };
  folder = '';
  private copies = 0;
  private members = 0;
  private bytesOnDisk = 0;
  private readonly names = new Set<string>();

  constructor(
    private readonly outer: InputFile,
    private readonly options: UnpackOptions,
  ) {}

  async open(file: InputFile, depth: number): Promise<void> {
    const { head, size } = readHead(file.plainPath, file.name);
    const codec = codecFor(head);
    const archive = codec ? undefined : await archiveFor(head);
    if (!codec && !archive) return void this.result.files.push(file);
    if (depth === MAX_NESTING)
      throw new UserError(`${this.outer.name}: it is packed over ${MAX_NESTING} deep; unpack it yourself`);

    const inner = archive ? await this.extract(file, archive) : [];
    if (codec) {
      const { decompress } = await codec.load();
      const copy = this.newCopy();
      const fault = await decompressFile(file.plainPath, decompress, (plain, packedBytes) => {
        checkExpansion(this.outer.name, copy.bytes, packedBytes);
        this.write(copy, plain);
        if (depth === 0) this.options.onBytes?.(packedBytes);
      }).finally(() => copy.close());
      if (fault) this.noteFault(file, codec.name, fault, copy.bytes > 0);
      if (!fault || copy.bytes > 0) inner.push({ ...file, plainPath: copy.path });
    }
    if (depth > 0) {
      rmSync(file.plainPath);
      this.bytesOnDisk -= size;
    }
    for (const each of inner) await this.open(each, depth + 1);
  }

  private async extract(file: InputFile, archive: Archive): Promise<InputFile[]> {
    const passwords = [...(this.options.passwords ?? []), USUAL_PASSWORD];
    const found: InputFile[] = [];
    try {
      for await (const member of archive.members(file.plainPath, passwords)) {
        if (++this.members > MAX_FILES)
          throw new UserError(`${this.outer.name}: it holds over ${formatCount(MAX_FILES)} files`);
        const parts = member.path.split(/[\\/]/).filter((part) => !/^\.{0,2}$/.test(part));
        if (!member.isFile || parts.some(isHidden)) continue;
        const extracted = await this.extractMember(file, archive, member, parts.join('/'));
        if (extracted) found.push(extracted);
      }
    } catch (error) {
      if (isOwnFault(error)) throw error;
      if (error instanceof Unsupported) {
        this.result.faults.push(new UserError(`${file.name}: ${error.message}`));
        return [];
      }
      this.noteFault(file, archive.name, 'cut short or damaged', found.length > 0);
    }
    return found;
  }

  private async extractMember(
    file: InputFile,
    archive: Archive,
    member: Member,
    path: string,
  ): Promise<InputFile | undefined> {
    let name = `${file.name}/${path}`;
    if (this.names.has(name)) name += ` (${this.members})`;
    this.names.add(name);
    const copy = this.newCopy();
    const extracted = (): InputFile => ({
      ...file,
      name,
      plainPath: copy.path,
      bytes: copy.bytes,
      inFolder: true,
    });
    try {
      await member.read(
        (plain) => this.write(copy, plain),
        () => ((this.bytesOnDisk -= copy.bytes), copy.empty()),
      );
      return extracted();
    } catch (error) {
      if (isOwnFault(error)) throw error;
      if (error instanceof Locked) this.noteLocked(file);
      else if (error instanceof Unsupported)
        this.result.faults.push(new UserError(`${name}: ${error.message}`));
      else this.noteFault(extracted(), archive.name, 'cut short or damaged', copy.bytes > 0);
      return copy.bytes > 0 ? extracted() : undefined;
    } finally {
      copy.close();
    }
  }

  private noteLocked({ name }: InputFile): void {
    const tried = !!this.options.passwords?.length;
    const message = `${name}: ${tried ? 'the password does not fit' : 'it needs a password'}; give it with --password`;
    if (this.result.faults.at(-1)?.message !== message)
      this.result.faults.push(new NeedsAnswer(message, { kind: 'password', name, tried }));
  }

  private noteFault({ name }: InputFile, format: string, fault: string, keptAny: boolean): void {
    const line = `${name}: the ${format} data is ${fault}`;
    if (keptAny) this.result.warnings.push(line + KEPT);
    else this.result.faults.push(new UserError(line));
  }

  private newCopy(): PrivateCopy {
    this.folder ||= newPrivateFolder(this.options.scratchFolder);
    return new PrivateCopy(join(this.folder, `plain-${++this.copies}`));
  }

  private write(copy: PrivateCopy, plain: Uint8Array): void {
    checkExpansion(this.outer.name, (this.bytesOnDisk += plain.length), this.outer.bytes);
    copy.write(plain);
  }
}

/** The plain files within a compressed file or an archive, or else the file itself. Past a limit, nothing is kept. */
export async function unpack(file: InputFile, options: UnpackOptions): Promise<Unpacked> {
  const unpacker = new Unpacker(file, options);
  try {
    await unpacker.open(file, 0);
    return unpacker.result;
  } catch (error) {
    if (unpacker.folder) rmSync(unpacker.folder, { recursive: true, force: true });
    throw fileFault(file.name, error);
  }
}
