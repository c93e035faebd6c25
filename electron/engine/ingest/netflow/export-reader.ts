import { FIRST_DATA_SET, SETS_AT, V5 } from '../capture/layers/flow-export';

/** From IANA's IPFIX Information Elements. NetFlow 9 has the same numbers. */
export const ELEMENT = {
  bytes: 1,
  packets: 2,
  proto: 4,
  flags: 6,
  sport: 7,
  src4: 8,
  dport: 11,
  dst4: 12,
  endUptime: 21,
  startUptime: 22,
  bytesOut: 23,
  packetsOut: 24,
  src6: 27,
  dst6: 28,
  icmp4: 32,
  samplingInterval: 34,
  samplerInterval: 50,
  totalBytes: 85,
  totalPackets: 86,
  icmp6: 139,
  startSeconds: 150,
  startMilliseconds: 152,
  startMicroseconds: 154,
  startNanoseconds: 156,
  startDelta: 158,
  bootMilliseconds: 160,
  icmpType4: 176,
  icmpType6: 178,
  initiatorBytes: 231,
  responderBytes: 232,
  initiatorPackets: 298,
  responderPackets: 299,
  samplingSpace: 306,
  observedMilliseconds: 323,
} as const;
/** Added to the number of an element that counts the other direction (RFC 5103). */
export const REVERSE = 1 << 15;
const REVERSE_ENTERPRISE = 29305;
const VARIABLE_LENGTH = 65535;
const UNKNOWN = 0;
const MAX_TEMPLATES = 100_000;

interface Template {
  fields: [element: number, length: number][];
  /** Its records tell of the exporter, not of flows. */
  isOptions: boolean;
}

const E = ELEMENT;
/** The fixed record of version 5. */
const V5_TEMPLATE: Template = {
  isOptions: false,
  fields: [
    [E.src4, 4],
    [E.dst4, 4],
    [UNKNOWN, 8],
    [E.packets, 4],
    [E.bytes, 4],
    [E.startUptime, 4],
    [E.endUptime, 4],
    [E.sport, 2],
    [E.dport, 2],
    [UNKNOWN, 1],
    [E.flags, 1],
    [E.proto, 1],
    [UNKNOWN, 9],
  ],
};

/** One record. It is valid only during the call that hands it on. */
export class ExportedRecord {
  message: Buffer = Buffer.alloc(0);
  /** In seconds since 1970: when it was sent, and when the exporter's uptime began, or NaN. */
  sentAt = 0;
  bootedAt = NaN;
  /** By element: where its value starts and ends. */
  readonly places = new Map<number, [number, number]>();

  bytesOf(element: number): Buffer | undefined {
    const place = this.places.get(element);
    return place && this.message.subarray(...place);
  }

  /** An exporter may shorten any number. */
  numberOf(element: number): number | undefined {
    return this.bytesOf(element)?.reduce((sum, byte) => 256 * sum + byte, 0);
  }
}

/** Reads the messages of any number of exporters, and remembers their templates. */
export class ExportReader {
  /** Sets of records whose template never came. */
  withoutTemplate = 0;
  /** The sparsest sampling that an exporter has told of: one packet in so many. */
  sampling = 1;
  private readonly templates = new Map<string, Template>();
  private readonly bootTimes = new Map<string, number>();
  private readonly record = new ExportedRecord();

  /** Without `visit` it only learns first templates, which a capture that starts midway has after their records. */
  read(message: Buffer, exporter: string, visit?: (record: ExportedRecord) => void): void {
    const { record } = this;
    const version = message.readUInt16BE(0);
    record.message = message;
    record.sentAt =
      message.readUInt32BE(version === 10 ? 4 : 8) + (version === 5 ? message.readUInt32BE(12) / 1e9 : 0);
    record.bootedAt = record.sentAt - message.readUInt32BE(4) / 1000;
    if (version === 5) {
      this.sampling = Math.max(this.sampling, message.readUInt16BE(22) & 0x3fff);
      return visit && this.readRecords(V5_TEMPLATE, V5.headerBytes, message.length, visit);
    }

    const domain = `${exporter} ${version} ${message.readUInt32BE(SETS_AT[version] - 4)}`;
    for (let at = SETS_AT[version], end; at + 4 <= message.length; at = end) {
      const id = message.readUInt16BE(at);
      end = at + message.readUInt16BE(at + 2);
      if (end === at) return;
      if (version === 10) record.bootedAt = this.bootTimes.get(domain) ?? NaN;
      const template = this.templates.get(`${domain} ${id}`);
      if (id < FIRST_DATA_SET) this.readTemplates(message.subarray(at + 4, end), id, domain, !!visit);
      else if (template?.isOptions) this.readRecords(template, at + 4, end, () => this.readOptions(domain));
      else if (visit && template) this.readRecords(template, at + 4, end, visit);
      else if (visit) this.withoutTemplate++;
    }
  }

  /** Sets 0 and 1 are NetFlow's templates and options templates, and 2 and 3 those of IPFIX. */
  private readTemplates(set: Buffer, kind: number, domain: string, replaces: boolean): void {
    const isOptions = kind % 2 === 1;
    const headerBytes = isOptions ? 6 : 4;
    for (let at = 0; at + headerBytes <= set.length;) {
      const key = `${domain} ${set.readUInt16BE(at)}`;
      const stated = set.readUInt16BE(at + 2);
      const count = kind === 1 ? (stated + set.readUInt16BE(at + 4)) / 4 : stated;
      const fields: Template['fields'] = [];
      for (at += headerBytes; fields.length < count; at += 4) {
        if (at + 4 > set.length) return;
        const [type, length] = [set.readUInt16BE(at), set.readUInt16BE(at + 2)];
        const hasEnterprise = kind >= 2 && type >= REVERSE;
        if (hasEnterprise && (at += 4) + 4 > set.length) return;
        const isKnown = type < REVERSE || (hasEnterprise && set.readUInt32BE(at) === REVERSE_ENTERPRISE);
        fields.push([isKnown ? type : UNKNOWN, length]);
      }
      // Fields of no length would let a small record cost much time.
      const template = { isOptions, fields: fields.filter(([, length]) => length > 0) };
      const mayKeep = this.templates.has(key) ? replaces : this.templates.size < MAX_TEMPLATES;
      if (mayKeep && template.fields.length > 0) this.templates.set(key, template);
    }
  }

  private readRecords(
    { fields }: Template,
    start: number,
    end: number,
    visit: (record: ExportedRecord) => void,
  ): void {
    const { message, places } = this.record;
    places.clear();
    for (let at = start; ; visit(this.record)) {
      for (const [element, stated] of fields) {
        let length = stated === VARIABLE_LENGTH ? message[at++] : stated;
        if (stated === VARIABLE_LENGTH && length === 255) length = 256 * message[at++] + message[at++];
        // What is too short for a record is padding.
        if (!(at + length <= end)) return;
        places.set(element, [at, (at += length)]);
      }
    }
  }

  private readOptions(domain: string): void {
    const { record } = this;
    const booted = record.numberOf(E.bootMilliseconds);
    if (booted) this.bootTimes.set(domain, booted / 1000);
    const interval = record.numberOf(E.samplingInterval) ?? record.numberOf(E.samplerInterval);
    this.sampling = Math.max(this.sampling, interval ?? 1 + (record.numberOf(E.samplingSpace) ?? 0));
  }
}
