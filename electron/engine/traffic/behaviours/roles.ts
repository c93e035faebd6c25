import { sharedColumn } from '@shared/base/memory';
import { networks } from '@shared/network/addresses';
import { ABSENT, FIRST_USER_PORT, STATE, SYN, TCP, UDP } from '@shared/network/protocols';
import type { Groups } from '../../base/columns/groups';
import { KeyIndex } from '../../base/columns/key-index';
import { distinct, selectRows, splitRows } from '../../base/columns/rows';
import {
  FILE_SHARING,
  HOUSEKEEPING,
  isIcmp,
  isKnown,
  mostRequestBytes,
  portOf,
  protoOf,
  serviceOf,
  servicesNamed,
} from '../../network/ports';
import { markNetworks } from '../address-book';
import type { BehaviourId, FlowId } from '../ids';
import { textAt } from '../text-dictionary';
import type { Traffic } from '../traffic';
import { WAY, type Parties } from './parties';
import { DIRECTION, type Totals } from './totals';

/** What a behaviour's conduct shows it to be. A role earns a discount; it exempts from nothing. */
export const ROLE = {
  plain: 0,
  /** DNS, NTP and their like, where they behave as such. */
  housekeeping: 1,
  /** Multicast, broadcast, link-local traffic, DHCP, ICMP notices and traceroute. */
  chatter: 2,
  /** Answers whose question was not seen: backscatter, and late packets of closed connections. */
  reply: 3,
  /** Part of a peer-to-peer swarm, where failures and timers are the rule. */
  peer: 4,
  /** A proxy or resolver hands on what its clients asked for. */
  relay: 5,
} as const;

export const isRoutine = (role: number): boolean => role !== ROLE.plain;

const LINK_LOCAL = networks('169.254.0.0/16', 'fe80::/10');
const DHCP = servicesNamed('dhcp');
/** Protocols that are no housekeeping, whatever port they hide on. */
const INTRUDERS = new Set(['http', 'ssh', 'irc', 'telnet', 'openvpn', 'wireguard', 'socks']);
/** Without ports, answered datagrams up to this size cannot be told from DNS and NTP. */
const QUESTION_BYTES = 110;
const TRACEROUTE = { first: 33434, last: 33534 };
const FEWEST_CLIENT_PORTS = 8;
/** A swarm has this many peers that answer, on half as many ports: a scanner finds its victims on a few. */
const SWARM_PEERS = 10;
/** Fewer answers than this, and the host is searching rather than sharing. */
const SWARM_ANSWER_SHARE = 0.1;
/** The smallest block that BitTorrent trades. */
const PIECE_BYTES = 16_384;

export const isSwarm = (tried: number, peers: number, ports: number): boolean =>
  peers >= Math.max(SWARM_PEERS, SWARM_ANSWER_SHARE * tried) && ports >= SWARM_PEERS / 2;

function markSwarms(role: Uint8Array, hosts: number, totals: Totals): void {
  const { src, dst, service, served, direction, srcBytes, dstBytes } = totals;
  const onUserPort = (behaviour: BehaviourId): boolean =>
    role[behaviour] === ROLE.plain &&
    portOf(service[behaviour]) >= FIRST_USER_PORT &&
    !isKnown(service[behaviour]);
  const [tried, peers, ports] = Array.from({ length: 3 }, () => new Uint32Array(hosts));
  const shares = new Uint8Array(hosts);
  const seen = new KeyIndex();
  for (let behaviour = 0; behaviour < role.length; behaviour++) {
    if (
      direction[behaviour] !== DIRECTION.outbound ||
      !(onUserPort(behaviour) || role[behaviour] === ROLE.peer)
    )
      continue;
    const host = src[behaviour];
    tried[host]++;
    if (served[behaviour] === 0) continue;
    // Programs that share look for peers over UDP, or else move files, for all that a log without sizes can tell.
    const bytes = srcBytes[behaviour] + dstBytes[behaviour] || Infinity;
    if (protoOf(service[behaviour]) === UDP || bytes >= PIECE_BYTES * served[behaviour]) shares[host] = 1;
    if (seen.size === seen.add(host, dst[behaviour], 0)) peers[host]++;
    if (seen.size === seen.add(host, service[behaviour], 1)) ports[host]++;
  }
  const swarms = (host: number): boolean =>
    shares[host] === 1 && isSwarm(tried[host], peers[host], ports[host]);
  for (let behaviour = 0; behaviour < role.length; behaviour++) {
    if (direction[behaviour] === DIRECTION.internal) continue;
    const host = direction[behaviour] === DIRECTION.outbound ? src[behaviour] : dst[behaviour];
    if (swarms(host) && onUserPort(behaviour)) role[behaviour] = ROLE.peer;
  }
}

/** One port that sends to ever new client ports, and opens nothing, answers questions that were broadcast or long past. */
function markAnswers(
  role: Uint8Array,
  { flows }: Traffic,
  { offsets, members }: Groups,
  { src, service }: Totals,
): void {
  const first = (behaviour: BehaviourId): FlowId => members[offsets[behaviour]];
  const opens = (flow: FlowId): boolean =>
    flows.proto[flow] === TCP
      ? flows.state[flow] === STATE.S0 || flows.state[flow] === STATE.REJ || flows.state[flow] === 0
      : flows.dstPackets[flow] > 0;
  const unopened = selectRows(
    role.length,
    (behaviour) =>
      role[behaviour] === ROLE.plain &&
      flows.sport[first(behaviour)] !== ABSENT &&
      !opens(first(behaviour)) &&
      !isKnown(service[behaviour]),
  );
  for (const own of splitRows(
    unopened,
    FEWEST_CLIENT_PORTS,
    src,
    (behaviour) => flows.sport[first(behaviour)],
  )) {
    const areClientPorts = own.every((behaviour) => portOf(service[behaviour]) >= FIRST_USER_PORT);
    if (areClientPorts && distinct(own, service) >= Math.max(FEWEST_CLIENT_PORTS, own.length / 2))
      for (const behaviour of own) role[behaviour] = ROLE.reply;
  }
}

function markRelays(role: Uint8Array, { flows }: Traffic, parties: Parties, { src, party }: Totals): void {
  const askedOf = new KeyIndex();
  for (let flow = 0; flow < flows.count; flow++) {
    // A look-up at a resolver does not excuse the resolver's own connections to that domain.
    if (parties.way[flow] === WAY.proxy) askedOf.add(flows.dst[flow], parties.domain[parties.of[flow]]);
  }
  if (askedOf.size === 0) return;
  for (let behaviour = 0; behaviour < role.length; behaviour++) {
    if (party[behaviour] !== 0 && askedOf.find(src[behaviour], parties.domain[party[behaviour]]) >= 0)
      role[behaviour] = ROLE.relay;
  }
}

export function assignRoles(
  traffic: Traffic,
  parties: Parties,
  behaviours: Groups,
  totals: Totals,
): Uint8Array {
  const { count, offsets, members } = behaviours;
  const { flows, texts, addresses } = traffic;
  const { src, dst, service, direction, served, failed, srcPackets, dstPackets, srcBytes } = totals;
  const isLinkLocal = markNetworks(addresses, LINK_LOCAL);
  const role = sharedColumn(Uint8Array, count);

  const keepsHouse = (behaviour: BehaviourId): boolean => {
    if (!HOUSEKEEPING.has(service[behaviour])) return false;
    const content = flows.service[members[offsets[behaviour]]];
    if (content !== 0 && INTRUDERS.has(textAt(texts, content))) return false;
    // Datagrams often go unanswered, so there it is their size that must fit.
    if (protoOf(service[behaviour]) === UDP)
      return srcBytes[behaviour] <= mostRequestBytes(service[behaviour]) * srcPackets[behaviour];
    return served[behaviour] >= failed[behaviour] || direction[behaviour] !== DIRECTION.outbound;
  };

  const isReply = (behaviour: BehaviourId): boolean => {
    const [proto, first] = [protoOf(service[behaviour]), members[offsets[behaviour]]];
    const isTried = served[behaviour] + failed[behaviour] > 0;
    if (srcPackets[behaviour] === 0 && dstPackets[behaviour] > 0 && !isTried) return true;
    const lacksSyn = flows.srcFlags[first] !== 0 && (flows.srcFlags[first] & SYN) === 0;
    const wasOpened =
      proto === TCP && flows.state[first] !== 0 && flows.state[first] !== STATE.OTH && isTried && !lacksSyn;
    if (wasOpened || !isKnown(serviceOf(proto, flows.sport[first]))) return false;
    // Address translation gives the clients of NTP any port, low ones too.
    if (proto === UDP && HOUSEKEEPING.has(serviceOf(UDP, flows.sport[first]))) return true;
    return portOf(service[behaviour]) >= FIRST_USER_PORT && (!isKnown(service[behaviour]) || !isTried);
  };

  const roleOf = (behaviour: BehaviourId): number => {
    const proto = protoOf(service[behaviour]);
    const port = portOf(service[behaviour]);
    if (
      direction[behaviour] === DIRECTION.group ||
      isLinkLocal[src[behaviour]] ||
      isLinkLocal[dst[behaviour]]
    )
      return ROLE.chatter;
    // Protocol 0 is what some exporters make of ARP and other frames that are not IP.
    if (proto === 0 || DHCP.has(service[behaviour])) return ROLE.chatter;
    if (isIcmp(proto)) return served[behaviour] + failed[behaviour] === 0 ? ROLE.chatter : ROLE.plain;
    if (port === ABSENT) {
      const asks = proto === UDP && srcBytes[behaviour] <= QUESTION_BYTES * srcPackets[behaviour];
      return asks && served[behaviour] > 0 ? ROLE.housekeeping : ROLE.plain;
    }
    if (keepsHouse(behaviour)) return ROLE.housekeeping;
    if (FILE_SHARING.has(service[behaviour]) && direction[behaviour] === DIRECTION.outbound) return ROLE.peer;
    if (proto === UDP && port >= TRACEROUTE.first && port <= TRACEROUTE.last) return ROLE.chatter;
    return isReply(behaviour) ? ROLE.reply : ROLE.plain;
  };
  for (let behaviour = 0; behaviour < count; behaviour++) role[behaviour] = roleOf(behaviour);
  markSwarms(role, addresses.count, totals);
  markAnswers(role, traffic, behaviours, totals);
  markRelays(role, traffic, parties, totals);
  return role;
}
