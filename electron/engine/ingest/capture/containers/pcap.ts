import type { CaptureLayout } from '../../../traffic/capture-layout';
import { Damage, MAX_RECORD_BYTES, type CaptureRecord, type Container } from './container';

// https://www.ietf.org/archive/id/draft-ietf-opsawg-pcap-04.html
const MICROSECONDS = 0xa1b2c3d4;
const NANOSECONDS = 0xa1b23c4d;
/** Written by Alexey Kuznetzov's patched tcpdump, whose record headers have eight more bytes. */
const MODIFIED = 0xa1b2cd34;
const MAGICS = [MICROSECONDS, NANOSECONDS, MODIFIED];
const FILE_HEADER_BYTES = 24;

export function isPcap(head: DataView): boolean {
  return MAGICS.includes(head.getUint32(0)) || MAGICS.includes(head.getUint32(0, true));
}

export class PcapContainer implements Container {
  private littleEndian = true;
  private headerBytes = 16;
  private ticksPerSecond = 1e6;
  private linkType = 0;

  constructor(readonly layout: CaptureLayout = { format: 'pcap', sections: [] }) {
    if (layout.sections.length > 0) this.adoptLayout();
  }

  read(view: DataView, at: number, limit: number, base: number, record: CaptureRecord): number {
    if (at === 0 && base === 0) return this.readFileHeader(view, limit, record);
    const { littleEndian, headerBytes } = this;
    if (at + headerBytes > limit) return headerBytes;
    const seconds = view.getUint32(at, littleEndian);
    const captured = view.getUint32(at + 8, littleEndian);
    const wireBytes = view.getUint32(at + 12, littleEndian);
    if (captured > MAX_RECORD_BYTES) throw new Damage('a record of impossible length');
    if ((seconds | captured | wireBytes) === 0) throw new Damage('zeros in place of a record');

    record.isPacket = true;
    record.time = seconds + view.getUint32(at + 4, littleEndian) / this.ticksPerSecond;
    record.start = at + headerBytes;
    record.end = record.start + captured;
    record.wireBytes = wireBytes > captured && wireBytes <= MAX_RECORD_BYTES ? wireBytes : captured;
    record.linkType = this.linkType;
    return headerBytes + captured;
  }

  nanoseconds(view: DataView, at: number): bigint {
    const fraction = view.getUint32(at + 4, this.littleEndian) * (1e9 / this.ticksPerSecond);
    return BigInt(view.getUint32(at, this.littleEndian)) * 1_000_000_000n + BigInt(fraction);
  }

  private readFileHeader(view: DataView, limit: number, record: CaptureRecord): number {
    if (limit < FILE_HEADER_BYTES) return FILE_HEADER_BYTES;
    const littleEndian = MAGICS.includes(view.getUint32(0, true));
    const magic = view.getUint32(0, littleEndian);
    const only = {
      // The upper half says whether frames end in a check sequence, which IP lengths leave out anyway.
      linkType: view.getUint32(20, littleEndian) & 0xffff,
      ticksPerSecond: magic === NANOSECONDS ? 1e9 : 1e6,
      offsetSeconds: 0,
      snapLength: view.getUint32(16, littleEndian),
    };
    this.layout.format = magic === MODIFIED ? 'modified pcap' : 'pcap';
    this.layout.sections = [{ offset: 0, littleEndian, interfaces: [only] }];
    this.adoptLayout();
    record.isPacket = false;
    return FILE_HEADER_BYTES;
  }

  private adoptLayout(): void {
    const [{ littleEndian, interfaces }] = this.layout.sections;
    this.littleEndian = littleEndian;
    this.headerBytes = this.layout.format === 'modified pcap' ? 24 : 16;
    this.ticksPerSecond = interfaces[0].ticksPerSecond;
    this.linkType = interfaces[0].linkType;
  }
}
