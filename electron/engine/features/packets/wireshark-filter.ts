import type { WiresharkFilter } from '@shared/api/packets';
import { UserError } from '@shared/base/errors';
import { isIpv4 } from '@shared/network/addresses';
import { ABSENT, ICMP, ICMP6, protocolName, SCTP, TCP, UDP } from '@shared/network/protocols';
import { addressText, addressWords, NO_ADDRESS } from '../../traffic/address-book';
import { FlowPackets } from '../../traffic/flow-packets';
import { frameNumber } from '../../traffic/packet-index';
import type { Traffic } from '../../traffic/traffic';

/** More than these make a filter that nobody can read, and Wireshark's filter bar slow. */
const MAX_FLOWS = 8;
const MAX_MEMBERS = 300;
const MAX_FRAME_RUNS = 3000;

/** Wireshark sees ports only in the one fragment that completes a datagram. */
const IS_FRAGMENT = { ip: 'ip.flags.mf == 1 || ip.frag_offset > 0', ipv6: 'ipv6.fraghdr' };
/** In IPv6, the last of any extension headers names the protocol. */
const PROTOCOL_FIELDS = {
  ip: ['ip.proto', 'ah.next_header'],
  ipv6: [
    'ipv6.nxt',
    'ipv6.hopopts.nxt',
    'ipv6.routing.nxt',
    'ipv6.fraghdr.nxt',
    'ipv6.dstopts.nxt',
    'ah.next_header',
  ],
};

/** Flows of one protocol and IP version. */
interface Kind {
  proto: number;
  layer: 'ip' | 'ipv6';
  src: Set<number>;
  dst: Set<number>;
  sport: Set<number>;
  dport: Set<number>;
  start: number;
  end: number;
}

function kindsOf(traffic: Traffic, selected: Iterable<number>): Kind[] {
  const { flows, addresses, packets } = traffic;
  const rows = new FlowPackets(traffic);
  const kinds = new Map<number, Kind>();
  for (const flow of selected) {
    if (flows.src[flow] === NO_ADDRESS) continue;
    const layer = isIpv4(addressWords(addresses, flows.src[flow])) ? 'ip' : 'ipv6';
    const proto = flows.proto[flow];
    const key = 2 * proto + (layer === 'ip' ? 0 : 1);
    let kind = kinds.get(key);
    if (!kind) {
      kind = {
        proto,
        layer,
        src: new Set(),
        dst: new Set(),
        sport: new Set(),
        dport: new Set(),
        start: Infinity,
        end: 0,
      };
      kinds.set(key, kind);
    }
    for (const column of ['src', 'dst', 'sport', 'dport'] as const) {
      if (kind[column].size <= MAX_MEMBERS) kind[column].add(flows[column][flow]);
    }
    kind.start = Math.min(kind.start, flows.start[flow]);
    kind.end = Math.max(kind.end, flows.start[flow] + (flows.duration[flow] || 0));
    // A datagram has one time, but each of its fragments has its own.
    for (const row of rows.all(flow)) {
      kind.start = Math.min(kind.start, packets.time[row]);
      kind.end = Math.max(kind.end, packets.time[row]);
    }
  }
  return [...kinds.values()];
}

/** Nothing, where the members are too many to list or one is absent. */
function among(field: string, members: Set<number>, text: (member: number) => string = String): string {
  if (members.size > MAX_MEMBERS || members.has(ABSENT)) return '';
  const texts = [...members].map(text);
  return members.size === 1 ? `${field} == ${texts[0]}` : `${field} in {${texts.join(', ')}}`;
}

function transportOf({ proto, layer, sport, dport }: Kind): string {
  const name = proto === ICMP6 ? 'icmpv6' : protocolName(proto);
  if (proto === ICMP || proto === ICMP6) return name;
  if (![TCP, UDP, SCTP].includes(proto))
    return PROTOCOL_FIELDS[layer].map((field) => `${field} == ${proto}`).join(' || ');
  // Many source ports are ephemeral ones, which tell nothing.
  const ports = [sport.size <= MAX_FLOWS ? among(`${name}.port`, sport) : '', among(`${name}.port`, dport)];
  return `(${[...new Set(ports)].filter(Boolean).join(' && ') || name})`;
}

function clauseOf(traffic: Traffic, kind: Kind): string {
  const { proto, layer, src, dst, start, end } = kind;
  const terms = [src, dst].map((hosts) =>
    among(`${layer}.addr`, hosts, (code) => addressText(traffic.addresses, code)),
  );
  terms.push(proto === ABSENT ? layer : `(${transportOf(kind)} || ${IS_FRAGMENT[layer]})`);
  if (traffic.provides.times) {
    const slack = Math.max(1e-6, traffic.health.clockPrecision);
    terms.push(
      `frame.time_epoch >= ${(start - slack).toFixed(6)}`,
      `frame.time_epoch <= ${(end + slack).toFixed(6)}`,
    );
  }
  return [...new Set(terms)].filter(Boolean).join(' && ');
}

/** Only frame numbers are exact: addresses and ports also match the flows in between, copies and quoting ICMP errors. */
function byFrames(traffic: Traffic, selected: Uint32Array): WiresharkFilter['byFrames'] {
  const { flows, packets, files } = traffic;
  const file = flows.file[selected[0]];
  const { name, firstPacket, packetCount } = files[file];
  if (packetCount === 0 || selected.some((flow) => flows.file[flow] !== file)) return undefined;
  const isSelected = new Uint8Array(flows.count);
  for (const flow of selected) isSelected[flow] = 1;
  const runs: [first: number, last: number][] = [];
  let frames = 0;
  for (let row = 0; row < packets.count; row++) {
    if (packets.flow[row] < 0 || !isSelected[packets.flow[row]]) continue;
    // A flow may go on in the next file.
    if (row < firstPacket || row >= firstPacket + packetCount) return undefined;
    const [frame, run] = [frameNumber(traffic, row), runs.at(-1)];
    frames++;
    if (run?.[1] === frame - 1) run[1] = frame;
    else if (runs.push([frame, frame]) > MAX_FRAME_RUNS) return undefined;
  }
  const members = runs.map(([first, last]) => (first === last ? first : `${first}..${last}`));
  return { text: `frame.number in {${members.join(', ')}}`, frames, file: name };
}

/** Display filters for the packets of the flows. By their ends, a few flows are named one by one, and more by what they share. */
export function wiresharkFilter(traffic: Traffic, flows: Uint32Array): WiresharkFilter {
  const kinds =
    flows.length <= MAX_FLOWS
      ? [...flows].flatMap((flow) => kindsOf(traffic, [flow]))
      : kindsOf(traffic, flows);
  if (kinds.length === 0) throw new UserError('These records have no addresses to filter by.');
  const clauses = kinds.map((kind) => clauseOf(traffic, kind));
  return {
    byEnds: clauses.length === 1 ? clauses[0] : `(${clauses.join(') || (')})`,
    byFrames: byFrames(traffic, flows),
  };
}
