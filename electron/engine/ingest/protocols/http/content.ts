import type { Place } from '../../../traffic/events/event-tables';
import { ByteQueue } from '../../streams/byte-queue';
import type { Connection } from '../kit/decoder';
import { PassingFile } from '../kit/passing-file';
import { MAX_PACKED_BYTES, unpack, UNPACKERS, type Unpacker } from './decompress';
import { declaredName, nameInUri } from './file-names';
import { mediaTypeOf, parameterOf, type Headers } from './headers';
import { FormFiles } from './multipart';

const MAX_BOUNDARY_LENGTH = 200;

function isWholeRange(contentRange: string): boolean {
  const range = /(\d{1,16})-(\d{1,16})\/(\d+|\*)/.exec(contentRange);
  return !range || (range[1] === '0' && Number(range[2]) + 1 === Number(range[3]));
}

/** What a body carries: undoes its compression, and reports it and the files in it. */
export class Content {
  /** After decompression where that was possible, else as sent, captured or not. */
  size = 0;
  private readonly place: Place;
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
    const coding = headers['content-encoding'] || headers['transfer-encoding'].split(',')[0];
    if (coding) this.unpacker = UNPACKERS.get(coding.toLowerCase());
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
    if (this.unpacker && this.packed.length > 0) {
      const { bytes, isBomb } = unpack(this.unpacker, this.packed.bytes);
      this.packed.drop();
      if (isBomb) this.connection.countCut('compressed bodies past the limit');
      else if (reachedEnd && !this.hasHoles) this.size = bytes.length;
      this.open();
      this.pass(bytes);
      this.hasHoles ||= isBomb;
    }
    this.form?.end();
    const isWhole = reachedEnd && !this.hasHoles && isWholeRange(this.headers['content-range']);
    return this.file?.finish(isWhole) ?? '';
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
