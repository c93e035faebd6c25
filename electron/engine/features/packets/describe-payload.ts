import { plural } from '@shared/base/units';
import { ABSENT, TCP, UDP } from '@shared/network/protocols';
import { readDns } from '../../ingest/capture/application/dns';
import { HostNamer } from '../../ingest/capture/application/host-namer';
import { readHttp } from '../../ingest/capture/application/http';
import { FOREIGN, Message, TextCollector } from '../../ingest/capture/application/message';
import { readQuic, readTls } from '../../ingest/capture/application/tls';
import type { Packet } from '../../ingest/capture/layers/packet';
import { isQuic, QuicHello } from '../../ingest/protocols/tls/quic-initial';
import { TextDictionaryBuilder } from '../../traffic/text-dictionary';
import { icmpName, printableText, replyName } from './names';

const TLS_RECORDS: Record<number, string> = {
  20: 'change of cipher',
  21: 'alert',
  22: 'handshake',
  23: 'data',
};
const LINE_BYTES = 160;
const MIN_TEXT_SHARE = 0.9;

export interface PayloadAccount {
  protocol: string;
  summary: string;
}

/** Says in a line what a single packet carries, with the parsers that name flows. */
export class PayloadDescriber {
  private readonly texts = new TextDictionaryBuilder();
  private readonly message = new Message(new TextCollector(this.texts));
  private readonly namer = new HostNamer();

  /** `service` is that of the packet's flow. */
  describe(packet: Packet, service: string): PayloadAccount {
    const { bytes, at, end, proto, payloadBytes } = packet;
    const { message } = this;
    const named = (protocol: string, kind: string): PayloadAccount => ({
      protocol,
      summary: `${kind} ${this.texts.textOf(message.name)}`.trim(),
    });
    if (packet.icmpType !== ABSENT) return { protocol: '', summary: icmpName(proto, packet.icmpType) };
    if (at === end)
      return {
        protocol: '',
        summary: payloadBytes > 0 ? `${plural(payloadBytes, 'byte')}, not captured` : '',
      };

    if (proto === TCP && readTls(bytes, at, end, message) !== FOREIGN) {
      return named('TLS', message.isRequest ? 'client hello' : TLS_RECORDS[bytes[at]]);
    }
    if (
      service === 'dns' &&
      readDns(bytes, proto === TCP ? at + 2 : at, end, true, message, this.namer) !== FOREIGN
    ) {
      return named('DNS', message.isRequest ? 'query' : `answer (${replyName(message.reply)})`);
    }
    if (proto === UDP && isQuic(bytes, at, end)) {
      readQuic(new QuicHello(), bytes.subarray(at, end), message);
      return named('QUIC', message.isRequest ? 'client hello' : 'handshake');
    }
    const text = printableText(bytes.subarray(at, Math.min(end, at + LINE_BYTES)));
    const line = text.trim().split('\n')[0];
    if (proto === TCP && readHttp(bytes, at, end, message) !== FOREIGN)
      return { protocol: 'HTTP', summary: line };
    const isText = line !== '' && text.replaceAll('·', '').length >= MIN_TEXT_SHARE * text.length;
    return { protocol: '', summary: isText ? line : plural(payloadBytes, 'byte') };
  }
}
