import { ABSENT, SYN, TCP, UDP } from '@shared/network/protocols';
import { KeyIndex } from '../../../base/columns/key-index';
import { orderOf } from '../../../base/columns/order';
import { AddressBookBuilder, addressWords, NO_ADDRESS } from '../../../traffic/address-book';
import type { FlowTable } from '../../../traffic/flow-table';
import { PacketFacts } from '../../../traffic/packet-facts';
import { createPacketIndex, PacketIndexBuilder } from '../../../traffic/packet-index';
import { textAt } from '../../../traffic/text-dictionary';
import type { Traffic } from '../../../traffic/traffic';
import { FlowAssembler, turnPackets } from '../../assembly/flow-assembler';
import { orderByStart } from '../../assembly/merge-traffic';
import { parseProtocol } from '../cells/protocols';
import { reopened } from '../events/describe-flows';
import { packetColumns } from '../reading/packet-columns';

/** A packet without ports belongs to no connection that was silent for longer than this many seconds. */
const NEIGHBOUR_SECONDS = 300;
/** One of an unfamiliar protocol may not be TCP at all, so it must be closer. */
const UNFAMILIAR_SECONDS = 1;
const REQUEST_LINE = /^[A-Z]{3,10} (\S+) HTTP\//;

/**
 * Wireshark shows no ports for a segment that it can describe as HTTP, TLS and so on. Such a segment takes the
 * ports of the one nearest in time between the same hosts, which is mostly the ACK before or after it.
 */
function borrowPorts(rows: FlowTable): void {
  const { src, dst, sport, dport, start, proto, srcFlags } = rows;
  const pairs = new KeyIndex();
  const lender = new Int32Array(rows.count).fill(-1);
  const gap = (row: number, other: number): number =>
    other >= 0
      ? Math.abs(start[row] - start[other])
      : proto[row] === TCP
        ? NEIGHBOUR_SECONDS
        : UNFAMILIAR_SECONDS;
  for (const forward of [true, false]) {
    const latest = new Int32Array(rows.count).fill(-1);
    for (let step = 0; step < rows.count; step++) {
      const row = forward ? step : rows.count - 1 - step;
      if (proto[row] !== TCP && proto[row] !== ABSENT) continue;
      const pair = pairs.add(Math.min(src[row], dst[row]), Math.max(src[row], dst[row]));
      if (sport[row] === ABSENT && dport[row] === ABSENT) {
        if (gap(row, latest[pair]) < gap(row, lender[row])) lender[row] = latest[pair];
      } else if (proto[row] === TCP && !(srcFlags[row] & SYN)) latest[pair] = row;
    }
  }
  lender.forEach((other, row) => {
    if (other < 0) return;
    proto[row] = TCP;
    const sameWay = src[row] === src[other];
    sport[row] = sameWay ? sport[other] : dport[other];
    dport[row] = sameWay ? dport[other] : sport[other];
  });
}

/** Indexes the rows in the order of their files, and gives each row's place there. */
function indexInFileOrder(rows: FlowTable, index: PacketIndexBuilder): Uint32Array {
  const { wireBytes, protocol, info, namesProtocol } = packetColumns(rows);
  const order = orderOf(
    new Float64Array(rows.count).map((_, row) => rows.file[row] * 2 ** 32 + rows.record[row]),
  );
  const places = new Uint32Array(rows.count);
  const packet = new PacketFacts();
  for (let place = 0; place < rows.count; place++) {
    const row = order ? order[place] : place;
    packet.time = rows.start[row];
    packet.record = rows.record[row];
    packet.wireBytes = wireBytes[row];
    places[row] = index.add(packet);
    index.leaveOut(place);
    index.columns.protocol[place] = namesProtocol[row] ? protocol[row] : 0;
    index.columns.info[place] = info[row];
  }
  return places;
}

/** Builds flows and the packet index from rows of packets that are in order of time. */
export function assemblePackets(traffic: Traffic, withGaps: boolean): Traffic {
  const { flows: rows, texts: rowTexts } = traffic;
  const { ipBytes, exchange, protocol, info, namesProtocol } = packetColumns(rows);
  const addresses = new AddressBookBuilder();
  for (let code = 1; code < traffic.addresses.count; code++)
    addresses.add(...addressWords(traffic.addresses, code));
  const texts = reopened(rowTexts);
  const http = texts.add('http');
  const services: number[] = [];
  const serviceOf = (code: number): number =>
    (services[code] ??= texts.add(parseProtocol(textAt(rowTexts, code)).service ?? ''));

  borrowPorts(rows);
  const index = new PacketIndexBuilder(createPacketIndex('text', rows.count, withGaps));
  const places = indexInFileOrder(rows, index);
  const assembler = new FlowAssembler(addresses);
  const packet = new PacketFacts();
  /** By flow: the server's port, where no other is known. */
  const onlyPorts: number[] = [];
  for (let row = 0; row < rows.count; row++) {
    if (rows.src[row] === NO_ADDRESS) continue;
    // With only the service's port known, both directions get a stand-in that they share.
    const portless = rows.proto[row] === UDP && rows.sport[row] === ABSENT && rows.dport[row] !== ABSENT;
    const standIn = exchange[row] ^ rows.dport[row];
    packet.time = rows.start[row];
    packet.file = rows.file[row];
    packet.record = rows.record[row];
    packet.src = rows.src[row];
    packet.dst = rows.dst[row];
    packet.proto = rows.proto[row];
    packet.sport = portless ? standIn : rows.sport[row];
    packet.dport = portless ? standIn : rows.dport[row];
    packet.icmpType = rows.icmpType[row];
    packet.icmpCode = rows.icmpCode[row];
    packet.tcpFlags = rows.srcFlags[row];
    packet.ipBytes = ipBytes[row];
    const flow = assembler.add(packet);
    index.join(places[row], flow, packet);

    const { flows } = assembler;
    const service = namesProtocol[row] ? serviceOf(protocol[row]) : protocol[row];
    if (packet.opensFlow) onlyPorts.push(portless ? rows.dport[row] : ABSENT);
    flows.service[flow] ||= service;
    flows.name[flow] ||= rows.name[row];
    flows.label[flow] ||= rows.label[row];
    flows.reply[flow] ||= rows.reply[row];
    if (service === http)
      flows.url[flow] ||= texts.add(REQUEST_LINE.exec(textAt(rowTexts, info[row]))?.[1] ?? '');
  }

  const packets = index.finish();
  const { flows, turned } = assembler.finish();
  turnPackets(packets, turned);
  for (let flow = 0; flow < flows.count; flow++) {
    if (onlyPorts[flow] !== ABSENT) [flows.sport[flow], flows.dport[flow]] = [ABSENT, onlyPorts[flow]];
    const unflagged = flows.proto[flow] === TCP && (flows.srcFlags[flow] | flows.dstFlags[flow]) === 0;
    if (unflagged || flows.proto[flow] === ABSENT) flows.state[flow] = 0;
  }
  return orderByStart({ ...traffic, flows, packets, texts: texts.finish() });
}
