import type { Place } from '../../../traffic/events/event-tables';
import { Reassembler } from '../../streams/reassembler';
import type { Connection, FileKeeper } from './decoder';
import { Digester, type Digest } from './digest';

export interface FileOrigin {
  protocol: string;
  name: string;
  fromClient: boolean;
}

/** Reports a file without keeping it. */
export class PassingFile {
  private hasHoles = false;
  private readonly digester: Digester;
  private readonly keeper?: FileKeeper;
  private pieces?: Reassembler;

  constructor(
    private readonly connection: Connection,
    readonly origin: FileOrigin,
    private readonly place: Place = connection.here(),
  ) {
    this.keeper = connection.keeper();
    this.digester = new Digester(this.keeper?.skipsDigest);
  }

  /** Bytes seen so far. */
  get size(): number {
    return this.digester.size;
  }

  get heldBytes(): number {
    return this.digester.heldBytes + (this.pieces?.waitingBytes ?? 0);
  }

  /** Someone wants the bytes themselves. */
  get isKept(): boolean {
    return this.keeper !== undefined;
  }

  add(bytes: Buffer): void {
    this.digester.add(bytes, this.hasHoles);
    this.keeper?.add(bytes);
  }

  /** Of all that was added. */
  digest(): Digest {
    return this.digester.finish();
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
    return this.report(this.digest(), end);
  }

  /** In place of `add` and `finish`, for content whose digest is known. */
  report({ size, sha256, type, mime }: Digest, end: boolean | number): string {
    if (size === 0) return '';
    const { protocol, name, fromClient } = this.origin;
    this.keeper?.finish(sha256);
    this.connection.emit('file', this.place, {
      protocol,
      name,
      type,
      mime,
      size,
      sha256,
      complete: !this.hasHoles && (typeof end === 'number' ? size >= end : end),
      upload: this.connection.isOriginator(fromClient),
    });
    return type;
  }
}
