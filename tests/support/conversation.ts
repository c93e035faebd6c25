import { DatagramSession } from '@engine/ingest/protocols/kit/datagram-session';
import type { DatagramProtocol, FrameProtocol, StreamProtocol } from '@engine/ingest/protocols/kit/decoder';
import type { Opener, Surroundings } from '@engine/ingest/protocols/kit/session';
import { StreamSession } from '@engine/ingest/protocols/kit/stream-session';
import { DATAGRAM_PROTOCOLS, STREAM_PROTOCOLS } from '@engine/ingest/protocols/registry';
import { tally } from '@engine/traffic/traffic';
import type { EventKind } from '@shared/traffic/event-kinds';
import { bytesOf, type Bytes } from './messages';

export { bytesOf };

/** One packet: what it carries, and how many bytes are missing after that. Side 0 is the originator. */
export interface Turn {
  side: number;
  bytes: Buffer;
  missing: number;
}

export const client = (...parts: Bytes[]): Turn => ({ side: 0, bytes: bytesOf(...parts), missing: 0 });
export const server = (...parts: Bytes[]): Turn => ({ side: 1, bytes: bytesOf(...parts), missing: 0 });

/** The turn with only its first `kept` bytes captured. */
export const cutTo = (kept: number, { side, bytes, missing }: Turn): Turn => ({
  side,
  bytes: bytes.subarray(0, kept),
  missing: missing + Math.max(0, bytes.length - kept),
});

/** The same streams in segments of at most `size` bytes. */
export const inSegments = (size: number, turns: Turn[]): Turn[] =>
  turns.flatMap(({ side, bytes, missing }) =>
    Array.from({ length: Math.ceil(bytes.length / size) || 1 }, (_, at) => ({
      side,
      bytes: bytes.subarray(at * size, (at + 1) * size),
      missing: (at + 1) * size >= bytes.length ? missing : 0,
    })),
  );

export type Seen = { kind: EventKind; record: number } & Record<string, unknown>;

/** What decoders reported. Turn n, from 1, is record n at second n. */
export class Transcript implements Surroundings {
  readonly events: Seen[] = [];
  readonly cut: Record<string, number> = {};
  readonly expected = new Map<number, Opener>();
  private readonly work: Promise<void>[] = [];

  constructor(private readonly port = 0) {}

  of(kind: EventKind) {
    return this.events.filter((event) => event.kind === kind);
  }

  /** Waits for what decoders left for later. */
  async settled() {
    await Promise.all(this.work);
    return this;
  }

  emit: Surroundings['emit'] = (kind, { record }, facts) => void this.events.push({ kind, record, ...facts });
  countCut = (what: string, amount = 1) => tally(this.cut, what, amount);
  senderMac = () => '02:00:00:00:00:01';
  senderAddress = () => 'fe80::1';
  receiverAddress = () => 'fe80::2';
  placeOf = (packet: number) => ({ flow: 0, file: 0, record: packet + 1, time: packet + 1 });
  hasPort = (_: number, port: number) => port === this.port;
  expect = (_: number, port: number, open: Opener) => void this.expected.set(port, open);
  later = (work: Promise<void>) => void this.work.push(work);
  keeper = () => undefined;
}

/** Lends the bytes as the reader does: they are overwritten afterwards. */
function lend(bytes: Buffer, use: (lent: Buffer) => void) {
  const lent = Buffer.from(bytes);
  use(lent);
  lent.fill(0xee);
}

interface Setting<Protocol> {
  port?: number;
  /** The registered ones by default. */
  protocols?: Protocol[];
}

export function decodeStream(
  turns: Turn[],
  setting: Setting<StreamProtocol> & { closes?: boolean; open?: Opener } = {},
) {
  const { port, protocols = STREAM_PROTOCOLS, closes = true, open } = setting;
  const transcript = new Transcript(port);
  const session = new StreamSession(transcript, 0, protocols);
  if (open) session.openWith(open);
  for (const [packet, { side, bytes, missing }] of turns.entries()) {
    if (bytes.length > 0) lend(bytes, (lent) => session.data(side, lent, packet));
    if (missing > 0) session.gap(side, missing);
  }
  if (closes) for (const side of [0, 1]) session.close(side);
  session.end();
  return transcript;
}

export function decodeDatagrams(turns: Turn[], setting: Setting<DatagramProtocol> = {}) {
  const transcript = new Transcript(setting.port);
  const session = new DatagramSession(transcript, 0, setting.protocols ?? DATAGRAM_PROTOCOLS);
  for (const [packet, { side, bytes, missing }] of turns.entries())
    if (bytes.length > 0) lend(bytes, (lent) => session.datagram(side, lent, missing, packet));
  session.end();
  return transcript;
}

export function decodeFrames(protocol: FrameProtocol, frames: Buffer[]) {
  const transcript = new Transcript();
  for (const [packet, frame] of frames.entries())
    lend(frame, (lent) => protocol.read(lent, { ...transcript, here: () => transcript.placeOf(packet) }));
  return transcript;
}

/** A sound exchange that yields events, for the property tests and the fuzzer to damage. */
export type Sample = { name: string } & (
  { over: 'tcp' | 'udp'; turns: Turn[]; port?: number } | { over: 'arp' | 'icmp6'; frames: Buffer[] }
);

/** The password or cookie of every sample. No event may hold it. */
export const SECRET = 'hunter2-secret';

export const base64 = (part: Bytes) => bytesOf(part).toString('base64');
