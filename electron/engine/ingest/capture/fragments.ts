import { StreamBuffer } from '../streams/stream-buffer';
import { CaptureRecord } from './containers/container';
import { viewOf } from './containers/open-container';
import { decode } from './layers/decode';
import { IPV4_BYTES, IPV6_BYTES } from './layers/network';
import { FLOW, FRAGMENT, type Layer, type Packet } from './layers/packet';

const RAW_IP_LINK = 101;
const MAX_DATAGRAM_BYTES = 65535 - IPV4_BYTES;
const PATIENCE_SECONDS = 30;
const MAX_OPEN = 2048;
const MAX_PIECES = 8192;
/** How many finished datagrams are remembered, for the second copies that a mirror port sends. */
const MAX_REMEMBERED = 64;

/** The packet in which a datagram, or its first-seen fragment, came. */
type Origin = Pick<
  Packet,
  'time' | 'file' | 'record' | 'tunnels' | 'tunnel' | 'outerCoded' | 'outerSrc' | 'outerDst'
>;

interface Datagram {
  origin: Origin;
  /** An IP header without options, which says that the datagram is whole. */
  header: Buffer;
  data: StreamBuffer;
  /** Rows of the packet index. */
  rows: number[];
  ipBytes: number;
  /** The offsets that have come, and the bytes that they cover, captured or not. */
  offsets: Set<number>;
  covered: number;
  furthest: number;
  /** Infinity until the last fragment comes. */
  size: number;
}

/** Joins IP fragments, and decodes each datagram once it is whole or has waited long enough. */
export class Defragmenter {
  /** When `expire` next has something to do. */
  deadline = Infinity;
  private readonly open = new Map<string, Datagram>();
  private readonly finished = new Map<string, Datagram>();
  private readonly record = new CaptureRecord();

  /** `deliver` finds the datagram decoded in `whole`, with `packets` and `ipBytes` those of all its fragments. */
  constructor(
    private readonly whole: Packet,
    private readonly deliver: (ending: Layer, rows: number[]) => void,
  ) {}

  add(fragment: Packet, rows: number[]): void {
    const { bytes, ipAt, fragmentOffset: offset, payloadBytes, time } = fragment;
    const isIpv6 = bytes[ipAt] >> 4 === 6;
    const ends = bytes.toString(
      'latin1',
      ipAt + (isIpv6 ? 8 : 12),
      ipAt + (isIpv6 ? IPV6_BYTES : IPV4_BYTES),
    );
    const key = `${fragment.fragmentId} ${isIpv6 ? '' : fragment.proto} ${ends}`;
    let datagram = this.open.get(key);
    if (!datagram) {
      const copied = this.finished.get(key);
      if (copied && offset > 0 && time - copied.origin.time < 1) {
        return this.decodeWhole({ ...copied, origin: originOf(fragment), rows, ipBytes: fragment.ipBytes });
      }
      this.open.set(key, (datagram = begin(fragment, isIpv6)));
      this.deadline = Math.min(this.deadline, time + PATIENCE_SECONDS);
    }
    if (isIpv6 && offset === 0) datagram.header[6] = fragment.proto;
    for (const row of rows) datagram.rows.push(row);
    datagram.ipBytes += fragment.ipBytes;
    datagram.data.place(offset, bytes, fragment.at, fragment.end);
    if (!datagram.offsets.has(offset)) datagram.covered += payloadBytes;
    datagram.offsets.add(offset);
    datagram.furthest = Math.max(datagram.furthest, offset + payloadBytes);
    if (!fragment.moreFragments) datagram.size = offset + payloadBytes;

    // Under a snap length the data keeps its gaps, and only the sizes can tell.
    const isWhole = datagram.data.length >= datagram.size || datagram.covered === datagram.size;
    if (isWhole || datagram.rows.length >= MAX_PIECES) this.finish(key, datagram);
    else if (this.open.size > MAX_OPEN) this.finishOldest((_, left) => left > MAX_OPEN / 2);
  }

  /** Gives up on the datagrams that have waited too long by `time`. */
  expire(time: number): void {
    this.finishOldest((datagram) => datagram.origin.time + PATIENCE_SECONDS / 2 < time);
  }

  private finishOldest(isDue: (datagram: Datagram, left: number) => boolean): void {
    this.deadline = Infinity;
    for (const [key, datagram] of this.open) {
      if (isDue(datagram, this.open.size)) this.finish(key, datagram);
      else this.deadline = Math.min(this.deadline, datagram.origin.time + PATIENCE_SECONDS);
    }
  }

  private finish(key: string, datagram: Datagram): void {
    this.open.delete(key);
    if (this.finished.size === MAX_REMEMBERED) this.finished.clear();
    this.finished.set(key, datagram);
    this.decodeWhole(datagram);
  }

  private decodeWhole({ origin, header, data, rows, ipBytes, covered, furthest, size }: Datagram): void {
    const { whole, record } = this;
    whole.bytes = Buffer.concat([header, data.bytes.subarray(0, data.length)]);
    whole.view = viewOf(whole.bytes);
    record.linkType = RAW_IP_LINK;
    record.end = whole.bytes.length;
    record.wireBytes = header.length + furthest;
    const ending = decode(whole, record);
    const { tunnels } = whole;
    const { time, file, record: frame } = origin;
    Object.assign(whole, origin.tunnels > 0 ? origin : { time, file, record: frame });
    whole.packets = rows.length;
    if (tunnels === 0) whole.ipBytes = ipBytes;
    if (ending === FRAGMENT) return this.add(whole, rows);
    if (ending === FLOW) {
      if (furthest > MAX_DATAGRAM_BYTES) whole.fault = 'fragments beyond 65,535 bytes';
      else if (covered < size) whole.fault = 'fragments missing';
      else if (covered > furthest) whole.fault = 'overlapping fragments';
    }
    this.deliver(ending, rows);
  }
}

function originOf({ time, file, record, tunnels, tunnel, outerCoded, outerSrc, outerDst }: Packet): Origin {
  return { time, file, record, tunnels, tunnel, outerCoded, outerSrc, outerDst };
}

function begin(fragment: Packet, isIpv6: boolean): Datagram {
  const { bytes, ipAt } = fragment;
  const header = Buffer.from(bytes.subarray(ipAt, ipAt + (isIpv6 ? IPV6_BYTES : IPV4_BYTES)));
  // A length of zero makes the decoder take the record's.
  if (isIpv6) header.fill(0, 4, 6)[6] = fragment.proto;
  else header.fill(0, 2, 4).fill(0, 6, 8)[0] = 0x45;
  return {
    origin: originOf(fragment),
    header,
    data: new StreamBuffer(MAX_DATAGRAM_BYTES),
    rows: [],
    ipBytes: 0,
    offsets: new Set(),
    covered: 0,
    furthest: 0,
    size: Infinity,
  };
}
