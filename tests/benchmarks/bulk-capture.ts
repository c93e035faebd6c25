import { closeSync, openSync, writeSync } from 'node:fs';
import { ACK, FIN, PSH, SYN, TCP, UDP } from '@shared/network/protocols';
import { seededRandom } from '@shared/base/random';

export interface Ends {
  proto: number;
  src: number;
  dst: number;
  sport: number;
  dport: number;
}

const NO_PAYLOAD = Buffer.alloc(0);
const random = seededRandom(99);
const NOISE = Buffer.from(Array.from({ length: 8192 }, () => Math.floor(256 * random())));

export const noise = (length: number, salt = 0) => NOISE.subarray(salt % 4096, (salt % 4096) + length);

/** Writes a raw-IP pcap of any size quickly. With `ipv6`, an address is the last word of a documentation prefix. */
export class BulkCapture {
  private readonly file: number;
  private readonly buffer = Buffer.alloc(1 << 22);
  private used = 24;
  private readonly sent = [0, 0];

  constructor(
    path: string,
    private readonly options: { snapLength: number; ipv6?: boolean },
  ) {
    this.file = openSync(path, 'w');
    [0xa1b2c3d4, 0x00040002, 0, 0, options.snapLength, 101].forEach((word, at) =>
      this.buffer.writeUInt32LE(word, 4 * at),
    );
  }

  packet(time: number, ends: Ends, side: 0 | 1, flags: number, payload: Buffer = NO_PAYLOAD) {
    const { buffer, options } = this;
    const ip = this.used + 16;
    const transport = ip + (options.ipv6 ? 40 : 20);
    const data = transport + (ends.proto === UDP ? 8 : 20);
    const length = data - ip + payload.length;
    const kept = Math.min(length, options.snapLength);
    buffer.fill(0, ip, data);
    buffer.writeUInt32LE(Math.floor(time), this.used);
    buffer.writeUInt32LE(Math.floor((time % 1) * 1e6), this.used + 4);
    buffer.writeUInt32LE(kept, this.used + 8);
    buffer.writeUInt32LE(length, this.used + 12);
    this.networkHeader(ip, length, ends.proto, side ? ends.dst : ends.src, side ? ends.src : ends.dst);
    buffer.writeUInt16BE(ends.sport, transport + 2 * side);
    buffer.writeUInt16BE(ends.dport, transport + 2 - 2 * side);
    if (ends.proto === TCP) {
      if (flags & SYN) this.sent[side] = ends.sport * 977;
      buffer.writeUInt32BE(this.sent[side] >>> 0, transport + 4);
      buffer.writeUInt32BE(flags & ACK ? this.sent[1 - side] >>> 0 : 0, transport + 8);
      buffer.writeUInt16BE(0x5000 | flags, transport + 12);
      this.sent[side] += payload.length + (flags & (SYN | FIN) ? 1 : 0);
    } else {
      buffer.writeUInt16BE(8 + payload.length, transport + 4);
    }
    if (payload.length > 0) payload.copy(buffer, data, 0, ip + kept - data);
    this.used = ip + kept;
    if (this.used > buffer.length - 4096) this.flush();
  }

  /** A whole connection: one request, and `replies` full segments back. */
  connection(start: number, step: number, ends: Ends, request: Buffer, replies: number) {
    let time = start;
    const send = (side: 0 | 1, flags: number, payload?: Buffer) =>
      this.packet((time += step), ends, side, flags, payload);
    send(0, SYN);
    send(1, SYN | ACK);
    send(0, ACK);
    send(0, PSH | ACK, request);
    for (let reply = replies; reply > 0; reply--)
      send(1, ACK, noise(reply > 1 ? 1400 : 100 + (ends.sport % 1300), reply));
    send(0, FIN | ACK);
    send(1, FIN | ACK);
  }

  close() {
    this.flush();
    closeSync(this.file);
  }

  private networkHeader(at: number, length: number, proto: number, from: number, to: number) {
    const { buffer } = this;
    if (this.options.ipv6) {
      buffer[at] = 0x60;
      buffer.writeUInt16BE(length - 40, at + 4);
      buffer.writeUInt16BE((proto << 8) | 64, at + 6);
      this.ipv6Address(at + 8, from);
      this.ipv6Address(at + 24, to);
    } else {
      buffer.writeUInt32BE(0x45000000 + length, at);
      buffer.writeUInt16BE((64 << 8) | proto, at + 8);
      buffer.writeUInt32BE(from >>> 0, at + 12);
      buffer.writeUInt32BE(to >>> 0, at + 16);
    }
  }

  private ipv6Address(at: number, address: number) {
    this.buffer.writeUInt32BE(0x20010db8, at);
    this.buffer.writeUInt32BE((address & 0xffffff00) >>> 0, at + 4);
    this.buffer.writeUInt32BE(address >>> 0, at + 12);
  }

  private flush() {
    writeSync(this.file, this.buffer, 0, this.used);
    this.used = 0;
  }
}
