import type { EventKind } from '@shared/traffic/event-kinds';
import { textAt } from '../../../../traffic/text-dictionary';
import type { Traffic } from '../../../../traffic/traffic';
import type { Subject } from '../language/buffers';
import { normalisedUri } from './http-message';
import { Piece, type PieceVisitor } from './piece';

interface EventSubject {
  kind: EventKind;
  side: number;
  /** The field that fills each buffer. */
  fields: Record<string, string>;
  /** In a capture, the decoders give more. */
  onlyOfLogs?: boolean;
}

const REQUEST_FIELDS = {
  'http.method': 'method',
  'http.uri': 'uri',
  'http.uri.raw': 'uri',
  'http.host': 'host',
  'http.user_agent': 'user_agent',
  'http.referer': 'referrer',
};

/** What events tell, so that such rules work on logs too. */
export const EVENT_SUBJECTS: Partial<Record<Subject, EventSubject>> = {
  query: { kind: 'dns', side: 0, fields: { 'dns.query': 'query' } },
  hello: { kind: 'tls', side: 0, fields: { 'tls.sni': 'server_name', 'ja3.hash': 'ja3', 'ja4.hash': 'ja4' } },
  certificate: {
    kind: 'tls',
    side: 1,
    fields: { 'tls.cert_subject': 'subject', 'tls.cert_issuer': 'issuer', 'tls.cert_fingerprint': 'sha1' },
  },
  request: { kind: 'http', side: 0, fields: REQUEST_FIELDS, onlyOfLogs: true },
  response: {
    kind: 'http',
    side: 1,
    fields: { ...REQUEST_FIELDS, 'http.stat_code': 'status' },
    onlyOfLogs: true,
  },
};

/** Events write a distinguished name as RFC 4514 does, and Suricata the other way round. */
const inCertificateOrder = (name: string): string =>
  (name.match(/(?:\\.|[^,\\])+/g) ?? []).reverse().join(', ').replace(/\\(.)/g, '$1');

/** From an event's text to a rule's buffer, where they differ. */
const REWRITES: Partial<Record<string, (text: string) => string>> = {
  'http.uri': normalisedUri,
  'tls.cert_subject': inCertificateOrder,
  'tls.cert_issuer': inCertificateOrder,
  'tls.cert_fingerprint': (digits) => digits.replace(/..(?=.)/g, '$&:'),
};

/** Hands on the events of the wanted subjects in the order of time, in step with the packets. */
export class EventPieces {
  /** When `until` next has something to do. */
  due = -Infinity;
  private readonly cursors: { subject: Subject; about: EventSubject; row: number }[];

  constructor(
    private readonly traffic: Traffic,
    subjects: Subject[],
    private readonly visit: PieceVisitor,
    private readonly takes: (flow: number) => boolean,
  ) {
    const hasLogs = traffic.files.some(({ layout }) => !layout);
    this.cursors = subjects.flatMap((subject) => {
      const about = EVENT_SUBJECTS[subject];
      return about && (hasLogs || !about.onlyOfLogs) ? { subject, about, row: 0 } : [];
    });
    this.cursors.sort((a, b) => a.about.side - b.about.side);
  }

  until(time: number): void {
    this.due = Infinity;
    for (const cursor of this.cursors) {
      const table = this.traffic.events[cursor.about.kind];
      for (; cursor.row < table.count && !(table.time[cursor.row] > time); cursor.row++)
        this.handOn(cursor.subject, cursor.about, cursor.row);
      if (cursor.row < table.count) this.due = Math.min(this.due, table.time[cursor.row]);
    }
  }

  private handOn(subject: Subject, { kind, side, fields, onlyOfLogs }: EventSubject, row: number): void {
    const { events, files } = this.traffic;
    const table = events[kind];
    const flow = table.flow[row];
    if (flow < 0 || !this.takes(flow) || (onlyOfLogs && files[table.file[row]].layout)) return;
    const read = (buffer: string): string | undefined => {
      const column = (table as unknown as Partial<Record<string, Uint32Array | Float64Array>>)[
        fields[buffer]
      ];
      if (!column?.[row]) return undefined;
      if (column instanceof Float64Array) return `${column[row]}`;
      const text = Buffer.from(textAt(events.texts, column[row])).toString('latin1');
      return REWRITES[buffer]?.(text) ?? text;
    };
    this.visit(
      new Piece(subject, { flow, side, time: table.time[row], row: -1, record: table.record[row] }, read),
    );
  }
}
