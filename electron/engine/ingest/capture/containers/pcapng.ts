import type { CaptureInterface, CaptureLayout, Section } from '../../../traffic/capture-layout';
import { Damage, MAX_RECORD_BYTES, type CaptureRecord, type Container } from './container';

// https://www.ietf.org/archive/id/draft-ietf-opsawg-pcapng-02.html
export const BLOCK = { section: 0x0a0d0d0a, interface: 1, oldPacket: 2, simplePacket: 3, packet: 6 } as const;
export const BYTE_ORDER_MAGIC = 0x1a2b3c4d;
export const OPTION = { end: 0, comment: 1, application: 4, resolution: 9, offset: 14 } as const;
/** Type, length, and the length again. */
const FRAME_BYTES = 12;
/** The year 2242. Later times come from damage, and would break every date that is shown. */
const LATEST_TIME = 2 ** 33;
/** For a packet that names an interface which the file never described. */
export const UNKNOWN_LINK = -1;
const UNDESCRIBED = { linkType: UNKNOWN_LINK, ticksPerSecond: NaN, offsetSeconds: 0, snapLength: 0 };

export function isPcapng(head: DataView): boolean {
  if (head.getUint32(0) !== BLOCK.section) return false;
  return head.byteLength < 12 || [head.getUint32(8), head.getUint32(8, true)].includes(BYTE_ORDER_MAGIC);
}

export function padded(length: number): number {
  return (length + 3) & ~3;
}

export class PcapngContainer implements Container {
  private current = 0;

  constructor(readonly layout: CaptureLayout = { format: 'pcapng', sections: [] }) {}

  read(view: DataView, at: number, limit: number, base: number, record: CaptureRecord): number {
    if (at + FRAME_BYTES > limit) return FRAME_BYTES;
    const opensSection = view.getUint32(at) === BLOCK.section;
    const section = opensSection ? sectionAt(view, at, base + at) : this.sectionOf(base + at);
    const { littleEndian } = section;
    const stated = view.getUint32(at + 4, littleEndian);
    if (stated < FRAME_BYTES || stated > MAX_RECORD_BYTES) throw new Damage('a block of impossible length');
    // Some writers leave the padding out of the length.
    const size = padded(stated);
    if (at + size > limit) return size;
    const end = at + size - 4;
    if (padded(view.getUint32(end, littleEndian)) !== size)
      throw new Damage('a block whose two lengths differ');

    const type = view.getUint32(at, littleEndian);
    record.isPacket = type === BLOCK.packet || type === BLOCK.oldPacket || type === BLOCK.simplePacket;
    if (type === BLOCK.simplePacket) readSimplePacket(view, at + 8, end, section, record);
    else if (record.isPacket) readPacket(view, at + 8, end, section, type, record);
    else if (type === BLOCK.interface) section.interfaces.push(interfaceAt(view, at + 8, end, littleEndian));
    else if (opensSection) this.layout.sections.push(section);
    return size;
  }

  nanoseconds(view: DataView, at: number, base: number): bigint {
    const section = this.sectionOf(base + at);
    const word = (offset: number): bigint => BigInt(view.getUint32(at + offset, section.littleEndian));
    const { ticksPerSecond, offsetSeconds } = interfaceOf(view, at + 8, section, Number(word(0)));
    const ticks = (word(12) << 32n) | word(16);
    return (ticks * 1_000_000_000n) / BigInt(ticksPerSecond) + BigInt(offsetSeconds) * 1_000_000_000n;
  }

  private sectionOf(offset: number): Section {
    const { sections } = this.layout;
    if (sections.length === 0) throw new Damage('no section header');
    while (this.current > 0 && sections[this.current].offset > offset) this.current--;
    while (this.current + 1 < sections.length && sections[this.current + 1].offset <= offset) this.current++;
    return sections[this.current];
  }
}

function sectionAt(view: DataView, at: number, offset: number): Section {
  const littleEndian = view.getUint32(at + 8, true) === BYTE_ORDER_MAGIC;
  if (view.getUint32(at + 8, littleEndian) !== BYTE_ORDER_MAGIC)
    throw new Damage('a section of unknown byte order');
  return { offset, littleEndian, interfaces: [] };
}

function interfaceAt(view: DataView, body: number, end: number, littleEndian: boolean): CaptureInterface {
  if (body + 8 > end) throw new Damage('a short interface block');
  const described = {
    linkType: view.getUint16(body, littleEndian),
    ticksPerSecond: 1e6,
    offsetSeconds: 0,
    snapLength: view.getUint32(body + 4, littleEndian),
  };
  for (let at = body + 8; at + 4 <= end;) {
    const [code, length] = [view.getUint16(at, littleEndian), view.getUint16(at + 2, littleEndian)];
    if (code === OPTION.end || at + 4 + length > end) break;
    if (code === OPTION.resolution && length === 1) {
      const power = view.getUint8(at + 4);
      described.ticksPerSecond = power & 0x80 ? 2 ** (power & 0x7f) : 10 ** power;
    } else if (code === OPTION.offset && length === 8) {
      described.offsetSeconds = Number(view.getBigInt64(at + 4, littleEndian));
    }
    at += 4 + padded(length);
  }
  return described;
}

function interfaceOf(
  view: DataView,
  body: number,
  { littleEndian, interfaces }: Section,
  type: number,
): CaptureInterface {
  const id = type === BLOCK.packet ? view.getUint32(body, littleEndian) : view.getUint16(body, littleEndian);
  return id < interfaces.length ? interfaces[id] : UNDESCRIBED;
}

function readPacket(
  view: DataView,
  body: number,
  end: number,
  section: Section,
  type: number,
  record: CaptureRecord,
): void {
  if (body + 20 > end) throw new Damage('a short packet block');
  const { littleEndian } = section;
  const { linkType, ticksPerSecond, offsetSeconds } = interfaceOf(view, body, section, type);
  const ticks = view.getUint32(body + 4, littleEndian) * 2 ** 32 + view.getUint32(body + 8, littleEndian);
  const time = offsetSeconds + ticks / ticksPerSecond;
  const captured = view.getUint32(body + 12, littleEndian);
  const wireBytes = view.getUint32(body + 16, littleEndian);
  if (body + 20 + captured > end) throw new Damage('a packet longer than its block');
  record.time = time >= 0 && time < LATEST_TIME ? time : NaN;
  record.start = body + 20;
  record.end = record.start + captured;
  record.wireBytes = wireBytes > captured && wireBytes <= MAX_RECORD_BYTES ? wireBytes : captured;
  record.linkType = linkType;
}

function readSimplePacket(
  view: DataView,
  body: number,
  end: number,
  section: Section,
  record: CaptureRecord,
): void {
  if (body + 4 > end) throw new Damage('a short packet block');
  const { linkType, snapLength } = section.interfaces[0] ?? UNDESCRIBED;
  record.time = NaN;
  record.wireBytes = Math.min(view.getUint32(body, section.littleEndian), MAX_RECORD_BYTES);
  record.start = body + 4;
  record.end = Math.min(end, record.start + Math.min(record.wireBytes, snapLength || MAX_RECORD_BYTES));
  record.linkType = linkType;
}
