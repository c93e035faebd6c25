import type { PacketDetail, PacketPart } from '@shared/api/packets';
import { isoTime } from '@shared/base/time';
import { plural } from '@shared/base/units';
import { FLOW, FRAGMENT, TCP_HEADER } from '../../ingest/capture/layers/packet';
import type { CapturedPackets } from '../../ingest/capture/packet-store';
import { fileOfPacket, frameNumber } from '../../traffic/packet-index';
import { textAt } from '../../traffic/text-dictionary';
import { PayloadDescriber } from './describe-payload';
import { decimal, HEADERS, tcpOptionFields } from './header-fields';
import { printableText } from './names';

type PacketLayer = PacketDetail['layers'][number];

const MAX_HTTP_LINES = 60;

/** Facts that lie in no bytes. */
function remarks(facts: Record<string, string>): PacketPart[] {
  return Object.entries(facts).flatMap(([name, value]) => (value ? [{ name, value, start: 0, end: 0 }] : []));
}

function headerAt(bytes: Buffer, layer: number, start: number, end: number): PacketLayer {
  const [name, ...fixed] = HEADERS[layer];
  const header = bytes.subarray(start, end);
  const fields = [...fixed, ...(layer === TCP_HEADER ? tcpOptionFields(header) : [])]
    .filter(([, offset, size]) => offset + size <= header.length)
    .map(([name, offset, size, format = decimal]) => ({
      name,
      value: String(format(header.subarray(offset, offset + size))),
      start: start + offset,
      end: start + offset + size,
    }));
  const valueOf = (prefix: string): string | undefined =>
    fields.find((field) => field.name.startsWith(prefix))?.value;
  const [source, destination] = [valueOf('Source'), valueOf('Destination')];
  return { name, value: source && destination ? `${source} → ${destination}` : '', start, end, fields };
}

function httpLines(bytes: Buffer, start: number, end: number): PacketPart[] {
  const fields: PacketPart[] = [];
  for (let at = start; at < end && fields.length < MAX_HTTP_LINES;) {
    const next = Math.min(end, bytes.indexOf('\n', at) + 1 || end);
    const line = printableText(bytes.subarray(at, next)).trim();
    if (line === '') break;
    const [, name, value] = (at > start && /^([^:]*): *(.*)/.exec(line)) || ['', 'Line', line];
    fields.push({ name, value, start: at, end: next });
    at = next;
  }
  return fields;
}

/** A packet's bytes, and its headers with the place of every field. */
export function dissect(store: CapturedPackets, row: number): PacketDetail {
  const { traffic, packet, fetcher } = store;
  const file = fileOfPacket(traffic, row);
  if (!file.layout) return { packet: row, bytes: new Uint8Array(), layers: [] };
  packet.trace = [];
  const ending = store.load(row);
  const { start: origin, end: captured, wireBytes, time } = fetcher.record;
  const bytes = Buffer.from(fetcher.bytes.subarray(origin, captured));
  const within = (offset: number): number => Math.min(bytes.length, offset - origin);
  const hasPayload = ending === FLOW || ending === FRAGMENT;
  const [start, end] = hasPayload ? [within(packet.at), within(packet.end)] : [bytes.length, bytes.length];

  const frame = {
    name: `Frame ${frameNumber(traffic, row)}`,
    value: plural(wireBytes, 'byte'),
    start: 0,
    end: bytes.length,
    fields: remarks({
      File: file.name,
      Time: Number.isNaN(time) ? '' : isoTime(time),
      Captured: bytes.length < wireBytes ? `only ${plural(bytes.length, 'byte')}` : '',
      Malformed: packet.fault,
    }),
  };
  const offsets = [...packet.trace.map(([, at]) => within(at)), start];
  const headers = packet.trace.map(([layer], index) =>
    headerAt(bytes, layer, offsets[index], offsets[index + 1]),
  );
  const layers = [frame, ...headers.filter((header) => header.start < header.end)];
  if (start < end) {
    const service = textAt(traffic.texts, traffic.flows.service[traffic.packets.flow[row]] ?? 0);
    const { protocol, summary } =
      ending === FLOW
        ? new PayloadDescriber().describe(packet, service)
        : { protocol: 'Fragment', summary: '' };
    const fields = protocol === 'HTTP' ? httpLines(bytes, start, end) : [];
    layers.push({ name: protocol || 'Payload', value: summary, start, end, fields });
  }
  return { packet: row, bytes: new Uint8Array(bytes), layers };
}
