import { ByteQueue } from '../../streams/byte-queue';
import { MAX_UNREAD_BYTES, type StreamDecoder } from './decoder';
import { Session, type Opener } from './session';

/** Short segments are joined up to this length, in search of the start of a message. */
const TELLING_BYTES = 128;
/** A decoder that has lost its place looks at this many segments for the next message. */
const MAX_SEARCHED_SEGMENTS = 50_000;
const MAX_HAND_OVERS = 8;

class Direction {
  readonly unread = new ByteQueue();
  /** The packet of the first unread byte. */
  packet = 0;
  /** The decoder knows where in the protocol the next byte stands. */
  isInStep = false;
  /** Bytes were dropped that no decoder was told of. */
  hasDropped = false;
}

/** Gives the two ordered streams of a connection to the decoder that recognises them. */
export class StreamSession extends Session<StreamDecoder> {
  private readonly directions = [new Direction(), new Direction()];
  private searched = 0;
  private handOvers = 0;

  get heldBytes(): number {
    const [one, other] = this.directions;
    return one.unread.length + other.unread.length + (this.decoder?.heldBytes ?? 0);
  }

  /** For a connection that another has announced. */
  openWith(open: Opener): void {
    this.decoder = open(this);
    for (const direction of this.directions) direction.isInStep = true;
  }

  data(side: number, bytes: Buffer, packet: number): void {
    if (this.isDone) return;
    const direction = this.directions[side];
    const { unread } = direction;
    if (!direction.isInStep && !this.findStart(side, bytes, packet)) return;
    const isQueued = unread.length > 0;
    if (isQueued) unread.push(bytes);
    else direction.packet = packet;
    const all = isQueued ? unread.bytes : bytes;
    const used = this.feed(side, all, packet);
    if (isQueued) unread.drop(used);
    else if (used < all.length && !this.isDone) unread.push(all.subarray(used));

    if (this.isHandedOver) this.chooseAfresh(side, packet);
    else if (unread.length > MAX_UNREAD_BYTES) {
      this.countCut('messages too long to decode');
      this.gap(side, 0);
    }
  }

  gap(side: number, missing: number): void {
    if (this.isDone) return;
    const direction = this.directions[side];
    if (direction.isInStep) {
      this.packet = direction.packet;
      direction.isInStep =
        this.decoder?.gap?.(direction.unread.bytes, missing, side === this.clientSide) ?? false;
    }
    this.losses[side]++;
    if (!this.decoder && !direction.hasDropped && direction.unread.length === 0) {
      // The start is lost, so the next message may be far off.
      this.bePatient();
    }
    direction.unread.drop();
    direction.hasDropped = true;
    if (this.isHandedOver) this.chooseAfresh(side, direction.packet);
  }

  /** That side's stream has ended in good order. */
  close(side: number): void {
    this.closedSides |= 1 << side;
  }

  override end(): void {
    for (const side of [this.clientSide, 1 - this.clientSide])
      if (this.directions[side].unread.length > 0) this.gap(side, Infinity);
    super.end();
  }

  private feed(side: number, bytes: Buffer, packet: number): number {
    const direction = this.directions[side];
    let used = 0;
    while (this.decoder && used < bytes.length && !this.isDone && !this.isHandedOver) {
      this.packet = direction.packet;
      const step = this.decoder.read(used === 0 ? bytes : bytes.subarray(used), side === this.clientSide);
      if (!(step > 0)) break;
      used += step;
      direction.packet = packet;
    }
    return Math.min(used, bytes.length);
  }

  /** Whether a message starts with this segment, or with the short ones that wait before it. */
  private findStart(side: number, bytes: Buffer, packet: number): boolean {
    const direction = this.directions[side];
    const { unread } = direction;
    const hadDecoder = this.decoder !== undefined;
    if (unread.length > 0 && this.isStart(Buffer.concat([unread.bytes, bytes]), side))
      direction.isInStep = true;
    else if (this.isStart(bytes, side)) {
      unread.drop();
      direction.isInStep = true;
    } else if (unread.length + bytes.length < TELLING_BYTES) {
      if (unread.length === 0) direction.packet = packet;
      unread.push(bytes);
    } else {
      unread.drop();
      direction.hasDropped = true;
    }

    if (direction.isInStep) {
      this.searched = 0;
      if (!hadDecoder) this.joinOther(1 - side);
    } else if (hadDecoder) {
      if (++this.searched > MAX_SEARCHED_SEGMENTS) this.stop();
    } else if (unread.length === 0 || bytes.length > 4) this.countFailedTry();
    return direction.isInStep && !this.isDone;
  }

  private isStart(bytes: Buffer, side: number): boolean {
    if (!this.decoder) return this.choose(bytes, side);
    return this.protocol?.resumesAnywhere ?? this.protocol?.recognise(bytes, this) !== undefined;
  }

  /** The other side is taken to be at its start, unless it has lost bytes or spoken otherwise, as MySQL does before TLS. */
  private joinOther(side: number): void {
    const direction = this.directions[side];
    const { unread } = direction;
    if (direction.hasDropped || (unread.length > 0 && !this.protocol?.resumesAnywhere)) return;
    direction.isInStep = true;
    if (unread.length > 0) unread.drop(this.feed(side, unread.bytes, direction.packet));
  }

  private chooseAfresh(side: number, packet: number): void {
    this.endDecoder();
    const rests = [1 - side, side].map((each) => {
      const direction = this.directions[each];
      const rest = { each, bytes: direction.unread.bytes, from: each === side ? packet : direction.packet };
      direction.unread.drop();
      direction.isInStep = direction.hasDropped = false;
      return rest;
    });
    if (++this.handOvers > MAX_HAND_OVERS) return this.stop();
    for (const { each, bytes, from } of rests) if (bytes.length > 0) this.data(each, bytes, from);
  }
}
