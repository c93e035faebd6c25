import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import ipaddr from 'ipaddr.js';
import { afterAll } from 'vitest';
import type { Traffic } from '@engine/traffic/traffic';
import { readTraffic } from '@engine/ingest/read-traffic';
import type { ReadOptions } from '@engine/ingest/files/source';
import { ACK, FIN, PSH, SYN, TCP, UDP } from '@shared/network/protocols';
import { inlineRunner } from './inline-runner';
import { EPOCH } from './traffic';

/** An Ethernet frame, `time` seconds after EPOCH. */
export interface Frame {
  time: number;
  bytes: Buffer;
}
/** Text is taken as Latin-1. */
type Bytes = Buffer | string | number[];
interface Ends {
  src: string;
  dst: string;
  sport?: number;
  dport: number;
}

export const bytesOf = (...parts: Bytes[]) =>
  Buffer.concat(
    parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : Buffer.from(part))),
  );
export const hex = (digits: string) => Buffer.from(digits.replaceAll(' ', ''), 'hex');
export const u16 = (value: number) => [(value >> 8) & 255, value & 255];
const u32 = (value: number) => [...u16(value >>> 16), ...u16(value)];
export const counted = (...parts: Bytes[]) => bytesOf(u16(bytesOf(...parts).length), ...parts);
export const addressBytes = (address: string) => ipaddr.parse(address).toByteArray();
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

export const dnsName = (name: string) =>
  bytesOf(...name.split('.').flatMap((label) => [[label.length], label]), [0]);

/** A question and its answer, which without an address is "no such name". */
export function dnsMessages(name: string, address?: string): [Buffer, Buffer] {
  const type = u16(address?.includes(':') ? 28 : 1);
  const question = bytesOf(dnsName(name), type, u16(1));
  const answer = address
    ? bytesOf(hex('c00c'), type, hex('0001 0000003c'), counted(addressBytes(address)))
    : '';
  return [
    bytesOf(hex('1234 0100 0001 0000 0000 0000'), question),
    bytesOf(
      hex(address ? '1234 8180 0001 0001 0000 0000' : '1234 8183 0001 0000 0000 0000'),
      question,
      answer,
    ),
  ];
}

/** The handshake message alone. `padding` bytes of another extension come before the server name. */
export function clientHello(name: string, padding = 0) {
  const extensions = counted(
    u16(21),
    counted(Buffer.alloc(padding)),
    u16(0),
    counted(counted([0], counted(name))),
  );
  return bytesOf([1, 0], counted([3, 3], Buffer.alloc(32, 7), hex('00 0002 1301 0100'), extensions));
}

export const tlsRecord = (body: Bytes, type = 22) => bytesOf([type, 3, 1], counted(body));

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
