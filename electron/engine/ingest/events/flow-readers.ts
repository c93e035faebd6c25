import { ACK } from '@shared/network/protocols';
import type { Packet } from '../capture/layers/packet';
import { DatagramSession } from '../protocols/kit/datagram-session';
import type { Opener, Surroundings } from '../protocols/kit/session';
import { StreamSession } from '../protocols/kit/stream-session';
import { DATAGRAM_PROTOCOLS, STREAM_PROTOCOLS } from '../protocols/registry';
import type { StreamSink } from '../streams/reassembler';
import { TcpStream } from '../streams/tcp-stream';

/** Takes the packets of one flow to its session. */
export interface FlowReader {
  readonly session: { isDone: boolean };
  readonly heldBytes: number;
  add(packet: Packet, side: number, row: number): void;
  end(): void;
}

export class UdpReader implements FlowReader {
  readonly session: DatagramSession;
  readonly heldBytes = 0;

  constructor(around: Surroundings, flow: number) {
    this.session = new DatagramSession(around, flow, DATAGRAM_PROTOCOLS);
  }

  add({ bytes, at, end, payloadBytes }: Packet, side: number, row: number): void {
    if (at < end) this.session.datagram(side, bytes.subarray(at, end), payloadBytes - (end - at), row);
  }

  end(): void {
    this.session.end();
  }
}

class SideSink implements StreamSink {
  constructor(
    private readonly session: StreamSession,
    private readonly side: number,
  ) {}

  data(bytes: Buffer, row: number): void {
    this.session.data(this.side, bytes, row);
  }

  gap(missing: number): void {
    this.session.gap(this.side, missing);
  }
}

export class TcpReader implements FlowReader {
  readonly session: StreamSession;
  private readonly streams: TcpStream[];

  constructor(around: Surroundings, flow: number, isJoinedLate: boolean, announced?: Opener) {
    const session = (this.session = new StreamSession(around, flow, STREAM_PROTOCOLS));
    this.streams = [new TcpStream(new SideSink(session, 0)), new TcpStream(new SideSink(session, 1))];
    if (announced) session.openWith(announced);
    else if (isJoinedLate) session.bePatient();
  }

  get heldBytes(): number {
    return this.session.heldBytes + this.streams[0].waitingBytes + this.streams[1].waitingBytes;
  }

  add(packet: Packet, side: number, row: number): void {
    // Bare acknowledgements often overtake their data on a mirror port, so only an answer counts.
    if (packet.payloadBytes > 0 && packet.tcpFlags & ACK)
      this.streams[1 - side].acknowledge(packet.acknowledgement);
    this.streams[side].add(packet, row);
  }

  end(): void {
    for (let side = 0; side < 2; side++) {
      this.streams[side].finish();
      if (this.streams[side].isClosed) this.session.close(side);
    }
    this.session.end();
  }
}
