import { createHash } from 'node:crypto';
import type { MessageId } from '@shared/methods/payloads';
import { SYN, TCP } from '@shared/network/protocols';
import type { Rows } from '../../../base/columns/rows';
import type { PacketStore } from '../../../ingest/capture/packet-store';
import type { Traffic } from '../../../traffic/traffic';
import { GRAM_LENGTH } from './sensors/bloom-filter';
import { spreadOf } from '../../../network/encodings';
import { looksLikeHttp, requestEnds } from '../../../network/http-request';

/** What a sensor judges: one HTTP request, or the payload of one packet from a client. */
export interface Message extends MessageId {
  time: number;
  bytes: Buffer;
}

const LONGEST_MESSAGE = 16_384;
/** A flow is read at least this far, and further where its service has few flows. */
const [LEAST_STREAM_BYTES, SERVICE_STREAM_BYTES] = [65_536, 16_000_000];
const [LEAST_PACKETS, SERVICE_PACKETS] = [64, 200_000];
const PROBED_FLOWS = 50;
/** Some capture tools count these in a frame's length, but do not store them. */
const FRAME_CHECK_BYTES = 4;

const bufferOver = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** Reads the messages of one service. */
export class MessageReader {
  constructor(
    private readonly traffic: Traffic,
    private readonly packets: PacketStore,
    private readonly http: boolean,
    private readonly serviceFlows: number,
  ) {}

  /** The bytes of a message are valid only while it is being visited. */
  visit(flow: number, visit: (message: Message) => void): void {
    if (this.http) this.visitRequests(flow, visit);
    else this.visitPackets(flow, visit);
  }

  /** A copy of the bytes of one message. */
  fetch({ flow, part }: MessageId): Buffer {
    let bytes = Buffer.alloc(0);
    this.visit(flow, (message) => message.part === part && (bytes = Buffer.from(message.bytes)));
    return bytes;
  }

  /** The status of each HTTP response in turn, as far as they can be told. */
  statuses(flow: number): number[] {
    const text = bufferOver(this.packets.stream(flow, true, 4 * LEAST_STREAM_BYTES)).toString('latin1');
    return Array.from(text.matchAll(/HTTP\/1\.[01] ([2-5]\d\d)[ \r]/g), ([, status]) => Number(status));
  }

  private visitRequests(flow: number, visit: (message: Message) => void): void {
    const limit = Math.max(LEAST_STREAM_BYTES, Math.floor(SERVICE_STREAM_BYTES / this.serviceFlows));
    const { start, duration, srcBytes, srcFlags } = this.traffic.flows;
    const stream = bufferOver(this.packets.stream(flow, false, Math.min(limit, srcBytes[flow])));
    // Without its opening, a connection may well begin in the middle of a request.
    if (!(srcFlags[flow] & SYN) && !looksLikeHttp(stream)) return;
    requestEnds(stream, stream.length === limit).forEach((end, part, ends) => {
      const first = ends[part - 1] ?? 0;
      const bytes = stream.subarray(first, Math.min(end, first + LONGEST_MESSAGE));
      visit({ flow, part, time: start[flow] + (duration[flow] * part) / ends.length, bytes });
    });
  }

  private visitPackets(flow: number, visit: (message: Message) => void): void {
    const limit = Math.max(LEAST_PACKETS, SERVICE_PACKETS / this.serviceFlows);
    const { fromResponder, time } = this.traffic.packets;
    let part = 0;
    for (const packet of this.packets.packetsOf(flow).slice()) {
      if (fromResponder[packet]) continue;
      const payload = this.packets.payload(packet);
      if (payload.length >= GRAM_LENGTH)
        visit({
          flow,
          part: part++,
          time: time[packet],
          bytes: bufferOver(payload.subarray(0, LONGEST_MESSAGE)),
        });
      if (part >= limit) return;
    }
  }
}

/** Names a message without giving away its content. */
export function digestOf(serviceKey: string, bytes: Buffer): string {
  return createHash('sha256').update(`${serviceKey}\n`).update(bytes).digest('hex').slice(0, 24);
}

/** As many distinct bytes as chance would give, and about half of them with the top bit set. */
function looksRandom(bytes: Uint8Array): boolean {
  const { highShare, variety } = spreadOf(bytes);
  return variety > 0.85 && highShare > 0.3 && highShare < 0.7;
}

/** What a service's clients send, judged by how some of its flows begin. */
export function probeContent(
  { flows, packets: index }: Traffic,
  packets: PacketStore,
  rows: Rows,
): 'http' | 'bytes' | 'encrypted' | 'cut' {
  const counts = { all: 0, http: 0, encrypted: 0, cut: 0 };
  const step = Math.ceil(rows.length / PROBED_FLOWS);
  for (let at = 0; at < rows.length; at += step) {
    const flow = rows[at];
    const own = packets.packetsOf(flow).slice(0, LEAST_PACKETS);
    const first = own.find((packet) => !index.fromResponder[packet] && packets.payload(packet).length > 0);
    if (first === undefined) continue;
    counts.all++;
    if (
      own.some(
        (packet) =>
          !index.fromResponder[packet] &&
          packets.frame(packet).length + FRAME_CHECK_BYTES < index.length[packet],
      )
    )
      counts.cut++;
    const opening = bufferOver(packets.stream(flow, false, 2048));
    if (flows.proto[flow] === TCP && looksLikeHttp(opening)) counts.http++;
    else if (looksRandom(opening)) counts.encrypted++;
  }
  return (['cut', 'http', 'encrypted'] as const).find((kind) => 2 * counts[kind] > counts.all) ?? 'bytes';
}
