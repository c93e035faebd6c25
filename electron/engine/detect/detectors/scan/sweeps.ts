import { membersOf } from '../../../base/columns/groups';
import { countRows, selectRows, splitRows, type Rows } from '../../../base/columns/rows';
import { FILE_SHARING, HOUSEKEEPING, isKnown, lacksPort, WEB } from '../../../network/ports';
import { ROLE } from '../../../traffic/behaviours/roles';
import type { Scene } from '../../../traffic/behaviours/scene';
import type { BehaviourId } from '../../../traffic/ids';
import { isOutbound } from '../../kit/channels';
import { mayPunch } from '../../kit/traits';
import { couldProbe, countProbes, isKnock, isProbe } from './probes';
import { SCANNER_BITS, walk } from './walk';

/** One source on one port of many hosts, on many ports of one host, or on a different port of each host. */
export interface Sweep {
  across: 'hosts' | 'ports' | 'both';
  /** Its behaviours: those that failed, and those that found something open. */
  chosen: Rows;
  failures: number;
  /** As many failures as this are nothing special here. */
  usual: number;
}

const FEWEST_FAILURES = 4;
const USUAL_CLOSED_PORTS = 5;
/** Browsers, resolvers and time clients meet dead servers all day. */
const USUAL_DEAD_SERVERS = 16;
/** A walk this high has seen some twenty failures in a behaviour, which counts however much else succeeded. */
const LONG_RUN_BITS = 40;
const HOPELESS_SHARE = 0.9;

function sweepOf(scene: Scene, contacts: Rows, across: Sweep['across'], usual: number): Sweep[] {
  const failures = countRows(contacts, (behaviour) => isProbe(scene, behaviour));
  if (failures <= usual) return [];
  if (across !== 'hosts' && contacts.every((behaviour) => mayPunch(scene, behaviour, contacts.length)))
    return [];
  const fruitless = (behaviour: BehaviourId): boolean =>
    isProbe(scene, behaviour) ||
    (across === 'ports' && membersOf(scene.behaviours, behaviour).some((flow) => isKnock(scene, flow)));
  const mostly = 2 * countRows(contacts, fruitless) >= contacts.length;
  if (walk(contacts, fruitless) < (mostly ? SCANNER_BITS : LONG_RUN_BITS)) return [];
  // Unlike a swarm or a browser, a scan that keeps to no port gets next to no answers.
  const anyPort =
    across === 'both' ||
    (across === 'hosts' && lacksPort(scene.census.service[contacts[0]]) && isOutbound(scene, contacts[0]));
  if (anyPort && failures < HOPELESS_SHARE * contacts.length) return [];
  return [{ across, chosen: mostly ? contacts : contacts.filter(fruitless), failures, usual }];
}

function usualFailures(scene: Scene, contacts: Rows): number {
  const { service, role } = scene.census;
  const [behaviour] = contacts;
  // A swarm has many dead peers, but spreads them over many ports.
  if (role[behaviour] === ROLE.peer)
    return FILE_SHARING.has(service[behaviour]) ? Infinity : 4 * USUAL_DEAD_SERVERS;
  const outbound = 2 * countRows(contacts, (contact) => isOutbound(scene, contact)) > contacts.length;
  if (HOUSEKEEPING.has(service[behaviour])) return (outbound ? 4 : 1) * USUAL_DEAD_SERVERS;
  if (outbound && (WEB.has(service[behaviour]) || lacksPort(service[behaviour]))) return USUAL_DEAD_SERVERS;
  return outbound ? 3 : 2;
}

/** The contacts of all sources that failed often enough to be scanners. */
export function doubtfulContacts(scene: Scene): Rows {
  const { src } = scene.census;
  const failures = countProbes(scene);
  return selectRows(
    src.length,
    (behaviour) => failures[src[behaviour]] >= FEWEST_FAILURES && couldProbe(scene, behaviour),
  );
}

export function hostSweeps(scene: Scene, contacts: Rows): Sweep[] {
  const { src, service } = scene.census;
  return splitRows(contacts, FEWEST_FAILURES, src, service).flatMap((chosen) =>
    sweepOf(scene, chosen, 'hosts', usualFailures(scene, chosen)),
  );
}

export function portSweeps(scene: Scene, contacts: Rows): Sweep[] {
  const { src, dst, role } = scene.census;
  const plain = contacts.filter((behaviour) => role[behaviour] !== ROLE.peer);
  return splitRows(plain, 2 * USUAL_CLOSED_PORTS, src, dst).flatMap((chosen) =>
    sweepOf(scene, chosen, 'ports', USUAL_CLOSED_PORTS),
  );
}

export function scatteredSweeps(scene: Scene, contacts: Rows): Sweep[] {
  const { src, service, role } = scene.census;
  const odd = contacts.filter((behaviour) => role[behaviour] === ROLE.plain && !isKnown(service[behaviour]));
  return splitRows(odd, 2 * USUAL_DEAD_SERVERS, src).flatMap((chosen) =>
    sweepOf(scene, chosen, 'both', 2 * USUAL_DEAD_SERVERS),
  );
}
