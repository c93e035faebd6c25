import { PACKETS_PER_PAGE, type PacketPage } from '@shared/api/packets';
import { ACK, PSH } from '@shared/network/protocols';
import { FRAGMENT } from '../../ingest/capture/layers/packet';
import type { CapturedPackets } from '../../ingest/capture/packet-store';
import { fileOfPacket, frameNumber } from '../../traffic/packet-index';
import { textAt } from '../../traffic/text-dictionary';
import { PayloadDescriber } from './describe-payload';
import { flagNames } from './names';

export function packetPage(store: CapturedPackets, flow: number, from: number): PacketPage {
  const { traffic, packet: decoded } = store;
  const { packets, texts } = traffic;
  const service = textAt(texts, traffic.flows.service[flow]);
  const describer = new PayloadDescriber();

  function summaryOf(packet: number): string {
    if (!fileOfPacket(traffic, packet).layout) {
      return [packets.protocol, packets.info].map((column) => textAt(texts, column[packet])).join(' ');
    }
    if (store.load(packet) === FRAGMENT) return `IP fragment at ${decoded.fragmentOffset}`;
    const { protocol, summary } = describer.describe(decoded, service);
    // Nearly every segment with data has these flags, so they would only take up room.
    const flags = summary && (decoded.tcpFlags | PSH) === (PSH | ACK) ? '' : flagNames(decoded.tcpFlags);
    return [flags, protocol === 'HTTP' ? '' : protocol, summary].filter(Boolean).join(' ');
  }

  const all = store.packetsOf(flow);
  const rows = Array.from(all.subarray(from, from + PACKETS_PER_PAGE), (packet) => ({
    packet,
    frame: frameNumber(traffic, packet),
    time: packets.time[packet],
    fromResponder: packets.fromResponder[packet] === 1,
    bytes: packets.length[packet],
    summary: summaryOf(packet),
  }));
  return { flow, total: all.length, from, rows };
}
