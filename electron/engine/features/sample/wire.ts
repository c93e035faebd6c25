import { ACK, FIN, PSH, RST, SYN, TCP } from '@shared/network/protocols';
import { Dice } from './dice';
import { hex, ipFrame, udpFrame, type Host } from './frames';

/** Midnight of the sample's day, a Tuesday. Times in this folder are seconds from it. */
export const MIDNIGHT = Date.UTC(2024, 2, 12) / 1000;
export const HOUR = 3600;

const NOTHING = Buffer.alloc(0);
const SEGMENT_BYTES = 1440;
const SEGMENTS_PER_ACK = 4;
const PCAP_HEADER = hex('d4c3b2a1 0200 0400 00000000 00000000 ffff0000 01000000');

interface Sent {
  time: number;
  frame: Buffer;
  /** On the first frame of a flow that was opened under a label. */
  label?: string;
}

/** What the client and the server say in turn, the client first. An empty turn is skipped. */
export type Dialogue = (Buffer | string)[];

interface Call {
  time: number;
  client: Host;
  server: Host;
  port: number;
}

/** Collects frames in any order, and writes them as a pcap in the order of time. */
export class Wire {
  readonly dice: Dice;
  private readonly sent: Sent[] = [];
  private readonly lastPorts = new Map<string, number>();
  private label?: string;

  constructor(seed: number) {
    this.dice = new Dice(seed);
  }

  /** Labels the flows that `act` opens. */
  labelled(label: string, act: () => void): void {
    const outer = this.label;
    this.label = label;
    act();
    this.label = outer;
  }

  send(time: number, frame: Buffer, opensFlow = false): void {
    this.sent.push({ time, frame, label: opensFlow ? this.label : undefined });
  }

  /** A datagram and its answer, if it gets one. Returns when it ended. */
  udp(call: Call, question: Buffer, answer?: Buffer, sport = this.freePort(call.client)): number {
    const { time, client, server, port } = call;
    const end = time + this.roundTrip(call);
    this.send(time, udpFrame(client, sport, server, port, question), true);
    if (answer) this.send(end, udpFrame(server, port, client, sport, answer));
    return end;
  }

  /** A connection from handshake to close, or an attempt at one. Returns when it ended. */
  tcp(call: Call, dialogue: Dialogue | 'unanswered' | 'refused', pause = 0.02): number {
    const hosts = [call.client, call.server];
    const ports = [this.freePort(call.client), call.port];
    const sequence = hosts.map(() => this.dice.whole(0, 2 ** 31));
    const roundTrip = this.roundTrip(call);
    let time = call.time;
    const segment = (side: number, flags: number, delay: number, payload: Buffer = NOTHING): void => {
      const header = Buffer.allocUnsafe(20).fill(0);
      header.writeUInt16BE(ports[side], 0);
      header.writeUInt16BE(ports[1 - side], 2);
      header.writeUInt32BE(sequence[side], 4);
      if (flags & ACK) header.writeUInt32BE(sequence[1 - side], 8);
      header.writeUInt16BE(0x5000 | flags, 12);
      header.writeUInt16BE(flags & RST ? 0 : 64240, 14);
      sequence[side] += payload.length + (flags & (SYN | FIN) ? 1 : 0);
      time += delay;
      this.send(time, ipFrame(hosts[side], hosts[1 - side], TCP, header, payload), flags === SYN);
    };

    segment(0, SYN, 0);
    if (dialogue === 'refused') segment(1, RST | ACK, roundTrip);
    if (typeof dialogue === 'string') return time;
    segment(1, SYN | ACK, roundTrip);
    segment(0, ACK, 0.0002);
    dialogue.forEach((turn, index) => {
      const [side, bytes] = [index % 2, typeof turn === 'string' ? Buffer.from(turn) : turn];
      time += side === 1 ? roundTrip : index > 0 ? pause * this.dice.between(0.5, 1.5) : 0;
      for (let at = 0, count = 1; at < bytes.length; at += SEGMENT_BYTES, count++) {
        const isLast = at + SEGMENT_BYTES >= bytes.length;
        segment(side, isLast ? PSH | ACK : ACK, 0.0003, bytes.subarray(at, at + SEGMENT_BYTES));
        if (count % SEGMENTS_PER_ACK === 0 && !isLast) segment(1 - side, ACK, roundTrip / 2);
      }
    });
    segment(0, FIN | ACK, pause * this.dice.between(0.5, 1.5));
    segment(1, FIN | ACK, roundTrip);
    segment(0, ACK, 0.0002);
    return time;
  }

  /** The file, and under each label the frame numbers at which its flows begin. */
  finish(): { pcap: Buffer; labels: Record<string, number[]> } {
    const { sent } = this;
    sent.sort((a, b) => a.time - b.time);
    const pcap = Buffer.alloc(sent.reduce((sum, { frame }) => sum + 16 + frame.length, PCAP_HEADER.length));
    const labels: Record<string, number[]> = {};
    let at = PCAP_HEADER.copy(pcap);
    sent.forEach(({ time, frame, label }, index) => {
      at = pcap.writeUInt32LE(MIDNIGHT + Math.floor(time), at);
      at = pcap.writeUInt32LE(Math.floor((time % 1) * 1e6), at);
      at = pcap.writeUInt32LE(frame.length, at);
      at = pcap.writeUInt32LE(frame.length, at);
      pcap.set(frame, at);
      at += frame.length;
      if (label) (labels[label] ??= []).push(index + 1);
    });
    return { pcap, labels };
  }

  /** A stride that is coprime to the range visits every ephemeral port before it repeats one. */
  private freePort({ address }: Host): number {
    const offset = ((this.lastPorts.get(address) ?? this.dice.whole(0, 16383)) + 2731) % 16384;
    this.lastPorts.set(address, offset);
    return 49152 + offset;
  }

  private roundTrip({ client, server }: Call): number {
    const isLocal = client.bytes[0] === server.bytes[0];
    return (isLocal ? 0.0008 : 0.012 + server.bytes[3] / 4000) * this.dice.between(0.9, 1.3);
  }
}
