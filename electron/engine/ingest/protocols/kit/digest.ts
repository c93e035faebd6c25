import { createHash, hash, type Hash } from 'node:crypto';
import { ByteQueue } from '../../streams/byte-queue';
import { headBytesFor, typeOfContent } from './file-types';
import { Memo } from './memo';

/** What is told of a file's content. */
export interface Digest {
  size: number;
  sha256: string;
  type: string;
  mime: string;
}

const types = new Memo<Pick<Digest, 'type' | 'mime'>>();

/** Hashes and types bytes as they pass, and keeps only their head. */
export class Digester {
  size = 0;
  private readonly head = new ByteQueue();
  private headBytes = 0;
  /** Most bodies fit the head, and hashing them in one call spares an object that is slow to make and to collect. */
  private running?: Hash;

  constructor(private readonly onlyCounts = false) {}

  get heldBytes(): number {
    return this.head.length;
  }

  /** What follows a hole says nothing of the type. */
  add(bytes: Buffer, isAfterHole = false): this {
    const { head } = this;
    if (this.size === 0) this.headBytes = headBytesFor(bytes[0]);
    this.size += bytes.length;
    if (this.onlyCounts) return this;
    if (this.size > this.headBytes || isAfterHole) this.running ??= createHash('sha256').update(head.bytes);
    this.running?.update(bytes);
    const room = isAfterHole ? 0 : this.headBytes - head.length;
    if (room > 0) head.push(bytes.length > room ? bytes.subarray(0, room) : bytes);
    return this;
  }

  finish(): Digest {
    if (this.onlyCounts) return { size: this.size, sha256: '', type: '', mime: '' };
    const head = this.head.bytes;
    const sha256 = this.running?.digest('hex') ?? hash('sha256', head);
    const isUsualHead = head.length === Math.min(this.size, this.headBytes);
    const { type, mime } = isUsualHead ? types.get(sha256, () => typeOfContent(head)) : typeOfContent(head);
    return { size: this.size, sha256, type, mime };
  }
}
