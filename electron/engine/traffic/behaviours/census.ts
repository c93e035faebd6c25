import { sharedColumn } from '@shared/base/memory';
import { groupRows, type Groups } from '../../base/columns/groups';
import { selectRows, sum } from '../../base/columns/rows';
import { SERVICE_COUNT, serviceOf } from '../../network/ports';
import type { Traffic } from '../traffic';
import { FAILED, judgeAttempts, SERVED, type Attempts } from './attempts';
import { assignRoles, ROLE } from './roles';

/** One row per conversation. */
export interface Tallies {
  src: Uint32Array;
  dst: Uint32Array;
  /** See `serviceOf`. */
  service: Uint32Array;
  /** Flows, with retries and slices merged. */
  attempts: Uint32Array;
  /** Flows that got service, and attempts that did not. */
  served: Uint32Array;
  failed: Uint32Array;
  srcPackets: Float32Array;
  dstPackets: Float32Array;
  srcBytes: Float32Array;
  dstBytes: Float32Array;
}

/** What the behaviour detectors share, counted once. Columns are per conversation unless they say otherwise. */
export interface Census extends Attempts, Tallies {
  /** See ROLE. */
  role: Uint8Array;
  /** Per address code, the inside hosts that it served. */
  clients: Uint32Array;
  /** Per service, the inside hosts that were served on it. */
  users: Uint32Array;
  /** Inside hosts that were served at all. */
  activeHosts: number;
  /** Per address code, 1 if the traffic gives it a name, and the share of the outside servers for which it does. */
  named: Uint8Array;
  namedShare: number;
}

function tally({ flows }: Traffic, { count, of }: Groups, { result, continues }: Attempts): Tallies {
  const whole = (): Uint32Array => sharedColumn(Uint32Array, count);
  const real = (): Float32Array => sharedColumn(Float32Array, count);
  const [src, dst, service, attempts, served, failed] = Array.from({ length: 6 }, whole);
  const [srcPackets, dstPackets, srcBytes, dstBytes] = Array.from({ length: 4 }, real);
  for (let flow = 0; flow < flows.count; flow++) {
    const row = of[flow];
    if (attempts[row] === 0) {
      src[row] = flows.src[flow];
      dst[row] = flows.dst[flow];
      service[row] = serviceOf(flows.proto[flow], flows.dport[flow]);
    }
    if (!continues[flow]) attempts[row]++;
    if (result[flow] === SERVED) served[row]++;
    else if (result[flow] === FAILED && !continues[flow]) failed[row]++;
    srcPackets[row] += flows.srcPackets[flow];
    dstPackets[row] += flows.dstPackets[flow];
    srcBytes[row] += flows.srcBytes[flow];
    dstBytes[row] += flows.dstBytes[flow];
  }
  return { src, dst, service, attempts, served, failed, srcPackets, dstPackets, srcBytes, dstBytes };
}

function markNamed(
  { hostNames }: Traffic,
  inside: Uint8Array,
  clients: Uint32Array,
): Pick<Census, 'named' | 'namedShare'> {
  const named = sharedColumn(Uint8Array, inside.length);
  for (const code of hostNames.address) named[code] = 1;
  const servers = selectRows(inside.length, (code) => clients[code] > 0 && !inside[code]);
  return { named, namedShare: sum(servers, named) / (servers.length + 1) };
}

export function takeCensus(traffic: Traffic, inside: Uint8Array, conversations: Groups): Census {
  const attempts = judgeAttempts(traffic.flows, conversations);
  const tallies = tally(traffic, conversations, attempts);
  const role = assignRoles(traffic, inside, conversations, tallies);
  const { src, dst, service, served } = tallies;

  const clients = sharedColumn(Uint32Array, traffic.addresses.count);
  const users = sharedColumn(Uint32Array, SERVICE_COUNT);
  const lastClient = new Uint32Array(clients.length);
  const lastUser = new Uint32Array(users.length);
  const { offsets, members } = groupRows(conversations.count, clients.length, (row) =>
    inside[src[row]] && served[row] > 0 && role[row] !== ROLE.peer ? src[row] : -1,
  );
  let activeHosts = 0;
  for (let host = 1; host < clients.length; host++) {
    if (offsets[host + 1] > offsets[host]) activeHosts++;
    for (let at = offsets[host]; at < offsets[host + 1]; at++) {
      const row = members[at];
      if (lastClient[dst[row]] !== host) clients[dst[row]]++;
      if (lastUser[service[row]] !== host) users[service[row]]++;
      lastClient[dst[row]] = lastUser[service[row]] = host;
    }
  }
  return {
    ...attempts,
    ...tallies,
    role,
    clients,
    users,
    activeHosts,
    ...markNamed(traffic, inside, clients),
  };
}
