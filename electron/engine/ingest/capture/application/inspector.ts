import { resized } from '@shared/base/memory';
import { TCP, UDP } from '@shared/network/protocols';
import type { TextDictionaryBuilder } from '../../../traffic/text-dictionary';
import type { FlowAssembler } from '../../assembly/flow-assembler';
import { PORT } from '../../protocols/dns/message';
import { uint16 } from '../../protocols/kit/bytes';
import { matchSignature, SIGNED_SERVICES } from '../../protocols/kit/signatures';
import { isDhcp } from '../../protocols/link/dhcp';
import { isQuic, QuicHello } from '../../protocols/tls/quic-initial';
import { StreamBuffer } from '../../streams/stream-buffer';
import { STRANDS, type Packet } from '../layers/packet';
import { DhcpReader } from './dhcp';
import { readDns } from './dns';
import { HostNamer } from './host-namer';
import { readHttp } from './http';
import { COMPLETE, FOREIGN, Message, PARTIAL, TextCollector, type Verdict } from './message';
import { readQuic, readTls } from './tls';

const SERVICES = ['', 'dns', 'http', 'tls', 'quic', 'dhcp', ...new Set(SIGNED_SERVICES)];
const [UNKNOWN, DNS, HTTP, TLS, QUIC, DHCP] = SERVICES.keys();
const SOCKS = SERVICES.indexOf('socks');

/** How many packets of each side are looked at, unless they keep telling something. */
const MAX_LOOKS = 24;
/** Greetings come first, so later packets are not held against the signatures. */
const SIGNATURE_LOOKS = 3;
/** Fewer bytes than this cannot be told from the start of a message. */
const TELLING_BYTES = 16;
const MAX_MESSAGE_BYTES = 16384;
/** In each strand. */
const MAX_UNFINISHED = 2048;

// The state of a flow, in bytes. LOOKS has one for each side.
const LOOKS = 0;
const SERVICE = 2;
const STRIDE = 4;

/** A message that spans packets. */
interface Begun {
  first: number;
  stream: StreamBuffer;
}

const byStrand = <Value>(make: () => Value): Value[] => Array.from({ length: STRANDS }, make);

const isDnsPort = (port: number): boolean => port === PORT.dns || port === PORT.mdns || port === PORT.llmnr;

function begin(unfinished: Map<number, Begun>, key: number, first: number): Begun {
  // Nearly all of so many are messages whose rest will never come.
  if (unfinished.size === MAX_UNFINISHED) unfinished.clear();
  const begun = { first, stream: new StreamBuffer(MAX_MESSAGE_BYTES) };
  unfinished.set(key, begun);
  return begun;
}

/** Finds each flow's service, name and reply in the first messages of its two sides. */
export class Inspector {
  readonly namer = new HostNamer();
  private state = new Uint8Array(STRIDE * 1024);
  /** By strand, then by flow and side. */
  private readonly unfinished = byStrand(() => new Map<number, Begun>());
  private readonly quicHellos = byStrand(() => new Map<number, QuicHello>());
  private readonly serviceCodes: number[];
  private readonly message: Message;
  private readonly dhcp: DhcpReader[];

  constructor(
    private readonly assembler: FlowAssembler,
    texts: TextDictionaryBuilder,
  ) {
    this.message = new Message(new TextCollector(texts));
    this.dhcp = byStrand(() => new DhcpReader(this.message.text, this.namer));
    this.serviceCodes = SERVICES.map((service) => texts.add(service));
  }

  /** For a packet with captured payload that has joined `flow`. */
  see(flow: number, packet: Packet): void {
    const at = STRIDE * flow + LOOKS + packet.side;
    if (at >= this.state.length) this.state = resized(this.state, 4 * STRIDE * flow);
    if (this.state[at] >= MAX_LOOKS) return;
    this.state[at]++;
    if (packet.proto === TCP) this.seeSegment(flow, packet);
    else if (packet.proto === UDP) this.seeDatagram(flow, packet);
  }

  /** Writes the services into the flow table. */
  finish(): void {
    const { flows } = this.assembler;
    for (let flow = 0; flow < flows.count && STRIDE * flow < this.state.length; flow++)
      flows.service[flow] = this.serviceCodes[this.state[STRIDE * flow + SERVICE]];
  }

  private setLooks(flow: number, side: number, looks: number): void {
    this.state[STRIDE * flow + LOOKS + side] = looks;
  }

  private stopLooking(flow: number): void {
    this.setLooks(flow, 0, MAX_LOOKS);
    this.setLooks(flow, 1, MAX_LOOKS);
  }

  private seeSegment(flow: number, packet: Packet): void {
    const { bytes, at, end, side } = packet;
    const key = 2 * flow + side;
    const sequence = packet.payloadSequence;
    const looks = this.state[STRIDE * flow + LOOKS + side];
    const isWhole = end === packet.wireEnd;
    const unfinished = this.unfinished[packet.strand];
    let begun = unfinished.size > 0 ? unfinished.get(key) : undefined;
    if (looks === 1 && !begun && isWhole) {
      const first = this.assembler.firstSequence(flow, side) ?? sequence;
      const missing = (sequence - first) | 0;
      if (missing > 0 && missing < MAX_MESSAGE_BYTES) begun = begin(unfinished, key, first);
    }

    if (begun) {
      const { stream } = begun;
      const before = stream.length;
      stream.place((sequence - begun.first) | 0, bytes, at, end);
      if (stream.length > before) {
        // A packet that carries a message on is no fresh look.
        this.setLooks(flow, side, Math.max(1, looks - 1));
        const verdict = this.readStream(flow, packet, stream.bytes, 0, stream.length);
        const wantsMore = verdict === PARTIAL || (verdict === FOREIGN && stream.length < TELLING_BYTES);
        if (!wantsMore || stream.isFull) unfinished.delete(key);
        if (verdict !== FOREIGN) return;
      }
    }

    const verdict = this.readStream(flow, packet, bytes, at, end);
    const mayBegin = verdict === FOREIGN && !begun && looks === 1 && end - at < TELLING_BYTES;
    if (isWhole && (verdict === PARTIAL || mayBegin))
      begin(unfinished, key, sequence).stream.place(0, bytes, at, end);
    else if (verdict !== FOREIGN && begun?.stream.length) unfinished.delete(key);
  }

  private readStream(flow: number, packet: Packet, bytes: Buffer, start: number, end: number): Verdict {
    const { message, state } = this;
    const { side } = packet;
    const service = state[STRIDE * flow + SERVICE];
    // TLS may follow any service, as after STARTTLS or CONNECT.
    let verdict = readTls(bytes, start, end, message);
    if (verdict !== FOREIGN) {
      this.record(flow, TLS, message.isRequest ? side : -1);
      if (!message.isRequest) this.setLooks(flow, side, MAX_LOOKS);
      else if (verdict === COMPLETE || packet.end < packet.wireEnd) this.stopLooking(flow);
      return verdict;
    }
    if (service === UNKNOWN || service === HTTP || service === SOCKS) {
      verdict = readHttp(bytes, start, end, message);
      if (verdict !== FOREIGN) return this.recordHttp(flow, packet, verdict);
    }
    if (service === UNKNOWN || service === DNS) {
      const expected = service === DNS || isDnsPort(packet.sport) || isDnsPort(packet.dport);
      const messageEnd = start + 2 + uint16(bytes, start);
      verdict = readDns(bytes, start + 2, Math.min(end, messageEnd), expected, message, this.namer);
      if (verdict !== FOREIGN) {
        this.recordDns(flow, side);
        return messageEnd > end ? verdict : COMPLETE;
      }
    }
    if (service === UNKNOWN) this.trySignatures(flow, packet, bytes, start, end);
    return state[STRIDE * flow + SERVICE] === UNKNOWN || service === HTTP || service === DNS
      ? FOREIGN
      : COMPLETE;
  }

  private seeDatagram(flow: number, packet: Packet): void {
    const { bytes, at, end, side, sport, dport } = packet;
    const service = this.state[STRIDE * flow + SERVICE];
    const isOpen = service === UNKNOWN;
    if ((isOpen || service === DNS) && sport !== PORT.nbns && dport !== PORT.nbns) {
      const expected = !isOpen || isDnsPort(sport) || isDnsPort(dport);
      if (readDns(bytes, at, end, expected, this.message, this.namer) !== FOREIGN)
        return this.recordDns(flow, side);
    }
    if ((isOpen || service === QUIC) && isQuic(bytes, at, end)) this.seeQuic(flow, packet);
    else if ((isOpen || service === DHCP) && isDhcp(bytes, at, end)) {
      this.state[STRIDE * flow + SERVICE] = DHCP;
      this.setLooks(flow, side, 1);
      this.dhcp[packet.strand].read(bytes.subarray(at, end));
    } else if (isOpen) this.trySignatures(flow, packet, bytes, at, end);
  }

  private seeQuic(flow: number, { bytes, at, end, side, strand }: Packet): void {
    const key = 2 * flow + side;
    const hellos = this.quicHellos[strand];
    const hello = hellos.get(key) ?? new QuicHello();
    const verdict = readQuic(hello, bytes.subarray(at, end), this.message);
    this.record(flow, QUIC, this.message.isRequest ? side : -1);
    if (verdict === COMPLETE) {
      hellos.delete(key);
      this.stopLooking(flow);
    } else if (this.message.isRequest) {
      if (hellos.size === MAX_UNFINISHED) hellos.clear();
      hellos.set(key, hello);
    }
  }

  private trySignatures(flow: number, packet: Packet, bytes: Buffer, start: number, end: number): void {
    const { side } = packet;
    if (this.state[STRIDE * flow + LOOKS + side] > SIGNATURE_LOOKS) return;
    const signature = matchSignature(bytes, start, end, packet);
    if (!signature) return;
    this.state[STRIDE * flow + SERVICE] = SERVICES.indexOf(signature.service);
    if (signature.from) this.assembler.markClient(flow, signature.from === 'client' ? side : 1 - side);
    if (packet.proto === UDP) this.stopLooking(flow);
  }

  /** Keeps what `message` says, where the flow has nothing yet. `client` is a side, or -1 if it does not show. */
  private record(flow: number, service: number, client: number): void {
    const { flows } = this.assembler;
    if (this.state[STRIDE * flow + SERVICE] === UNKNOWN) {
      this.state[STRIDE * flow + SERVICE] = service;
      if (client >= 0) this.assembler.markClient(flow, client);
    }
    flows.name[flow] ||= this.message.name;
    flows.reply[flow] ||= this.message.reply;
  }

  /** Every answer may name a host, so DNS is read to its end. */
  private recordDns(flow: number, side: number): void {
    this.record(flow, DNS, this.message.isRequest ? side : 1 - side);
    this.setLooks(flow, side, 1);
  }

  private recordHttp(flow: number, { side, strand }: Packet, verdict: Verdict): Verdict {
    const { message } = this;
    const { flows } = this.assembler;
    // The first request's target is kept, and grows while that request is still coming in.
    if (
      message.isRequest &&
      (flows.url[flow] === 0 || (flows.name[flow] === 0 && this.unfinished[strand].has(2 * flow + side)))
    ) {
      flows.url[flow] = message.url;
    }
    this.record(flow, HTTP, message.isRequest ? side : 1 - side);
    if (message.reply !== 0 && flows.name[flow] !== 0) this.stopLooking(flow);
    return verdict;
  }
}
