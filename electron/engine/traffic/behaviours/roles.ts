import { sharedColumn } from '@shared/base/memory';
import { networks } from '@shared/network/addresses';
import { ABSENT, FIRST_USER_PORT, STATE, TCP, UDP } from '@shared/network/protocols';
import type { Groups } from '../../base/columns/groups';
import { KeyIndex } from '../../base/columns/key-index';
import {
  FILE_SHARING,
  HOUSEKEEPING,
  isIcmp,
  isKnown,
  portOf,
  protoOf,
  serviceOf,
  udp,
} from '../../network/ports';
import { markNetworks } from '../address-book';
import type { Traffic } from '../traffic';
import type { Tallies } from './census';

/** What a conversation is, as far as that can be told before anything is judged. */
export const ROLE = {
  plain: 0,
  /** DNS, NTP and their like. */
  housekeeping: 1,
  /** Multicast, broadcast, link-local traffic, DHCP, ICMP notices and traceroute. */
  chatter: 2,
  /** Answers whose question was not seen: backscatter, and late packets of closed connections. */
  reply: 3,
  /** Part of a peer-to-peer swarm, where failures and timers are the rule. */
  peer: 4,
} as const;

export const isRoutine = (role: number): boolean => role !== ROLE.plain;

const NO_SINGLE_HOST = networks(
  ...['0.0.0.0/32', '169.254.0.0/16', '224.0.0.0/4', '255.255.255.255/32', '::/128', 'fe80::/10', 'ff00::/8'],
);
const DHCP = new Set(udp(67, 68, 546, 547));
/** Without ports, answered datagrams up to this size cannot be told from DNS and NTP. */
const QUESTION_BYTES = 110;
const TRACEROUTE = { first: 33434, last: 33534 };
/** A swarm has this many peers that answer, on half as many ports: a scanner finds its victims on a few. */
const SWARM_PEERS = 10;
/** Fewer answers than this, and the host is searching rather than sharing. */
const SWARM_ANSWER_SHARE = 0.1;

/** An inside address that ends in 255 is taken for a broadcast address, unless it is seen to send. */
function markGroupAddresses({ addresses }: Traffic, inside: Uint8Array, tallies: Tallies): Uint8Array {
  const { src, dst, srcPackets, dstPackets } = tallies;
  const sends = new Uint8Array(addresses.count);
  for (let row = 0; row < src.length; row++) {
    if (srcPackets[row] > 0) sends[src[row]] = 1;
    if (dstPackets[row] > 0) sends[dst[row]] = 1;
  }
  const marks = markNetworks(addresses, NO_SINGLE_HOST);
  for (let code = 1; code < addresses.count; code++) {
    if (
      inside[code] &&
      !sends[code] &&
      addresses.words[4 * code] === 0 &&
      (addresses.words[4 * code + 3] & 255) === 255
    )
      marks[code] = 1;
  }
  return marks;
}

function markSwarms(role: Uint8Array, inside: Uint8Array, { src, dst, service, served }: Tallies): void {
  const onUserPort = (row: number): boolean =>
    role[row] === ROLE.plain && portOf(service[row]) >= FIRST_USER_PORT && !isKnown(service[row]);
  const [tried, peers, ports] = Array.from({ length: 3 }, () => new Uint32Array(inside.length));
  const seen = new KeyIndex();
  for (let row = 0; row < role.length; row++) {
    if (inside[dst[row]] || !(onUserPort(row) || role[row] === ROLE.peer)) continue;
    const host = src[row];
    tried[host]++;
    if (served[row] === 0) continue;
    if (seen.size === seen.add(host, dst[row], 0)) peers[host]++;
    if (seen.size === seen.add(host, service[row], 1)) ports[host]++;
  }
  const swarms = (host: number): boolean =>
    peers[host] >= Math.max(SWARM_PEERS, SWARM_ANSWER_SHARE * tried[host]) && ports[host] >= SWARM_PEERS / 2;
  for (let row = 0; row < role.length; row++) {
    const [from, to] = [src[row], dst[row]];
    if (((swarms(from) && !inside[to]) || (swarms(to) && !inside[from])) && onUserPort(row))
      role[row] = ROLE.peer;
  }
}

export function assignRoles(
  traffic: Traffic,
  inside: Uint8Array,
  { count, offsets, members }: Groups,
  tallies: Tallies,
): Uint8Array {
  const { sport, state } = traffic.flows;
  const { src, dst, service, served, failed, srcPackets, dstPackets, srcBytes } = tallies;
  const isGroup = markGroupAddresses(traffic, inside, tallies);
  const role = sharedColumn(Uint8Array, count);

  const roleOf = (row: number): number => {
    const proto = protoOf(service[row]);
    const port = portOf(service[row]);
    // Protocol 0 is what some exporters make of ARP and other frames that are not IP.
    if (isGroup[src[row]] || isGroup[dst[row]] || proto === 0) return ROLE.chatter;
    if (isIcmp(proto)) return served[row] + failed[row] === 0 ? ROLE.chatter : ROLE.plain;
    if (port === ABSENT) {
      const asks = proto === UDP && srcBytes[row] <= QUESTION_BYTES * srcPackets[row];
      return asks && served[row] > 0 ? ROLE.housekeeping : ROLE.plain;
    }
    if (srcPackets[row] === 0 && dstPackets[row] > 0 && served[row] === 0) return ROLE.reply;
    if (DHCP.has(service[row])) return ROLE.chatter;
    if (HOUSEKEEPING.has(service[row])) return ROLE.housekeeping;
    if (FILE_SHARING.has(service[row]) && inside[src[row]] && !inside[dst[row]]) return ROLE.peer;
    if (proto === UDP && port >= TRACEROUTE.first && port <= TRACEROUTE.last) return ROLE.chatter;
    const first = members[offsets[row]];
    const opened =
      proto === TCP && state[first] !== 0 && state[first] !== STATE.OTH && served[row] + failed[row] > 0;
    const fromServer = port >= FIRST_USER_PORT && !opened && isKnown(serviceOf(proto, sport[first]));
    return fromServer && (!isKnown(service[row]) || served[row] + failed[row] === 0)
      ? ROLE.reply
      : ROLE.plain;
  };
  for (let row = 0; row < count; row++) role[row] = roleOf(row);
  markSwarms(role, inside, tallies);
  return role;
}
