import { sharedColumn } from '@shared/base/memory';
import { groupRows, type Groups } from '../../base/columns/groups';
import { DESKTOP, PROGRAM_LOGIN, SERVICE_COUNT, servicesNamed } from '../../network/ports';
import type { BehaviourId } from '../ids';
import { SIDE, type Sides } from '../sides';
import type { Traffic } from '../traffic';
import { judgeAttempts, type Attempts } from './attempts';
import { WAY, type Parties } from './parties';
import { assignRoles, ROLE } from './roles';
import { addUp, DIRECTION, type Totals } from './totals';

/** What the detectors share, counted once. Columns are per behaviour unless they say otherwise. */
export interface Census extends Attempts, Totals {
  /** See ROLE. */
  role: Uint8Array;
  /** The inside hosts that call its party: any name under the same domain, or else the same address. */
  clients: Uint32Array;
  /** Per service, the inside hosts that were served on it. */
  users: Uint32Array;
  /** Inside hosts that were served at all. */
  activeHosts: number;
  /** Per address code, 1 for an inside host that keeps house for itself, but neither browses nor acts as a PC or server. */
  isAppliance: Uint8Array;
  /** Per address code, 1 for an inside host that visits as many outside parties as a person does. */
  browses: Uint8Array;
  /** Of the outbound behaviours, the share whose address a DNS answer had given. */
  lookedUpShare: number;
}

export interface Grouped {
  traffic: Traffic;
  sides: Sides;
  parties: Parties;
  conversations: Groups;
  behaviours: Groups;
}

export type Counted = Grouped & { census: Census };

/** One page in a browser brings about this many parties. */
export const FEW_PARTIES = 25;
export const CHORES = servicesNamed('dns', 'ntp', 'dhcp');
/** More than a scanner or a guesser gets for an answer. */
const SESSION_BYTES = 50_000;

/** Per address code, 1 for a host at which others log in, share files or query a database. */
function markServers(hosts: number, { dst, service, served, direction, dstBytes }: Totals): Uint8Array {
  const isServer = new Uint8Array(hosts);
  for (let behaviour = 0; behaviour < dst.length; behaviour++) {
    if (direction[behaviour] !== DIRECTION.internal || served[behaviour] === 0) continue;
    const isWork = DESKTOP.has(service[behaviour]) || PROGRAM_LOGIN.has(service[behaviour]);
    if (isWork && dstBytes[behaviour] >= SESSION_BYTES) isServer[dst[behaviour]] = 1;
  }
  return isServer;
}

function countUsers(
  { traffic, sides, parties, behaviours }: Grouped,
  totals: Totals,
  role: Uint8Array,
): Pick<Census, 'clients' | 'users' | 'activeHosts' | 'isAppliance' | 'browses'> {
  const { src, dst, party, service, served, direction } = totals;
  const hosts = traffic.addresses.count;
  const targetOf = (behaviour: BehaviourId): number =>
    party[behaviour] === 0 ? dst[behaviour] : hosts + parties.domain[party[behaviour]];
  const [callers, lastCaller] = [0, 1].map(() => new Uint32Array(hosts + parties.names.count));
  const [users, lastUser] = [sharedColumn(Uint32Array, SERVICE_COUNT), new Uint32Array(SERVICE_COUNT)];
  const [isAppliance, browses] = [0, 1].map(() => sharedColumn(Uint8Array, hosts));
  const isServer = markServers(hosts, totals);
  const { offsets, members } = groupRows(behaviours.count, hosts, (behaviour) =>
    sides[src[behaviour]] === SIDE.inside && role[behaviour] !== ROLE.relay ? src[behaviour] : -1,
  );
  let activeHosts = 0;
  for (let host = 1; host < hosts; host++) {
    let [isActive, doesChores, isDesktop, strangers] = [false, false, false, 0];
    for (let at = offsets[host]; at < offsets[host + 1]; at++) {
      const behaviour = members[at];
      doesChores ||= CHORES.has(service[behaviour]);
      isDesktop ||=
        DESKTOP.has(service[behaviour]) && (served[behaviour] > 0 || role[behaviour] === ROLE.chatter);
      if (role[behaviour] === ROLE.peer) continue;
      // Resolvers ask for what their clients want, so asking for a domain is not yet using it.
      const isQuestion = parties.way[behaviours.members[behaviours.offsets[behaviour]]] === WAY.resolver;
      const target = isQuestion ? dst[behaviour] : targetOf(behaviour);
      if (lastCaller[target] !== host) {
        lastCaller[target] = host;
        callers[target]++;
        if (
          direction[behaviour] === DIRECTION.outbound &&
          role[behaviour] === ROLE.plain &&
          served[behaviour] > 0
        )
          strangers++;
      }
      if (served[behaviour] === 0) continue;
      isActive = true;
      if (lastUser[service[behaviour]] !== host) users[service[behaviour]]++;
      lastUser[service[behaviour]] = host;
    }
    if (isActive) activeHosts++;
    if (strangers > FEW_PARTIES) browses[host] = 1;
    else if (doesChores && !isDesktop && !isServer[host]) isAppliance[host] = 1;
  }
  const clients = sharedColumn(Uint32Array, behaviours.count);
  for (let behaviour = 0; behaviour < clients.length; behaviour++)
    clients[behaviour] = callers[targetOf(behaviour)];
  return { clients, users, activeHosts, isAppliance, browses };
}

function shareLookedUp(
  { parties, behaviours }: Grouped,
  { direction, served }: Totals,
  role: Uint8Array,
): number {
  let [all, lookedUp] = [0, 0];
  for (let behaviour = 0; behaviour < behaviours.count; behaviour++) {
    if (
      direction[behaviour] !== DIRECTION.outbound ||
      role[behaviour] !== ROLE.plain ||
      served[behaviour] === 0
    )
      continue;
    const last = behaviours.members[behaviours.offsets[behaviour + 1] - 1];
    if (parties.way[last] === WAY.proxy) continue;
    all++;
    lookedUp += parties.wasLookedUp[last];
  }
  return lookedUp / (all + 1);
}

export function takeCensus(grouped: Grouped): Census {
  const { traffic, sides, parties, conversations, behaviours } = grouped;
  const attempts = judgeAttempts(traffic.flows, conversations);
  const totals = addUp(traffic.flows, sides, parties, behaviours, attempts);
  const role = assignRoles(traffic, parties, behaviours, totals);
  return {
    ...attempts,
    ...totals,
    role,
    ...countUsers(grouped, totals, role),
    lookedUpShare: shareLookedUp(grouped, totals, role),
  };
}
