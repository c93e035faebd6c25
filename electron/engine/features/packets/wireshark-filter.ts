import type { WiresharkFilter } from '@shared/api/packets';
import { UserError } from '@shared/base/errors';
import { isIpv4 } from '@shared/network/addresses';
import { ABSENT, ICMP, ICMP6, protocolName, SCTP, TCP, UDP } from '@shared/network/protocols';
import { addressText, addressWords, NO_ADDRESS } from '../../traffic/address-book';
import type { Traffic } from '../../traffic/traffic';

/** More than these make a filter that nobody can read, and Wireshark's filter bar slow. */
const MAX_FLOWS = 8;
const MAX_MEMBERS = 300;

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

function kindsOf({ flows, addresses }: Traffic, selected: Iterable<number>): Kind[] {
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
  }
  return [...kinds.values()];
}

/** Nothing, where the members are too many to list or one is absent. */
function among(field: string, members: Set<number>, text: (member: number) => string = String): string {
  if (members.size > MAX_MEMBERS || members.has(ABSENT)) return '';
  const texts = [...members].map(text);
  return members.size === 1 ? `${field} == ${texts[0]}` : `${field} in {${texts.join(', ')}}`;
}

function clauseOf(traffic: Traffic, { proto, layer, src, dst, sport, dport, start, end }: Kind): string {
  const name = proto === ICMP6 ? 'icmpv6' : protocolName(proto);
  const terms = [src, dst].map((hosts) =>
    among(`${layer}.addr`, hosts, (code) => addressText(traffic.addresses, code)),
  );
  if ([TCP, UDP, SCTP].includes(proto)) {
    // Many source ports are ephemeral ones, which tell nothing.
    const ports = [sport.size <= MAX_FLOWS ? among(`${name}.port`, sport) : '', among(`${name}.port`, dport)];
    terms.push(...(ports.some(Boolean) ? ports : [name]));
  } else if (proto === ICMP || proto === ICMP6) terms.push(name);
  else terms.push(proto === ABSENT ? layer : `${layer === 'ip' ? 'ip.proto' : 'ipv6.nxt'} == ${proto}`);
  if (traffic.provides.times) {
    const slack = Math.max(1e-6, traffic.health.clockPrecision);
    terms.push(
      `frame.time_epoch >= ${(start - slack).toFixed(6)}`,
      `frame.time_epoch <= ${(end + slack).toFixed(6)}`,
    );
  }
  return [...new Set(terms)].filter(Boolean).join(' && ');
}

/** A display filter for the packets of the flows. A few flows are named one by one, and more by what they share. */
export function wiresharkFilter(traffic: Traffic, flows: Uint32Array): WiresharkFilter {
  const isExact = flows.length <= MAX_FLOWS;
  const kinds = isExact ? [...flows].flatMap((flow) => kindsOf(traffic, [flow])) : kindsOf(traffic, flows);
  if (kinds.length === 0) throw new UserError('These records have no addresses to filter by.');
  const clauses = kinds.map((kind) => clauseOf(traffic, kind));
  return { text: clauses.length === 1 ? clauses[0] : `(${clauses.join(') || (')})`, isExact };
}
