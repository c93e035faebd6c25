import type { TimeRange } from '@shared/base/time';
import type { Health } from '@shared/traffic/capture';
import { KeyIndex } from '../../base/columns/key-index';
import type { AddressBook } from '../../traffic/address-book';
import { findText } from '../../traffic/text-dictionary';
import type { HostNames, Traffic } from '../../traffic/traffic';
import { turnPackets, type Assembled } from '../assembly/flow-assembler';
import { emptyTraffic, hostNamesOf, orderByStart } from '../assembly/merge-traffic';
import { NAMING_WORDS } from './application/host-namer';

/** What a pass over captures has found, in order of appearance. */
export interface Reading
  extends Assembled, Pick<Traffic, 'files' | 'addresses' | 'texts' | 'packets' | 'health'> {
  /** Of the packets that have a time. */
  span: TimeRange;
  namings: Int32Array;
  /** By file: the packets that repeat others. */
  copies: number[];
  outsideRange: number;
}

/** A mirror port makes copies of half the packets. */
const MOSTLY = 0.8;

/** No domain ends in a digit, or has a colon near its end, as an IPv6 address does. */
function endsAsAddress(bytes: Uint8Array, start: number, end: number): boolean {
  for (let at = Math.max(start, end - 6); at < end; at++) if (bytes[at] === 0x3a) return true;
  return bytes[end - 1] <= 0x39;
}

/** Adds to `pairs` the address code and name of each host that the traffic holds. */
function addNamed({ count, words }: AddressBook, namings: Int32Array, pairs: KeyIndex): void {
  const known = new KeyIndex(count);
  for (let at = 0; at < 4 * count; at += 4) known.add(words[at], words[at + 1], words[at + 2], words[at + 3]);
  for (let at = 0; at < namings.length; at += NAMING_WORDS) {
    const code = known.find(namings[at], namings[at + 1], namings[at + 2], namings[at + 3]);
    if (code > 0) pairs.add(code, namings[at + 4]);
  }
}

/** What DNS and DHCP said comes first, then what clients called the servers that answered them. */
function hostNamesIn({ flows, addresses, texts, namings }: Reading): HostNames {
  const { bytes, offsets } = texts;
  const pairs = new KeyIndex();
  if (namings.length > 0) addNamed(addresses, namings, pairs);
  const [http, tls, quic] = ['http', 'tls', 'quic'].map((service) => findText(texts, service));
  for (let flow = 0; flow < flows.count; flow++) {
    const [name, service] = [flows.name[flow], flows.service[flow]];
    const namesServer = service === http || service === tls || service === quic;
    if (name === 0 || flows.dstPackets[flow] === 0 || !namesServer) continue;
    // A request whose target is no path goes to a proxy.
    const isAddress = endsAsAddress(bytes, offsets[name], offsets[name + 1]);
    const isProxied = flows.url[flow] !== 0 && bytes[offsets[flows.url[flow]]] !== 0x2f;
    if (!isAddress && !isProxied) pairs.add(flows.dst[flow], name);
  }
  return hostNamesOf(pairs);
}

function healthOf({ health, files, flows, packets, copies, outsideRange }: Reading): Health {
  const { skipped, warnings } = health;
  for (const [at, { name, records }] of files.entries()) {
    health.duplicatePackets += copies[at];
    if (at > 0 && copies[at] > MOSTLY * records)
      warnings.push(`${name}: it repeats packets of another file, which count once`);
  }
  if (health.duplicatePackets > 0) skipped.duplicate = health.duplicatePackets;
  if (outsideRange > 0) skipped['outside the time range'] = outsideRange;
  if (outsideRange > 0 && packets.count === 0)
    warnings.push(`${files[0].name}: no packet lies in the time range`);
  if (packets.count > 0 && flows.count === 0) {
    const [[reason]] = Object.entries(skipped).sort((a, b) => b[1] - a[1]);
    warnings.push(`${files[0].name}: no packet joined a flow (mostly ${reason})`);
  }
  return { ...health, malformed: Object.fromEntries(Object.entries(health.malformed).sort()) };
}

export function trafficOf(reading: Reading): Traffic {
  const { files, flows, addresses, texts, packets, span } = reading;
  const times = span.start <= span.end;
  turnPackets(packets, reading.turned);
  return orderByStart({
    ...emptyTraffic(),
    files,
    flows,
    addresses,
    texts,
    packets,
    packetCount: packets.count,
    span: times ? span : null,
    hostNames: hostNamesIn(reading),
    provides: {
      addresses: true,
      ports: true,
      times,
      states: true,
      sizes: true,
      packets: true,
      payload: true,
      labels: false,
    },
    health: healthOf(reading),
  });
}
