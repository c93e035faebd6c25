import { createHash } from 'node:crypto';
import type { Place } from '../../../traffic/events/event-tables';
import { ByteQueue } from '../../streams/byte-queue';
import { Reassembler } from '../../streams/reassembler';
import type { Connection, FileKeeper } from './decoder';
import { headBytesFor, typeOfContent } from './file-types';
import { Memo } from './memo';

export interface FileOrigin {
  protocol: string;
  name: string;
  fromClient: boolean;
}

const types = new Memo<{ type: string; mime: string }>();

/** Hashes and types a file as it passes, and keeps only its head. */
export class PassingFile {
  /** Bytes seen so far. */
  size = 0;
  private headBytes = 0;
  private hasHoles = false;
  private readonly hash = createHash('sha256');
  private readonly head = new ByteQueue();
  private readonly keeper?: FileKeeper;
  private pieces?: Reassembler;

  constructor(
    private readonly connection: Connection,
    readonly origin: FileOrigin,
    private readonly place: Place = connection.here(),
  ) {
    this.keeper = connection.keeper();
  }

  get heldBytes(): number {
    return this.head.length + (this.pieces?.waitingBytes ?? 0);
  }

  add(bytes: Buffer): void {
    if (this.size === 0) this.headBytes = headBytesFor(bytes[0]);
    if (this.size < this.headBytes && !this.hasHoles)
      this.head.push(bytes.subarray(0, this.headBytes - this.size));
    this.size += bytes.length;
    this.hash.update(bytes);
    this.keeper?.add(bytes);
  }

  /** In place of `add`, for pieces that may come in any order, or twice. */
  addAt(offset: number, bytes: Buffer): void {
    this.pieces ??= new Reassembler({ data: (next) => this.add(next), gap: () => this.gap() });
    this.pieces.place(offset, bytes);
  }

  /** Some bytes are missing here. */
  gap(): void {
    this.hasHoles = true;
  }

  /**
   * Reports the file unless it is empty, and gives its type. `end` is whether its end was reached, or the size that
   * it should have.
   */
  finish(end: boolean | number): string {
    this.pieces?.giveUpBefore(Infinity);
    if (this.size === 0) return '';
    const { protocol, name, fromClient } = this.origin;
    const sha256 = this.hash.digest('hex');
    const { type, mime } = types.get(`${this.head.length} ${sha256}`, () => typeOfContent(this.head.bytes));
    this.keeper?.finish(sha256);
    this.connection.emit('file', this.place, {
      protocol,
      name,
      type,
      mime,
      size: this.size,
      sha256,
      complete: !this.hasHoles && (typeof end === 'number' ? this.size >= end : end),
      upload: this.connection.isOriginator(fromClient),
    });
    return type;
  }
}
