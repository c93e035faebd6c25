import type { DatagramDecoder } from './decoder';
import { Session } from './session';

export class DatagramSession extends Session<DatagramDecoder> {
  datagram(side: number, bytes: Buffer, missing: number, packet: number): void {
    if (this.isDone) return;
    this.packet = packet;
    if (!this.decoder && !this.choose(bytes, side)) return this.countFailedTry();
    this.decoder?.read(bytes, side === this.clientSide, missing);
    if (this.isHandedOver) this.endDecoder();
  }
}
