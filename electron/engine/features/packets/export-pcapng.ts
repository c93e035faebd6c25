import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { messageOf, UserError } from '@shared/base/errors';
import { firstPassing } from '../../base/columns/order';
import { BLOCK, BYTE_ORDER_MAGIC, OPTION, padded } from '../../ingest/capture/containers/pcapng';
import { RecordFetcher } from '../../ingest/capture/record-fetcher';
import type { Traffic } from '../../traffic/traffic';
import type { FlowComment } from './comments';

export interface PcapngExport {
  traffic: Traffic;
  flows: Uint32Array;
  /** What selected the flows, for the file's own comment. */
  filter: string;
  comments: FlowComment[];
  path: string;
}

const BUFFER_BYTES = 1 << 20;
const READ_AHEAD_BYTES = 1 << 16;
const MAX_OPTION_BYTES = 0xffff;
const NANOSECONDS = 9;
const [SELECTED, BEGUN] = [1, 2];

function option(code: number, value: Buffer): Buffer {
  const bytes = Buffer.alloc(4 + padded(value.length));
  bytes.writeUInt16LE(value.length, bytes.writeUInt16LE(code));
  value.copy(bytes, 4);
  return bytes;
}

function textOption(code: number, text: string): Buffer {
  const room = Buffer.allocUnsafe(Math.min(MAX_OPTION_BYTES, Buffer.byteLength(text)));
  return option(code, room.subarray(0, room.write(text)));
}

/** Writes little-endian blocks through one buffer. */
class BlockWriter {
  private buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  private used = 0;

  constructor(private readonly descriptor: number) {}

  write(type: number, words: number[], data: Uint8Array, options: Buffer[]): void {
    const tail = options.length > 0 ? Buffer.concat([...options, option(OPTION.end, Buffer.alloc(0))]) : null;
    const size = 12 + 4 * words.length + padded(data.length) + (tail?.length ?? 0);
    if (this.used + size > this.buffer.length) this.flush();
    if (size > this.buffer.length) this.buffer = Buffer.allocUnsafe(size);
    const { buffer } = this;
    let at = this.used;
    for (const word of [type, size, ...words]) at = buffer.writeUInt32LE(word, at);
    buffer.set(data, at);
    buffer.fill(0, at + data.length, (at += padded(data.length)));
    this.used = buffer.writeUInt32LE(size, at + (tail?.copy(buffer, at) ?? 0));
  }

  flush(): void {
    writeFileSync(this.descriptor, this.buffer.subarray(0, this.used));
    this.used = 0;
  }
}

function writePackets(
  out: BlockWriter,
  fetcher: RecordFetcher,
  { traffic, flows, filter, comments }: PcapngExport,
): void {
  const NO_DATA = new Uint8Array();
  const { packets, files } = traffic;
  const origin = `Exported from ${files.map(({ name }) => name).join(', ')}${filter && `, filtered by: ${filter}`}`;
  // Version 1.0, and a section of unstated length.
  out.write(BLOCK.section, [BYTE_ORDER_MAGIC, 1, 0xffffffff, 0xffffffff], NO_DATA, [
    textOption(OPTION.comment, origin),
    textOption(OPTION.application, 'Oddflow'),
  ]);

  const marks = new Uint8Array(traffic.flows.count);
  for (const flow of flows) marks[flow] = SELECTED;
  const spoken = comments.filter((comment) => comment.flows.length > 0);
  const holds = (members: Uint32Array, flow: number): boolean =>
    members[firstPassing(0, members.length, (at) => members[at] >= flow)] === flow;
  const linkTypes: number[] = [];
  for (let row = 0; row < packets.count; row++) {
    const flow = packets.flow[row];
    if (
      flow < 0 ||
      marks[flow] === 0 ||
      !fetcher.fetch(row, marks[packets.flow[row + 1]] ? READ_AHEAD_BYTES : 0)
    )
      continue;
    const { linkType, start, end, wireBytes } = fetcher.record;
    if (!linkTypes.includes(linkType)) {
      linkTypes.push(linkType);
      out.write(BLOCK.interface, [linkType, 0], NO_DATA, [option(OPTION.resolution, Buffer.of(NANOSECONDS))]);
    }
    const notes = marks[flow] === BEGUN ? [] : spoken.filter((comment) => holds(comment.flows, flow));
    marks[flow] = BEGUN;
    const time = fetcher.nanoseconds(row);
    out.write(
      BLOCK.packet,
      [linkTypes.indexOf(linkType), Number(time >> 32n), Number(time & 0xffffffffn), end - start, wireBytes],
      fetcher.bytes.subarray(start, end),
      notes.map(({ text }) => textOption(OPTION.comment, text)),
    );
  }
  if (linkTypes.length === 0)
    throw new UserError('The selected flows come from logs, which hold no packets.');
  out.flush();
}

/** Writes the packets of the flows with their bytes and times unchanged, in the order of the case. */
export function exportPcapng(job: PcapngExport): void {
  const fetcher = new RecordFetcher(job.traffic);
  try {
    const descriptor = openSync(job.path, 'w', 0o600);
    try {
      writePackets(new BlockWriter(descriptor), fetcher, job);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    rmSync(job.path, { force: true });
    throw error instanceof UserError ? error : new UserError(`${basename(job.path)}: ${messageOf(error)}`);
  } finally {
    fetcher.close();
  }
}
