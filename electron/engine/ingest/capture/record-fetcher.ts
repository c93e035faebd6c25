import { closeSync, openSync, readSync } from 'node:fs';
import { UserError } from '@shared/base/errors';
import { fileOfPacket, offsetOf } from '../../traffic/packet-index';
import type { Traffic, TrafficFile } from '../../traffic/traffic';
import { fileFault } from '../files/files';
import { CaptureRecord, Damage, type Container } from './containers/container';
import { reopenContainer, viewOf } from './containers/open-container';

const MAX_OPEN_FILES = 32;
/** Enough for the header and options of most records. */
const RECORD_OVERHEAD = 64;

interface OpenFile {
  file: TrafficFile;
  descriptor: number;
  container: Container;
}

/** Finds the records of indexed packets in their files again, through one window of bytes. */
export class RecordFetcher {
  /** The last packet fetched, within `bytes`. */
  readonly record = new CaptureRecord();
  bytes = Buffer.allocUnsafeSlow(1 << 16);
  view = viewOf(this.bytes);
  private readonly open = new Map<TrafficFile, OpenFile>();
  private current?: OpenFile;
  /** The window holds `filled` bytes of the current file from `base` on. */
  private base = 0;
  private filled = 0;

  constructor(private readonly traffic: Traffic) {}

  /** False for a packet that is only a row of text. `ahead` is how much to read for the packets that follow. */
  fetch(packet: number, ahead = 0): boolean {
    const from = this.fileOf(packet);
    if (!from) return false;
    const { record } = this;
    const { length, time } = this.traffic.packets;
    const position = offsetOf(this.traffic.packets, from.file, packet);
    let wanted = Math.max(ahead, Math.min(length[packet], 1 << 16) + RECORD_OVERHEAD);
    if (position < this.base || position >= this.base + this.filled) this.fill(from, position, wanted);
    try {
      for (;;) {
        const at = position - this.base;
        const size = from.container.read(this.view, at, this.filled, this.base, record);
        if (at + size <= this.filled) break;
        wanted = Math.max(wanted, size);
        if (this.fill(from, position, wanted) < size) throw changed(from.file);
      }
    } catch (error) {
      throw error instanceof Damage ? changed(from.file) : error;
    }
    const sameTime = Number.isNaN(record.time) || record.time === time[packet];
    if (!record.isPacket || record.wireBytes !== length[packet] || !sameTime) throw changed(from.file);
    return true;
  }

  /** The exact time of the packet that was fetched last. */
  nanoseconds(packet: number): bigint {
    const { packets } = this.traffic;
    if (!this.current || Number.isNaN(this.record.time))
      return BigInt(Math.round(packets.time[packet] * 1e6)) * 1000n;
    const { file, container } = this.current;
    return container.nanoseconds(this.view, offsetOf(packets, file, packet) - this.base, this.base);
  }

  close(): void {
    for (const { descriptor } of this.open.values()) closeSync(descriptor);
    this.open.clear();
    this.current = undefined;
  }

  private fileOf(packet: number): OpenFile | undefined {
    const last = this.current?.file;
    if (last && packet >= last.firstPacket && packet < last.firstPacket + last.packetCount)
      return this.current;
    const file = fileOfPacket(this.traffic, packet);
    if (!file.layout) return undefined;
    let opened = this.open.get(file);
    if (!opened) {
      if (this.open.size === MAX_OPEN_FILES) this.close();
      try {
        opened = { file, descriptor: openSync(file.plainPath, 'r'), container: reopenContainer(file.layout) };
      } catch (error) {
        throw fileFault(file.name, error);
      }
      this.open.set(file, opened);
    }
    this.filled = 0;
    return (this.current = opened);
  }

  private fill({ file, descriptor }: OpenFile, position: number, length: number): number {
    if (length > this.bytes.length) {
      this.bytes = Buffer.allocUnsafeSlow(length);
      this.view = viewOf(this.bytes);
    }
    this.base = position;
    try {
      return (this.filled = readSync(descriptor, this.bytes, 0, length, position));
    } catch (error) {
      throw fileFault(file.name, error);
    }
  }
}

function changed({ name }: TrafficFile): UserError {
  return new UserError(`${name}: the file has changed since it was read; open it again`);
}
