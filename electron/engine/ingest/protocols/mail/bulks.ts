import { CR, LF } from '../kit/bytes';
import type { Bulk } from '../kit/line-decoder';
import type { MailMessage } from './message';

const DOT = 0x2e;

/** A message that ends at a line with only a dot, and doubles any other dot that begins a line (RFC 5321, 4.5.2). */
export class DottedBulk implements Bulk {
  isDone = false;
  private isAtLineStart = true;

  constructor(private readonly message: MailMessage) {}

  get heldBytes(): number {
    return this.message.heldBytes;
  }

  read(bytes: Buffer): number {
    if (this.isAtLineStart && bytes[0] === DOT) {
      const feed = bytes[1] === CR ? 2 : 1;
      if (feed >= bytes.length) return 0;
      this.isDone = bytes[feed] === LF;
      this.isAtLineStart = false;
      return this.isDone ? feed + 1 : 1;
    }
    const end = bytes.indexOf('\n.') + 1 || bytes.length;
    this.message.add(bytes.subarray(0, end));
    this.isAtLineStart = bytes[end - 1] === LF;
    return end;
  }

  gap(_: Buffer, missing: number): void {
    this.message.gap(missing);
    this.isAtLineStart = true;
  }

  end(): void {
    this.message.finish(this.isDone);
  }
}

/** So many bytes, of a message or else of no interest. */
export class CountedBulk implements Bulk {
  constructor(
    private left: number,
    private readonly message?: MailMessage,
    private readonly endsMessage = true,
  ) {}

  get isDone(): boolean {
    return this.left <= 0;
  }

  get heldBytes(): number {
    return this.message?.heldBytes ?? 0;
  }

  read(bytes: Buffer): number {
    const used = Math.min(this.left, bytes.length);
    this.message?.add(bytes.subarray(0, used));
    this.left -= used;
    return used;
  }

  gap(_: Buffer, missing: number): void {
    this.message?.gap(Math.min(this.left, missing));
    this.left -= missing;
  }

  end(): void {
    if (this.endsMessage) this.message?.finish(this.isDone);
  }
}
