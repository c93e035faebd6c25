import type { StreamDecoder } from '../kit/decoder';

/** Takes the part of a message that follows its head. `offset` counts from the start of the message. */
export type Tail = (bytes: Buffer, offset: number) => void;

// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- most messages have none, and return nothing
export type MaybeTail = Tail | void;

export const NEED_MORE = 0;
export const NO_MESSAGE = -1;

/** A protocol whose messages begin with their length. */
export interface Framing {
  /** Of the message that starts here, or NEED_MORE, or NO_MESSAGE. */
  lengthOf(bytes: Buffer): number;
  /** How much of it `message` needs at once. By default, all. */
  headOf?(bytes: Buffer): number;
  /** `head` may be longer than was asked for, or cut short by a gap. */
  message(head: Buffer, fromClient: boolean): MaybeTail;
  readonly heldBytes?: number;
  end?(): void;
}

interface Passing {
  offset: number;
  left: number;
  tail?: MaybeTail;
}

/** Cuts both streams into messages, and keeps its place across gaps that lie within one. */
export class Framer implements StreamDecoder {
  private readonly sides: Passing[] = [0, 1].map(() => ({ offset: 0, left: 0 }));

  constructor(private readonly framing: Framing) {}

  get heldBytes(): number {
    return this.framing.heldBytes ?? 0;
  }

  read(bytes: Buffer, fromClient: boolean): number {
    const side = this.sides[Number(fromClient)];
    if (side.left > 0) {
      const used = Math.min(side.left, bytes.length);
      side.tail?.(bytes.subarray(0, used), side.offset);
      side.offset += used;
      side.left -= used;
      return used;
    }
    const length = this.framing.lengthOf(bytes);
    // The next segment may well start with a message again.
    if (length === NO_MESSAGE) return bytes.length;
    if (length === NEED_MORE || bytes.length < Math.min(length, this.framing.headOf?.(bytes) ?? length))
      return 0;
    return this.begin(bytes, length, fromClient);
  }

  gap(unread: Buffer, missing: number, fromClient: boolean): boolean {
    const side = this.sides[Number(fromClient)];
    const length = unread.length > 0 ? this.framing.lengthOf(unread) : NEED_MORE;
    if (length > 0) this.begin(unread, length, fromClient);
    const isWithin = side.left > 0 && missing <= side.left;
    side.offset += missing;
    side.left = isWithin ? side.left - missing : 0;
    return isWithin;
  }

  end(): void {
    this.framing.end?.();
  }

  private begin(bytes: Buffer, length: number, fromClient: boolean): number {
    const side = this.sides[Number(fromClient)];
    side.offset = Math.min(length, bytes.length);
    side.left = length - side.offset;
    side.tail = this.framing.message(bytes.subarray(0, side.offset), fromClient);
    return side.offset;
  }
}
