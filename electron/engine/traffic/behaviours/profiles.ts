import { sharedColumn } from '@shared/base/memory';
import { TCP } from '@shared/network/protocols';
import { membersOf } from '../../base/columns/groups';
import { KeyIndex } from '../../base/columns/key-index';
import type { Rows } from '../../base/columns/rows';
import { protoOf } from '../../network/ports';
import type { FlowTable } from '../flow-table';
import type { BehaviourId } from '../ids';
import { findText } from '../text-dictionary';
import { SERVED } from './attempts';
import type { Counted } from './census';
import { FEWEST_CALLS, rhythmOf } from './rhythm';

/** One row per behaviour. Each measure is surprising only when it is large. */
export interface Profiles {
  calls: Uint32Array;
  /** Calls that keep a rhythm. */
  beats: Float32Array;
  failures: Uint32Array;
  /** Seconds for which one connection stayed open, over all its slices. */
  life: Float32Array;
  /** Bytes sent beyond those received, and the other way round; 0 where the two are about even, as in a call. */
  sent: Float32Array;
  received: Float32Array;
  /** Packets a minute to which next to nothing comes back, outside TCP's transfers. */
  unanswered: Float32Array;
  /** The most flows begun within BURST_SECONDS. */
  burst: Float32Array;
  /** Connections open at a time, on average. */
  open: Float32Array;
  /** Different names asked for. */
  names: Float32Array;
  /** Requests that the server turned down, and logins. */
  refusals: Float32Array;
  refusedLogins: Float32Array;
}

export const BURST_SECONDS = 10;

const surplus = (bytes: number, back: number): number => (bytes > 2 * back ? bytes - back : 0);

export function burstOf({ start }: FlowTable, flows: Rows): number {
  let most = 0;
  for (let first = 0, last = 0; last < flows.length; last++) {
    while (start[flows[last]] - start[flows[first]] >= BURST_SECONDS) first++;
    most = Math.max(most, last - first + 1);
  }
  return most;
}

function minutesOf(
  { traffic: { flows }, behaviours: { offsets, members } }: Counted,
  behaviour: BehaviourId,
): number {
  const [first, last] = [members[offsets[behaviour]], members[offsets[behaviour + 1] - 1]];
  return (flows.start[last] + (flows.duration[last] || 0) - flows.start[first]) / 60;
}

function measureConnections({ traffic, behaviours, census }: Counted, { life, open }: Profiles): void {
  const { start, duration, sport } = traffic.flows;
  const { offsets, members } = behaviours;
  // By source port: when its present connection opened, and in which behaviour.
  const opened = new Float64Array(65537);
  const openedIn = new Int32Array(65537).fill(-1);
  for (let behaviour = 0; behaviour < behaviours.count; behaviour++) {
    let [seconds, end] = [0, 0];
    for (let at = offsets[behaviour]; at < offsets[behaviour + 1]; at++) {
      const flow = members[at];
      if (census.result[flow] !== SERVED || !(duration[flow] >= 0)) continue;
      const port = sport[flow] + 1;
      if (!census.continues[flow] || openedIn[port] !== behaviour) opened[port] = start[flow];
      openedIn[port] = behaviour;
      life[behaviour] = Math.max(life[behaviour], start[flow] + duration[flow] - opened[port]);
      seconds += duration[flow];
      end = Math.max(end, start[flow] + duration[flow]);
    }
    open[behaviour] = seconds / Math.max(BURST_SECONDS, end - start[members[offsets[behaviour]]]);
  }
}

function measureEvents({ traffic, behaviours }: Counted, { names, refusals, refusedLogins }: Profiles): void {
  const { dns, http, login } = traffic.events;
  const asked = new KeyIndex();
  for (let event = 0; event < dns.count; event++) {
    const behaviour = behaviours.of[dns.flow[event]];
    if (asked.size === asked.add(behaviour, dns.query[event])) names[behaviour]++;
  }
  for (let event = 0; event < http.count; event++)
    if (http.status[event] >= 400) refusals[behaviours.of[http.flow[event]]]++;
  const failure = findText(traffic.events.texts, 'failure');
  for (let event = 0; event < login.count; event++)
    if (login.result[event] === failure) refusedLogins[behaviours.of[login.flow[event]]]++;
}

export function profileBehaviours(scene: Counted): Profiles {
  const { traffic, behaviours, census } = scene;
  const { attempts, failed, served, service, srcBytes, dstBytes, srcPackets, dstPackets, oneSided } = census;
  const [beats, life, sent, received, unanswered, burst, open, names, refusals, refusedLogins] = Array.from(
    { length: 10 },
    () => sharedColumn(Float32Array, behaviours.count),
  );
  const profiles = {
    calls: attempts,
    beats,
    failures: failed,
    life,
    sent,
    received,
    unanswered,
    burst,
    open,
    names,
    refusals,
    refusedLogins,
  };
  for (let behaviour = 0; behaviour < behaviours.count; behaviour++) {
    // Where the answers were not counted, nothing is known of the balance.
    if (dstPackets[behaviour] > 0) sent[behaviour] = surplus(srcBytes[behaviour], dstBytes[behaviour]);
    received[behaviour] = surplus(dstBytes[behaviour], srcBytes[behaviour]);
    const isTransfer = protoOf(service[behaviour]) === TCP && served[behaviour] > 0;
    if (
      !isTransfer &&
      !oneSided &&
      srcBytes[behaviour] > 0 &&
      10 * dstPackets[behaviour] < srcPackets[behaviour]
    )
      unanswered[behaviour] = srcPackets[behaviour] / Math.max(1, minutesOf(scene, behaviour));
    if (
      !traffic.provides.times ||
      behaviours.offsets[behaviour + 1] - behaviours.offsets[behaviour] < FEWEST_CALLS
    )
      continue;
    const flows = membersOf(behaviours, behaviour);
    burst[behaviour] = burstOf(traffic.flows, flows);
    if (attempts[behaviour] >= FEWEST_CALLS) beats[behaviour] = rhythmOf(scene, flows)?.beats ?? 0;
  }
  measureConnections(scene, profiles);
  measureEvents(scene, profiles);
  return profiles;
}
