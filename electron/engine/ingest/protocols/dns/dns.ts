import { formatAddress, formatIpv4 } from '@shared/network/addresses';
import { dnsCodeName, dnsTypeName } from '../../../network/dns-codes';
import type { EventFacts, Place } from '../../../traffic/events/event-tables';
import { uint16 } from '../kit/bytes';
import type { Connection, DatagramProtocol, Sender, StreamProtocol } from '../kit/decoder';
import { TextBuffer } from '../kit/text-buffer';
import * as M from './message';

type Facts = EventFacts<'dns'>;
interface Asked {
  place: Place;
  questions: Facts[];
}

/** Past this they are reported as unanswered, and a late answer gets a row of its own. */
const MAX_UNANSWERED = 4096;
/** Only mDNS asks more at once, and is answered in another flow. */
const MAX_PAIRED_QUESTIONS = 4;
/** Name compression lets a small message stand for much text. */
const MAX_ANSWER_LENGTH = 1 << 15;
const LENGTH_BYTES = 2;
const [TXT, NB, NBSTAT] = [16, 32, 33];
/** Where the name stands in the data of NS, CNAME, SOA, PTR, MX, SRV and DNAME records. */
const NAME_OFFSETS: Partial<Record<number, number>> = { 2: 0, 5: 0, 6: 0, 12: 0, 15: 2, 33: 6, 39: 0 };
const VARIANTS = Object.entries(M.PORT);

const text = new TextBuffer();
const record = new M.ResourceRecord();

function variantOf(connection: Connection): string | undefined {
  for (const [name, port] of VARIANTS) if (connection.hasPort(port)) return name;
  return undefined;
}

/** Two letters stand for each byte, and the last byte is the kind of service (RFC 1001, 14.1). */
function netbiosName(encoded: string): string {
  if (!/^[a-p]{32}/.test(encoded)) return encoded;
  const half = (at: number): number => encoded.charCodeAt(at) - 0x61;
  const codes = Array.from({ length: 15 }, (_, at) => 16 * half(2 * at) + half(2 * at + 1));
  return String.fromCharCode(...codes)
    .replace(/[\0 ]+$/, '')
    .toLowerCase();
}

/** Where the last byte of the first name is, and its letters for a workstation (0x00) and a file server (0x20). */
const NETBIOS_SERVICE_AT = M.HEADER_BYTES + 31;
const MACHINE_SERVICES = ['AA', 'CA'];

/** A host that registers or refreshes a name of its own, not a group's, gives its address (RFC 1002, 4.2.2). */
function readRegistration(bytes: Buffer, at: number, question: Facts): void {
  if (![5, 8, 9, 15].includes((bytes[2] >> 3) & 15)) return;
  question.type = 'REGISTER';
  // A master browser holds its workgroup's name alone, and the messenger service that of a user.
  const service = bytes.toString('latin1', NETBIOS_SERVICE_AT, NETBIOS_SERVICE_AT + 2);
  if (!MACHINE_SERVICES.includes(service)) return;
  if (record.read(bytes, 0, at, bytes.length) > 0 && record.length === 6 && bytes[record.data] < 0x80)
    question.answers = formatIpv4(bytes.readInt32BE(record.data + 2));
}

/** Pairs the questions of a flow with their responses. */
class DnsDecoder {
  private readonly protocol: string;
  /** The latest question apart, since most flows never have another. */
  private latest?: Asked;
  private latestId = -1;
  private earlier?: Map<number, Asked>;

  constructor(private readonly connection: Connection) {
    this.protocol = variantOf(connection) ?? 'dns';
  }

  /** `size` is that of the whole message, of which `bytes` may be only the start. */
  message(bytes: Buffer, size: number): void {
    if (bytes.length < M.HEADER_BYTES) return;
    const questions: Facts[] = [];
    let at = M.HEADER_BYTES;
    for (let left = M.questionCount(bytes, 0); left > 0 && at > 0; left--) {
      at = M.readName(bytes, 0, at, bytes.length, text);
      // The start of a name would pass for another domain.
      if (at < 0) break;
      questions.push(this.question(at + 2 <= bytes.length ? uint16(bytes, at) : 0));
      at += 4;
    }
    const id = uint16(bytes, 0);
    const asked = this.take(id);
    const place = this.connection.here();
    if (M.isResponse(bytes, 0)) return this.answer(bytes, at, size, asked, { place, questions });
    if (asked) this.report(asked);
    if (this.protocol === 'nbns' && questions.length === 1) readRegistration(bytes, at, questions[0]);
    for (const question of questions) question.query_bytes = size;
    if (questions.length > MAX_PAIRED_QUESTIONS) this.report({ place, questions });
    else if (questions.length > 0) this.keep(id, { place, questions });
  }

  end(): void {
    this.earlier?.forEach((asked) => this.report(asked));
    if (this.latest) this.report(this.latest);
  }

  private question(type: number): Facts {
    const { protocol } = this;
    const name = this.name();
    return {
      protocol,
      query: protocol === 'nbns' ? netbiosName(name) : name,
      type: protocol === 'nbns' && type === NBSTAT ? 'NBSTAT' : type === 0 ? '' : dnsTypeName(type),
      rcode: '',
      answers: '',
      query_bytes: NaN,
      answer_bytes: NaN,
      wait: NaN,
    };
  }

  /** Only the local variants define their names as UTF-8. In DNS they are any bytes, which tunnels use. */
  private name(): string {
    return text.toString(this.protocol === 'dns' ? 'latin1' : 'utf8');
  }

  private answer(bytes: Buffer, at: number, size: number, asked: Asked | undefined, own: Asked): void {
    const [echo] = own.questions;
    if (asked && echo && echo.query !== asked.questions[0].query) {
      this.keep(uint16(bytes, 0), asked);
      asked = undefined;
    }
    // The local variants answer without repeating the question, and in another flow.
    if (!asked && !echo && at > 0 && record.read(bytes, 0, at, bytes.length) > 0)
      if (M.readName(bytes, 0, at, bytes.length, text) > 0) own.questions.push(this.question(record.type));
    const answers = this.answers(bytes, at);
    for (const question of (asked ?? own).questions) {
      question.rcode = dnsCodeName(M.responseCode(bytes, 0));
      question.answers = answers;
      question.answer_bytes = size;
      if (asked) question.wait = own.place.time - asked.place.time;
    }
    this.report(asked ?? own);
  }

  private answers(bytes: Buffer, at: number): string {
    let all = '';
    for (let left = M.answerCount(bytes, 0); left > 0 && at > 0 && all.length < MAX_ANSWER_LENGTH; left--) {
      at = record.read(bytes, 0, at, bytes.length);
      const one = at > 0 ? this.recordText(bytes) : '';
      if (one) all = all ? `${all} ${one}` : one;
    }
    return all;
  }

  private recordText(bytes: Buffer): string {
    const { type, data, length } = record;
    const word = (index: number): number => bytes.readInt32BE(data + 4 * index);
    if (record.isAddress)
      return length === 4 ? formatIpv4(word(0)) : formatAddress([word(0), word(1), word(2), word(3)]);
    if (this.protocol === 'nbns')
      return type === NB && length >= 6 ? formatIpv4(bytes.readInt32BE(data + 2)) : '';
    if (type === TXT) {
      const strings = [];
      for (let at = data; at < data + length; at += 1 + bytes[at])
        strings.push(bytes.toString('latin1', at + 1, Math.min(data + length, at + 1 + bytes[at])));
      return strings.join(' ');
    }
    const offset = NAME_OFFSETS[type];
    return offset !== undefined && M.readName(bytes, 0, data + offset, bytes.length, text) > 0
      ? this.name()
      : '';
  }

  private take(id: number): Asked | undefined {
    const { latest, earlier } = this;
    if (latest && id === this.latestId) {
      this.latest = undefined;
      return latest;
    }
    const asked = earlier?.get(id);
    earlier?.delete(id);
    return asked;
  }

  private keep(id: number, asked: Asked): void {
    if (this.latest) {
      const earlier = (this.earlier ??= new Map<number, Asked>());
      if (earlier.size === MAX_UNANSWERED) {
        earlier.forEach((old) => this.report(old));
        earlier.clear();
      }
      earlier.set(this.latestId, this.latest);
    }
    this.latest = asked;
    this.latestId = id;
  }

  private report({ place, questions }: Asked): void {
    for (const question of questions) this.connection.emit('dns', place, question);
  }
}

function recognise(bytes: Buffer, start: number, connection: Connection): Sender | undefined {
  const variant = variantOf(connection);
  const isNetbios = variant === 'nbns' && bytes[start + M.HEADER_BYTES] === 32;
  if (!isNetbios && M.readOpening(bytes, start, bytes.length, variant !== undefined, text) === M.BROKEN)
    return undefined;
  return M.isResponse(bytes, start) ? 'server' : 'client';
}

export const dnsOverUdp: DatagramProtocol = {
  name: 'dns',
  recognise: (bytes, connection) => recognise(bytes, 0, connection),
  open(connection) {
    const decoder = new DnsDecoder(connection);
    return {
      read: (bytes, _, missing) => decoder.message(bytes, bytes.length + missing),
      end: () => decoder.end(),
    };
  },
};

export const dnsOverTcp: StreamProtocol = {
  name: 'dns',
  recognise: (bytes, connection) =>
    uint16(bytes, 0) > M.HEADER_BYTES ? recognise(bytes, LENGTH_BYTES, connection) : undefined,
  open(connection) {
    const decoder = new DnsDecoder(connection);
    const take = (bytes: Buffer): number => {
      const size = uint16(bytes, 0);
      decoder.message(bytes.subarray(LENGTH_BYTES, LENGTH_BYTES + size), size);
      return LENGTH_BYTES + size;
    };
    return {
      read: (bytes) => (bytes.length < LENGTH_BYTES + uint16(bytes, 0) ? 0 : take(bytes)),
      gap: (unread, missing) => unread.length > LENGTH_BYTES && take(unread) === unread.length + missing,
      end: () => decoder.end(),
    };
  },
};
