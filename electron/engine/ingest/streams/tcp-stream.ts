import { FIN, RST, SYN } from '@shared/network/protocols';
import { NO_BYTES } from './byte-queue';
import { Reassembler } from './reassembler';

/** A TCP segment, whose captured payload is `bytes` from `at` to `end`. */
export interface Segment {
  bytes: Buffer;
  at: number;
  end: number;
  payloadBytes: number;
  payloadSequence: number;
  tcpFlags: number;
  mayBeKeepAlive: boolean;
}

/** What one side of a TCP connection sends. Without a SYN, the stream starts at the first data seen. */
export class TcpStream extends Reassembler {
  private first?: number;
  private finOffset = Infinity;

  /** Its FIN was seen, and all before that has been passed on. */
  get isClosed(): boolean {
    return this.position >= this.finOffset;
  }

  add(segment: Segment, tag = 0): void {
    const { at, end, payloadBytes, payloadSequence, tcpFlags } = segment;
    // What a reset carries is an explanation, and no part of the stream (RFC 9293, 3.5.3).
    if (tcpFlags & RST) return;
    if (this.first === undefined) {
      if (!(tcpFlags & SYN) && (payloadBytes === 0 || segment.mayBeKeepAlive)) return;
      this.first = payloadSequence;
    }
    const offset = this.offsetOf(payloadSequence, this.first);
    if (tcpFlags & FIN) this.finOffset = offset + payloadBytes;
    if (payloadBytes === 0) return;
    this.place(offset, at < end ? segment.bytes.subarray(at, end) : NO_BYTES, payloadBytes - (end - at), tag);
  }

  /** The peer has all before this sequence number, so what the capture lacks of it will not be sent again. */
  acknowledge(sequence: number): void {
    if (this.isWaiting && this.first !== undefined) this.giveUpBefore(this.offsetOf(sequence, this.first));
  }

  /** No more segments will come. */
  finish(): void {
    this.giveUpBefore(Infinity);
    if (this.finOffset < Infinity) this.place(this.position, NO_BYTES, this.finOffset - this.position);
  }

  /** Sequence numbers wrap, so this takes the offset nearest to the present one. */
  private offsetOf(sequence: number, first: number): number {
    return this.position + ((sequence - first - this.position) | 0);
  }
}
