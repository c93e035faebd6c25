import { ACK, TCP } from '@shared/network/protocols';
import { KeyIndex } from '../../base/columns/key-index';
import { FRAGMENT, STRANDS, type Layer, type Packet } from './layers/packet';

/** A mirror port's copy, alike to the last bit, follows at once. */
export const MIRROR_SECONDS = 0.002;
/** A copy from another leg or sensor may have waited in a queue. No stack retransmits on a timer this soon. */
const LEG_SECONDS = 0.05;
/** Windows' pktmon records a packet at each layer that it passes. More of a kind than this are a flood. */
const MAX_COPIES = 7;

/** The latest originals lie two to a slot, the newer first, in a table for each strand and one for fragments. */
const SLOT_BITS = 10;
// What is remembered of each: two words and, counted in doubles, its time.
const CONTENT = 0;
/** In its low byte, how often the packet has been repeated. */
const LEG = 1;
const TIME = 1;
const STRIDE = 4;

const MIX = 0x9e3779b1;
const SAMPLED_BYTES = 64;

const hasId = ({ bytes, view, ipAt }: Packet): boolean =>
  bytes[ipAt] >> 4 === 4 && view.getUint16(ipAt + 4) !== 0;

/** Without an IP id or a sequence number, only the payload tells two packets apart. */
function withPayload({ view, at, end, fingerprint }: Packet): number {
  let content = fingerprint;
  for (let word = at; word < at + SAMPLED_BYTES && word + 4 <= end; word += 4)
    content = Math.imul(content, MIX) ^ view.getInt32(word);
  return end - at < 4 ? content : Math.imul(content, MIX) ^ view.getInt32(end - 4);
}

/** Stands for the link's addresses, the last tag and the TTL, which change on the way. */
function legOf({ view, ipAt }: Packet, start: number): number {
  // IPv6's hop limit is the byte at 7, and IPv4's TTL that at 8.
  const hops = view.getInt16(ipAt + 7);
  const tag = view.getInt32(ipAt - start < 4 ? start : ipAt - 4);
  return Math.imul(Math.imul(view.getInt32(start + 4), 31) ^ view.getInt32(start + 8) ^ tag ^ hops, MIX) >> 8;
}

/** Tells a second record of one packet from a packet that was sent again. */
export class Copies {
  private readonly words = new Int32Array((2 * STRIDE * (STRANDS + 1)) << SLOT_BITS);
  private readonly times = new Float64Array(this.words.buffer);
  /** By a hash of two addresses: a mirror port has been seen to double their packets. */
  private readonly mirrored = new Uint8Array(1 << 16);

  /** The packets of a time that a later file covers too, and the file that had each first. */
  private readonly shared = new KeyIndex();
  private readonly fileOfShared: number[] = [];
  private nextFileStart = Infinity;
  private earlierFilesEnd = -Infinity;

  /** Files come in the order of their first packets. */
  beginFile(earlierFilesEnd: number, nextFileStart: number): void {
    this.earlierFilesEnd = earlierFilesEnd + MIRROR_SECONDS;
    this.nextFileStart = nextFileStart - LEG_SECONDS;
  }

  /** Of a decoded IP packet, whose frame begins at `start`. */
  isCopy(packet: Packet, ending: Layer, start: number): boolean {
    if (packet.fingerprint === 0) return false;
    const { time } = packet;
    const isTold = (packet.proto === TCP && ending !== FRAGMENT) || hasId(packet);
    const content = isTold ? packet.fingerprint : withPayload(packet);
    const ends = Math.imul(packet.sender ^ packet.sport, MIX) ^ packet.pair ^ (packet.dport << 16);
    const isShared = time <= this.earlierFilesEnd || time >= this.nextFileStart;
    if (isShared && this.isInEarlierFile(packet, content, ends)) return true;

    const { words, times } = this;
    const leg = legOf(packet, start);
    const key = content ^ ends;
    const table = ending === FRAGMENT ? STRANDS : packet.strand;
    const slot = Math.imul(content + (ends >> 7), MIX) >>> (32 - SLOT_BITS);
    const newer = 2 * STRIDE * ((table << SLOT_BITS) + slot);
    const older = newer + STRIDE;
    let repeats = 0;
    if (words[newer + CONTENT] === key || words[older + CONTENT] === key) {
      repeats = this.countRepeat(packet, words[newer + CONTENT] === key ? newer : older, leg);
      if (repeats > 0 && repeats <= MAX_COPIES) return true;
    }
    words[older + CONTENT] = words[newer + CONTENT];
    words[older + LEG] = words[newer + LEG];
    times[(older >> 1) + TIME] = times[(newer >> 1) + TIME];
    words[newer + CONTENT] = key;
    words[newer + LEG] = (leg << 8) | repeats;
    times[(newer >> 1) + TIME] = time;
    return false;
  }

  /** Which repeat of the original this packet is, or 0 if it is none. A flood's count stays just past the limit. */
  private countRepeat(packet: Packet, original: number, leg: number): number {
    if (!this.followsClosely(packet, original, leg)) return 0;
    const at = original + LEG;
    return ((this.words[at] & 0xff) > MAX_COPIES ? this.words[at] : ++this.words[at]) & 0xff;
  }

  private followsClosely(packet: Packet, original: number, leg: number): boolean {
    const gap = Math.abs(packet.time - this.times[(original >> 1) + TIME]);
    if ((this.words[original + LEG] & ~0xff) !== leg << 8) return gap < LEG_SECONDS;
    if (gap >= MIRROR_SECONDS) return false;
    // A receiver that misses a segment repeats its acknowledgement, and without an IP id the repeats are all alike.
    const pair = Math.imul(packet.pair, MIX) >>> 16;
    if (packet.tcpFlags === ACK && packet.payloadBytes === 0 && !hasId(packet))
      return this.mirrored[pair] === 1;
    this.mirrored[pair] = 1;
    return true;
  }

  private isInEarlierFile({ time, file }: Packet, content: number, ends: number): boolean {
    const { shared, fileOfShared } = this;
    const moment = Math.floor(time / LEG_SECONDS);
    if (time <= this.earlierFilesEnd) {
      for (let step = -1; step <= 1; step++) {
        const found = shared.find(content, ends, moment + step);
        if (found >= 0 && fileOfShared[found] !== file) return true;
      }
    }
    if (time >= this.nextFileStart) fileOfShared[shared.add(content, ends, moment)] ??= file;
    return false;
  }
}
