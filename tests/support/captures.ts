import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import type { ReadOptions } from '@engine/ingest/files/source';
import { readTraffic } from '@engine/ingest/read-traffic';
import type { Traffic } from '@engine/traffic/traffic';
import { ACK, FIN, PSH, SYN, TCP, UDP } from '@shared/network/protocols';
import { inlineRunner } from './inline-runner';
import { addressBytes, bytesOf, hex, u16, u32, type Bytes } from './messages';
import { EPOCH } from './traffic';

export * from './messages';

/** An Ethernet frame, `time` seconds after EPOCH. */
export interface Frame {
  time: number;
  bytes: Buffer;
}
interface Ends {
  src: string;
  dst: string;
  sport?: number;
  dport: number;
}

export const reversed = ({ src, dst, sport = 40000, dport }: Ends): Ends => ({
  src: dst,
  dst: src,
  sport: dport,
  dport: sport,
});

/** An IPv4 or IPv6 packet, by the form of the addresses. Checksums are left at zero, as under offload. */
export function ip(src: string, dst: string, proto: number, payload: Bytes, { id = 0, fragment = 0 } = {}) {
  const { length } = bytesOf(payload);
  const header = src.includes(':')
    ? [0x60, 0, 0, 0, ...u16(length), proto, 64]
    : [0x45, 0, ...u16(20 + length), ...u16(id), ...u16(fragment), 64, proto, 0, 0];
  return bytesOf(header, addressBytes(src), addressBytes(dst), payload);
}

export function ethernet(payload: Buffer, type = payload[0] >> 4 === 6 ? 0x86dd : 0x0800) {
  return bytesOf(hex('020000000002 020000000001'), u16(type), payload);
}

export function tcp(
  { src, dst, sport = 40000, dport }: Ends,
  flags: number,
  seq = 0,
  data: Bytes = '',
  ack = 0,
) {
  const header = [...u16(sport), ...u16(dport), ...u32(seq), ...u32(ack), 0x50, flags, 255, 255, 0, 0, 0, 0];
  return ip(src, dst, TCP, bytesOf(header, data));
}

export function udp({ src, dst, sport = 40000, dport }: Ends, data: Bytes) {
  return ip(src, dst, UDP, bytesOf(u16(sport), u16(dport), u16(8 + bytesOf(data).length), [0, 0], data));
}

/** IP packets as frames, a millisecond apart. */
export function framesOf(packets: Buffer[], time = 0): Frame[] {
  return packets.map((packet, at) => ({ time: time + at / 1000, bytes: ethernet(packet) }));
}

/** A whole connection. The messages alternate, the client's first; an empty one passes the turn. */
export function tcpSession(
  ends: Ends & { time?: number; segmentBytes?: number },
  ...messages: Bytes[]
): Frame[] {
  const { time = 0, segmentBytes = 1400 } = ends;
  const next = [1000 + Math.floor(time * 1000), 5000];
  const packets: Buffer[] = [];
  const send = (side: number, flags: number, data: Bytes = '') => {
    packets.push(
      tcp(side ? reversed(ends) : ends, flags, next[side], data, flags & ACK ? next[1 - side] : 0),
    );
    next[side] += data.length + (flags & (SYN | FIN) ? 1 : 0);
  };
  send(0, SYN);
  send(1, SYN | ACK);
  send(0, ACK);
  messages.forEach((message, turn) => {
    const data = bytesOf(message);
    for (let at = 0; at < data.length; at += segmentBytes)
      send(turn % 2, PSH | ACK, data.subarray(at, at + segmentBytes));
  });
  send(0, FIN | ACK);
  send(1, FIN | ACK);
  send(0, ACK);
  return framesOf(packets, time);
}

/** Datagrams that alternate, the client's first. */
export function udpExchange(ends: Ends & { time?: number }, ...messages: Bytes[]): Frame[] {
  return framesOf(
    messages.map((message, turn) => udp(turn % 2 ? reversed(ends) : ends, message)),
    ends.time,
  );
}

interface FileOptions {
  linkType?: number;
  snapLength?: number;
  bigEndian?: boolean;
  nanoseconds?: boolean;
}

function words(values: number[], bigEndian = false) {
  const bytes = bytesOf(...values.map(u32));
  return bigEndian ? bytes : bytes.swap32();
}

const inOrder = (frames: Frame[]) => frames.toSorted((a, b) => a.time - b.time);

/** One pcap file of several, end to end, as `mergecap -a` writes it. */
export const appended = (first: Frame[], second: Frame[]) =>
  Buffer.concat([pcap(first), pcap(second).subarray(24)]);

/** A pcap file of the frames, in order of time. */
export function pcap(
  frames: Frame[],
  { linkType = 1, snapLength = 262144, bigEndian, nanoseconds }: FileOptions = {},
) {
  const version = bigEndian ? 0x00020004 : 0x00040002;
  const records = inOrder(frames).flatMap(({ time, bytes }) => {
    const kept = bytes.subarray(0, snapLength);
    const fraction = Math.round((time % 1) * (nanoseconds ? 1e9 : 1e6));
    return [words([EPOCH + Math.floor(time), fraction, kept.length, bytes.length], bigEndian), kept];
  });
  const header = words(
    [nanoseconds ? 0xa1b23c4d : 0xa1b2c3d4, version, 0, 0, snapLength, linkType],
    bigEndian,
  );
  return Buffer.concat([header, ...records]);
}

export function pcapngBlock(
  type: number,
  fields: number[],
  data: Buffer = Buffer.alloc(0),
  bigEndian = false,
) {
  const body = bytesOf(words(fields, bigEndian), data, Buffer.alloc(-data.length & 3));
  return bytesOf(words([type, 12 + body.length], bigEndian), body, words([12 + body.length], bigEndian));
}

/** A pcapng section of the frames, in order of time. */
export function pcapng(
  frames: Frame[],
  { linkType = 1, snapLength = 262144, bigEndian, nanoseconds }: FileOptions = {},
) {
  const halves = (first: number, second: number) =>
    bigEndian ? (first << 16) | second : (second << 16) | first;
  const block = (type: number, fields: number[], data?: Buffer) => pcapngBlock(type, fields, data, bigEndian);
  const perSecond = nanoseconds ? 1e9 : 1e6;
  const packets = inOrder(frames).map(({ time, bytes }) => {
    const kept = bytes.subarray(0, snapLength);
    const ticks = BigInt(EPOCH) * BigInt(perSecond) + BigInt(Math.round(time * perSecond));
    return block(6, [0, Number(ticks >> 32n), Number(ticks & 0xffffffffn), kept.length, bytes.length], kept);
  });
  return Buffer.concat([
    block(0x0a0d0d0a, [0x1a2b3c4d, halves(1, 0), -1, -1]),
    block(1, [halves(linkType, 0), snapLength, halves(9, 1)], Buffer.of(nanoseconds ? 9 : 6)),
    ...packets,
  ]);
}

/** Removed when the test file ends. */
export const captureFolder = mkdtempSync(join(tmpdir(), 'oddflow-test-'));
afterAll(() => rmSync(captureFolder, { recursive: true, force: true }));

/** Writes a file into a folder of its own, and gives its path. */
export function writeCapture(content: Buffer | string, name = 'test.pcap'): string {
  const path = join(mkdtempSync(join(captureFolder, 'file-')), name);
  writeFileSync(path, content);
  return path;
}

export function readPaths(paths: string[], options: Partial<ReadOptions> = {}): Promise<Traffic> {
  return readTraffic(
    paths,
    { timeZone: 'UTC', scratchFolder: captureFolder, ...options },
    { runner: inlineRunner },
  );
}

/** Reads frames, or the bytes of a file, as Oddflow does. The file stays for `openPackets`. */
export function readCapture(content: Frame[] | Buffer, options: Partial<ReadOptions> = {}): Promise<Traffic> {
  return readPaths([writeCapture(Array.isArray(content) ? pcap(content) : content)], options);
}
