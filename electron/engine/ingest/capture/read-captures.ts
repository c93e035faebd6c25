import { UserError } from '@shared/base/errors';
import type { TimeRange } from '@shared/base/time';
import { OFFSET_WRAP } from '../../traffic/packet-index';
import type { Traffic, TrafficFile } from '../../traffic/traffic';
import { fileFault, readHead } from '../files/files';
import { expectedSize, sizeBeyond } from '../files/growing-copy';
import { MAX_FLOWS, MAX_PACKETS, tooLarge } from '../files/limits';
import type { InputFile, ReadProgress } from '../files/source';
import { ChunkReader, type Chunk } from './containers/chunks';
import { CaptureRecord, Damage, type Container } from './containers/container';
import { containerFor, surveyHead } from './containers/open-container';
import type { LaneReading } from './join-lanes';
import { createLanes, type Lane } from './lane';
import { trafficOf } from './reading';
import { TrafficBuilder } from './traffic-builder';

export interface CaptureJob {
  files: InputFile[];
  range?: TimeRange;
  /** For tests. */
  chunkBytes?: number;
  limits?: { flows: number; packets: number };
}

const REPORT_EVERY_MS = 200;
/** Once this share of a limit is used, the rest of the files is taken to be alike. */
const TELLING_SHARE = 0.05;
/** A projection is trusted to refuse only this far past the limit. */
const PROJECTION_MARGIN = 1.5;

const USUAL_EXPANSION = 4;

class GivenUp extends Error {}

interface Opened {
  file: InputFile;
  /** A guess, for a file that is still being unpacked. */
  size: number;
  container: Container;
  /** Of its first packet that has a time, or 0. */
  firstTime: number;
}

function open(file: InputFile): Opened {
  const { head, size } = file.growing
    ? { head: file.growing.head, size: USUAL_EXPANSION * file.bytes }
    : readHead(file.plainPath, file.name);
  const container = containerFor(head);
  if (!container) throw new UserError(`${file.name}: the file changed while it was being read`);
  // Of a capture that is still being written, the case has the bytes that were there when it was listed.
  return {
    file,
    size: file.plainPath === file.path ? Math.min(size, file.bytes) : size,
    container,
    firstTime: surveyHead(head).firstTime,
  };
}

/** Reads captures as one stream of packets, so that a flow which spans rotated files is one flow. */
class CaptureReader {
  private readonly record = new CaptureRecord();
  private readonly opened: Opened[];
  private readonly totalBytes: number;
  private readonly builder: TrafficBuilder;
  private readonly range: TimeRange;
  private bytesBefore = 0;
  private outsideRange = 0;
  private lastReport = performance.now();

  constructor(
    private readonly job: CaptureJob,
    private readonly report: (progress: ReadProgress) => void,
    private readonly lane?: Lane,
  ) {
    this.opened = job.files.map(open).sort((a, b) => a.firstTime - b.firstTime);
    this.totalBytes = this.opened.reduce((sum, { size }) => sum + size, 0);
    const [only] = lane ? [lane] : createLanes(1, this.totalBytes, job.range !== undefined);
    this.builder = new TrafficBuilder(only, this.totalBytes);
    this.range = job.range ?? { start: -Infinity, end: Infinity };
  }

  read(): LaneReading {
    const chunks = new ChunkReader(this.job.chunkBytes);
    const files: TrafficFile[] = [];
    for (const opened of this.opened) {
      this.builder.beginFile(this.opened.at(files.length + 1)?.firstTime ?? Infinity);
      files.push(this.readFile(opened, chunks));
      this.bytesBefore += opened.size;
    }
    return { ...this.builder.finish(), files, outsideRange: this.outsideRange };
  }

  private readFile({ file, size, container, firstTime }: Opened, chunks: ChunkReader): TrafficFile {
    const { builder } = this;
    const { packet, health } = builder;
    const firstPacket = builder.packets;
    packet.record = 0;
    packet.time = firstTime;
    let fault = '';
    const offsetWraps: number[] = [];
    const growth = file.growing?.growth;
    const sizeAt = (position: number): number => (growth ? sizeBeyond(growth, position) : size);
    try {
      const unused = chunks.read(file.plainPath, sizeAt, (chunk) => {
        const wrap = (offsetWraps.length + 1) * OFFSET_WRAP - chunk.base;
        this.readChunk(container, chunk, Math.min(wrap, chunk.limit));
        if (chunk.at >= wrap) {
          offsetWraps.push(builder.packets - firstPacket);
          this.readChunk(container, chunk, chunk.limit);
        }
        const scale = growth ? size / expectedSize(growth, file.bytes) : 1;
        this.afterChunk(file, this.bytesBefore + scale * (chunk.base + chunk.at));
      });
      if (unused > 0) fault = 'cut short';
    } catch (error) {
      if (error instanceof GivenUp) throw error;
      if (!(error instanceof Damage)) throw fileFault(file.name, error);
      fault = `damaged (${error.message})`;
    }

    const { layout } = container;
    if (fault && layout.sections.length === 0) {
      if (!file.inFolder) throw new UserError(`${file.name}: the capture is ${fault} within its header`);
      health.warnings.push(`${file.name}: skipped, because the capture is ${fault} within its header`);
    } else if (fault) {
      const kept =
        packet.record === 0
          ? 'before its first packet'
          : `after packet ${packet.record}; the packets up to there were read`;
      health.warnings.push(`${file.name}: the capture is ${fault} ${kept}`);
    }
    for (const { interfaces } of layout.sections) {
      for (const { ticksPerSecond } of interfaces)
        health.clockPrecision = Math.max(health.clockPrecision, 1 / ticksPerSecond);
    }
    const { name, path, plainPath, bytes } = file;
    const counts = { records: packet.record, firstPacket, packetCount: builder.packets - firstPacket };
    return { name, path, plainPath, bytes, format: layout.format, layout, offsetWraps, ...counts };
  }

  /** Reads the whole records that start before `stop`. */
  private readChunk(container: Container, chunk: Chunk, stop: number): void {
    const { record, builder } = this;
    const { packet } = builder;
    const { view, limit, base } = chunk;
    const { start, end } = this.range;
    packet.bytes = chunk.bytes;
    packet.view = view;
    let { at } = chunk;
    while (at < stop) {
      const size = container.read(view, at, limit, base, record);
      if (at + size > limit) break;
      if (record.isPacket) {
        packet.record++;
        // A record without a time takes that of the one before.
        if (record.time >= 0) packet.time = record.time;
        if (packet.time >= start && packet.time <= end) builder.add(record, base, at);
        else this.outsideRange++;
      }
      at += size;
    }
    chunk.at = at;
  }

  private afterChunk(file: InputFile, bytesRead: number): void {
    const { builder, job, lane } = this;
    const { flows = MAX_FLOWS, packets = MAX_PACKETS } = job.limits ?? {};
    const done = bytesRead / this.totalBytes;
    const used = Math.max(builder.flows / flows, builder.packets / packets);
    const isTooMuch = used > 1 || (!job.range && used > TELLING_SHARE && used / done > PROJECTION_MARGIN);
    if (lane && (isTooMuch || lane.givenUp[0] || builder.packets > lane.packets.flow.length))
      throw new GivenUp();
    if (isTooMuch) {
      const { start, end } = builder.span;
      const FILL = 0.8;
      if (start > end)
        throw new UserError(`${file.name}: too many packets for one case, and they have no times`);
      throw tooLarge(file.name, { start, end: start + ((end - start) * FILL) / used });
    }
    if (performance.now() - this.lastReport < REPORT_EVERY_MS) return;
    this.lastReport = performance.now();
    this.report({ done, glimpse: builder.glimpse() });
  }
}

export function readCaptures(job: CaptureJob, report: (progress: ReadProgress) => void): Traffic {
  return trafficOf(new CaptureReader(job, report).read());
}

/** Null if the captures must be read by a single lane. */
export function readLane(
  { lane, ...job }: CaptureJob & { lane: Lane },
  report: (progress: ReadProgress) => void,
): LaneReading | null {
  try {
    return new CaptureReader(job, report, lane).read();
  } catch (error) {
    lane.givenUp[0] = 1;
    if (error instanceof GivenUp) return null;
    throw error;
  }
}
