import { hash } from 'node:crypto';
import type { Place } from '../../../traffic/events/event-tables';
import { ByteQueue } from '../../streams/byte-queue';
import type { Connection } from '../kit/decoder';
import type { Digest } from '../kit/digest';
import { Memo } from '../kit/memo';
import { PassingFile } from '../kit/passing-file';
import { MAX_PACKED_BYTES, unpack, UNPACKERS, type Unpacker } from './decompress';
import { declaredName, nameInUri } from './file-names';
import { mediaTypeOf, parameterOf, type Headers } from './headers';
import { FormFiles } from './multipart';

interface Unpacked {
  digest: Digest;
  isBomb: boolean;
}

const MAX_BOUNDARY_LENGTH = 200;

/** Many clients fetch the same few scripts and pages, and hashing one costs far less than unpacking it. */
const unpacked = new Memo<Unpacked>();

function isWholeRange(contentRange: string): boolean {
  if (contentRange === '') return true;
  const range = /(\d{1,16})-(\d{1,16})\/(\d+|\*)/.exec(contentRange);
  return !range || (range[1] === '0' && Number(range[2]) + 1 === Number(range[3]));
}

/** What a body carries: undoes its compression, and reports it and the files in it. */
export class Content {
  /** After decompression where that was possible, else as sent, captured or not. */
  size = 0;
  private readonly place: Place;
  private readonly coding: string;
  private readonly unpacker?: Unpacker;
  /** zlib cannot be fed in pieces without leaving this thread, so compressed bodies wait here for their end. */
  private readonly packed = new ByteQueue();
  private hasHoles = false;
  private file?: PassingFile;
  private form?: FormFiles;

  constructor(
    private readonly connection: Connection,
    private readonly headers: Headers,
    private readonly uri: string,
    private readonly fromClient: boolean,
  ) {
    this.place = connection.here();
    this.coding = (headers['content-encoding'] || headers['transfer-encoding'].split(',')[0]).toLowerCase();
    this.unpacker = UNPACKERS.get(this.coding);
  }

  get heldBytes(): number {
    return this.packed.length + (this.file?.heldBytes ?? 0);
  }

  add(bytes: Buffer): void {
    this.size += bytes.length;
    if (!this.unpacker) return this.pass(bytes);
    if (this.hasHoles) return;
    if (this.size <= MAX_PACKED_BYTES) return this.packed.push(bytes);
    this.hasHoles = true;
    this.connection.countCut('compressed bodies past the limit');
  }

  gap(missing: number): void {
    this.size += missing;
    this.hasHoles = true;
    this.file?.gap();
    this.form?.gap();
  }

  /** Gives the type of the content, if any was seen. */
  finish(reachedEnd: boolean): string {
    const isWhole = reachedEnd && !this.hasHoles;
    const isComplete = isWhole && isWholeRange(this.headers['content-range']);
    if (!this.unpacker || this.packed.length === 0) {
      this.form?.end();
      return this.file?.finish(isComplete) ?? '';
    }
    const file = this.open();
    const { digest, isBomb } = this.unpackInto(file, this.unpacker);
    if (isBomb) this.connection.countCut('compressed bodies past the limit');
    else if (isWhole) this.size = digest.size;
    return file.report(digest, isComplete && !isBomb);
  }

  private unpackInto(file: PassingFile, unpacker: Unpacker): Unpacked {
    const packed = this.packed.bytes;
    const isWanted = file.isKept || this.form || this.connection.httpWatcher;
    const afresh = (): Unpacked => {
      const { bytes, isBomb } = unpack(unpacker, packed);
      this.pass(bytes);
      this.form?.end();
      return { digest: file.digest(), isBomb };
    };
    return isWanted ? afresh() : unpacked.get(`${this.coding} ${hash('sha256', packed)}`, afresh);
  }

  private pass(bytes: Buffer): void {
    if (!this.file) {
      const file = this.open();
      if (this.hasHoles) file.gap();
    }
    this.connection.httpWatcher?.body(bytes, this.fromClient);
    this.file?.add(bytes);
    this.form?.add(bytes);
  }

  private open(): PassingFile {
    const { connection, headers, fromClient, place } = this;
    const named = (name: string): PassingFile =>
      new PassingFile(connection, { protocol: 'http', name, fromClient }, place);
    if (mediaTypeOf(headers['content-type']) === 'multipart/form-data') {
      const boundary = parameterOf(headers['content-type'], 'boundary');
      if (boundary && boundary.length <= MAX_BOUNDARY_LENGTH) this.form = new FormFiles(boundary, named);
    }
    return (this.file = named(declaredName(headers['content-disposition']) || nameInUri(this.uri)));
  }
}
